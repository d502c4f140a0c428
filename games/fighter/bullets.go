package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// reloadFrames keeps bullets apart even when the fighter flies after them.
const reloadFrames = 14

func (f *frame) fire() {
	p := &f.fighter
	f.meter.Charge(core.Compare8, 3)
	if p.reload > 0 {
		p.reload--
	}
	if p.reload > 0 || p.ammo == 0 || !f.keys.Held.Has(Fire) {
		return
	}
	p.reload = reloadFrames
	f.sound.Start(shotTune)

	// A shot with no room to appear strikes at once.
	x := p.x + fighterSize/2
	for y := p.y - 1; y >= p.y-bulletLength; y-- {
		if f.stopsBullet(x, y) {
			f.strike(x, y)
			return
		}
	}
	f.launch(point{x, p.y - bulletLength})
}

func (f *frame) launch(tip point) {
	slot := 0
	for f.bullets[slot].live {
		slot++
	}
	f.meter.Charge(core.Compare8, slot+1)
	f.bullets[slot] = bullet{point: tip, live: true}
	f.drawBullet(tip, core.White)
	f.fighter.ammo--
	f.drawAmmo(f.fighter.ammo, core.Black)
}

func (f *frame) moveBullets() {
	f.meter.Charge(core.Compare8, 2*maxBullets)
	for i := range f.bullets {
		if b := &f.bullets[i]; b.live && !f.fly(b) {
			b.live = false
			f.drawBullet(b.point, core.Black)
			f.drawAmmo(f.fighter.ammo, core.White)
			f.fighter.ammo++
			f.strike(b.x, b.y-1)
		}
	}
}

// fly moves a bullet up and reports whether it flies on. It looks before the
// move too, since an asteroid may have come down to meet it.
func (f *frame) fly(b *bullet) bool {
	if f.stopsBullet(b.x, b.y-1) {
		return false
	}
	f.meter.Charge(core.Add8, 1)
	b.y--
	f.canvas.Plot(int(b.x), int(b.y), core.White)
	f.canvas.Plot(int(b.x), int(b.y)+bulletLength, core.Black)
	return !f.stopsBullet(b.x, b.y-1)
}

// stopsBullet also tests squares, or a bullet would slip between a monster's legs.
func (f *frame) stopsBullet(x, y int16) bool {
	return f.canvas.Probe(int(x), int(y)) || f.hazardIn(pixelAt(x, y))
}

// strike kills the monster at a pixel, if there is one.
func (f *frame) strike(x, y int16) {
	m := f.monsterIn(pixelAt(x, y))
	if m == nil {
		return
	}
	f.removeMonster(m)
	oldScore := f.score
	oldWave := f.wave()
	f.meter.Charge(core.Add16, 1)
	f.score = fixed.AddUpTo(f.score, 1, maxScore)
	f.drawChangedDigits(oldScore, f.score)
	if f.wave() > oldWave {
		f.sound.Start(waveTune)
	} else {
		f.sound.Start(hitTune)
	}
}
