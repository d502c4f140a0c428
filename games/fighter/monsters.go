package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// behaviour is what a monster did on its last turn.
type behaviour uint8

const (
	chasing  behaviour = iota
	climbing           // over an asteroid that bars its way
	ducking            // from under something lit
	leaving            // by the bottom, for good
)

const (
	// A monster is level with the fighter up to levelRows higher than it, so it
	// can attack along the bottom without touching the wall and leaving.
	levelRows = 2
	// giveUpRows is how far behind the fighter a monster loses heart.
	giveUpRows = 24
)

func (f *frame) moveMonsters() {
	f.meter.Charge(core.Compare8, 2*maxMonsters)
	for slot := range f.monsters {
		m := &f.monsters[slot]
		if !m.live || !f.takesTurn(slot, &m.counter, monsterRate) {
			continue
		}
		if m.box().bottom() == fieldBottom {
			f.removeMonster(m)
		} else {
			f.stepMonster(m)
		}
	}
}

// stepMonster moves a monster sideways and then up or down, as far as each is free.
func (f *frame) stepMonster(m *monster) {
	dx, dy := f.plan(m)
	at := m.box()
	if dx != 0 && f.canStep(at, dx, 0) {
		at.x += dx
	}
	switch {
	case dy != 0 && f.canStep(at, 0, dy):
		at.y += dy
	case dy <= 0 && f.litIn(at.beyond(-1)) && f.canStep(at, 0, 1):
		m.behaviour = ducking
		at.y++
	}
	f.moveSprite(&m.point, point{at.x, at.y}, monsterArt)
}

// plan sets a monster's behaviour and returns the way that it wants to go.
func (f *frame) plan(m *monster) (dx, dy int16) {
	f.meter.Charge(core.Add8, 4)
	f.meter.Charge(core.Compare8, 8)
	across := f.fighter.x - m.x
	behind := m.y - f.fighter.y
	inColumn := -fighterSize < across && across < monsterSize
	if m.behaviour == leaving || inColumn && behind >= giveUpRows {
		m.behaviour = leaving
		return 0, 1
	}
	dx = fixed.Sign(across)
	dy = fixed.Sign(fixed.Clamp(behind, -levelRows, 0) - behind)
	if dx != 0 && (dy == 0 || m.behaviour == climbing) && f.barredByAsteroid(m, dx) {
		m.behaviour = climbing
		return dx, -1
	}
	m.behaviour = chasing
	return dx, dy
}

// barredByAsteroid includes the row beneath, since a monster may not stand on one.
func (f *frame) barredByAsteroid(m *monster, dx int16) bool {
	way := m.box().beside(dx)
	way.height++
	return f.asteroidIn(way)
}

// canStep reports whether a monster may move a pixel along one axis. It enters
// nothing lit, and lands on nothing lit but the fighter and the bottom wall.
func (f *frame) canStep(from box, dx, dy int16) bool {
	f.meter.Charge(core.Compare8, 6)
	to := from.moved(dx, dy)
	entered := from.beside(dx)
	if dx == 0 {
		entered = from.beyond(dy)
	}
	if !field.holds(to) || f.litIn(entered) || f.asteroidIn(entered) {
		return false
	}
	beneath := to.beyond(1) // after a step up, its own old picture
	return dy < 0 || f.overlap(beneath, f.fighter.box()) || !f.litIn(beneath)
}

func (f *frame) removeMonster(m *monster) {
	m.live = false
	f.stamp(m.point, monsterArt, core.Black)
}
