package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const startX, startY = (screenWidth - fighterSize) / 2, 80

func (f *frame) moveFighter() {
	p := &f.fighter
	next := point{
		fixed.Clamp(p.x+f.thrust(axisX), fieldLeft, fieldRight-fighterSize),
		fixed.Clamp(p.y+f.thrust(axisY), fieldTop, fieldBottom-fighterSize),
	}
	f.meter.Charge(core.Compare8, 6)
	if next.x != p.x {
		// The player's timing is all that keeps the generator from repeating itself.
		f.meter.Charge(core.Add16, 1)
		f.random.Mix(uint16(next.x)<<8 | uint16(f.tick))
	}
	f.moveSprite(&p.point, next, fighterArt)
}

// thrust returns this frame's step along one axis: -1, 0 or 1.
func (f *frame) thrust(axis int) int16 {
	tilt := f.tilt[axis].zone
	rate := counter(slowRate)
	if fixed.Abs(tilt) == fast {
		rate = fastRate
	}
	if f.fighter.counters[axis].due(rate, tilt != still, f.meter) {
		return tilt.direction()
	}
	return 0
}
