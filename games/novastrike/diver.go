package novastrike

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	// The diver steers at half the player's speed, and not at all below commitY.
	homingSpeed = fixed.One / 2
	commitY     = 72
	pullUpY     = bottomY + 1
)

type diverPhase uint8

const (
	docked diverPhase = iota
	diving
	returning // from the top of the field to its slot
	downed    // it was destroyed in this frame
)

// diver is the one enemy that may be out of formation.
type diver struct {
	phase diverPhase
	slot  uint8
	x, y  fixed.Num
}

func (d *diver) away() bool { return d.phase == diving || d.phase == returning }
func (d *diver) box() box   { return shipBox(d.x.Int(), d.y.Int()) }

func (f *frame) pickDiver() {
	b := &f.battle
	f.Charge(core.Compare8, 3)
	if b.diver.phase != docked || b.fleet.count == 0 || !f.happens(b.pace().diveOdds) {
		return
	}
	f.Charge(core.Div8, 1)
	f.Charge(core.Add16, 3)
	slot := f.pickFrom(b.fleet.alive)
	x, y := b.slotAt(slot)
	b.diver = diver{phase: diving, slot: uint8(slot), x: fixed.FromInt(x), y: fixed.FromInt(y)}
	f.sound.Start(diveTune)
}

func (f *frame) moveDiver() {
	f.Charge(core.Compare8, 3)
	switch d := &f.battle.diver; d.phase {
	case diving:
		f.dive(d)
	case returning:
		f.rejoin(d)
	case downed:
		d.phase = docked
	}
}

func (f *frame) dive(d *diver) {
	f.Charge(core.Add16, 3)
	f.Charge(core.Compare16, 4)
	if d.y.Int() < commitY {
		d.x += fixed.Clamp(fixed.FromInt(int(f.battle.ships[0].x))-d.x, -homingSpeed, homingSpeed)
	}
	d.y += f.battle.pace().diveSpeed
	if d.y.Int() > pullUpY {
		d.phase = returning
		d.y = fieldTop * fixed.One
		f.rejoin(d)
	}
}

func (f *frame) rejoin(d *diver) {
	f.Charge(core.Div8, 1)
	f.Charge(core.Add16, 3)
	x, y := f.battle.slotAt(int(d.slot))
	d.x, d.y = fixed.FromInt(x), d.y+fixed.One
	if d.y.Int() == y {
		d.phase = docked
	}
}
