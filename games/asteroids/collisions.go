package asteroids

import (
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

type collision uint8

const (
	noCollision collision = iota
	shipAndAsteroid
	shotAndAsteroid
	saucerAndShip
	saucerShotAndShip
	shotAndSaucer
)

func (c collision) String() string {
	return [...]string{"none", "ship-asteroid", "shot-asteroid", "saucer-ship", "saucer-shot-ship", "shot-saucer"}[c]
}

// hit is what the ship or a shot ran into.
type hit struct {
	kind     collision
	asteroid uint8 // the slot, if it was one
}

// hits holds this frame's verdicts. They are all reached before any is acted
// on, so the pieces of an asteroid cannot be hit on the tick that makes them.
type hits struct {
	ship  hit
	shots [maxShots]hit
}

const maxHits = 1 + maxShots

// taken reports whether a shot has already claimed the target.
func (h *hits) taken(target hit) bool { return slices.Contains(h.shots[:], target) }

func (s *State) findHits(m *core.Meter) {
	if s.ship.live() {
		s.hits.ship = s.shipHit(m)
	}
	for i := range s.shots {
		if s.shots[i].live() {
			s.hits.shots[i] = s.shotHit(&s.shots[i], m)
		}
	}
}

func (s *State) shipHit(m *core.Meter) hit {
	m.Charge(core.Compare8, 2*maxAsteroids)
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live() && s.shipTouches(&a.body, a.figure(), m) {
			return hit{shipAndAsteroid, uint8(i)}
		}
	}
	switch {
	case s.saucer.live() && s.shipTouches(&s.saucer.body, &saucerFigure, m):
		return hit{kind: saucerAndShip}
	case s.saucerShot.live() && s.strikes(&s.saucerShot, &s.ship.body, s.ship.figure(), m):
		return hit{kind: saucerShotAndShip}
	}
	return hit{}
}

func (s *State) shotHit(sh *shot, m *core.Meter) hit {
	m.Charge(core.Compare8, 2*maxAsteroids)
	for i := range s.asteroids {
		a := &s.asteroids[i]
		target := hit{shotAndAsteroid, uint8(i)}
		if a.live() && s.strikes(sh, &a.body, a.figure(), m) && !s.hits.taken(target) {
			return target
		}
	}
	target := hit{kind: shotAndSaucer}
	if s.saucer.live() && s.strikes(sh, &s.saucer.body, &saucerFigure, m) && !s.hits.taken(target) {
		return target
	}
	return hit{}
}

func (s *State) shipTouches(target *body, f *figure, m *core.Meter) bool {
	chargeRangeTest(m)
	offset := s.ship.pixel().from(target.pixel())
	hull := s.ship.figure()
	if !offset.within(f.reach + hull.reach) {
		return false
	}
	if s.pointCollisions {
		return f.outline.holdsCornerOrIsHeld(hull.outline, offset, m)
	}
	return f.outline.meets(hull.outline, offset, m)
}

// longestSweepPixels bounds a shot's move relative to any target along an axis.
const longestSweepPixels = int((shotSpeed + topSpeed) / fixed.One)

// strikes sweeps the shot along its last move as the target saw it.
func (s *State) strikes(sh *shot, target *body, f *figure, m *core.Meter) bool {
	chargeRangeTest(m)
	end := sh.pixel().from(target.pixel())
	if !end.within(f.reach + longestSweepPixels) {
		return false
	}
	if s.pointCollisions {
		return f.outline.holds(end, m)
	}
	m.Charge(core.Add16, 4)
	m.Charge(core.Add8, 4)
	path := segment{end.minus(sh.lastMove()).plus(target.lastMove()), end}
	return f.inBox(path, m) && (f.outline.holds(end, m) || f.outline.crosses(path, m))
}

// chargeRangeTest charges for a wrapped offset and its test against a reach.
func chargeRangeTest(m *core.Meter) {
	m.Charge(core.Add8, 3)
	m.Charge(core.Compare8, 6)
	m.Charge(core.Lookup, 1)
}

func (s *State) resolveHits(m *core.Meter) {
	m.Charge(core.Compare8, 2*maxHits)
	for i, h := range s.hits.shots {
		switch h.kind {
		case shotAndAsteroid:
			s.breakAsteroid(h.asteroid, m)
		case shotAndSaucer:
			s.destroySaucer(m)
		default:
			continue
		}
		s.shots[i].ticksLeft = 0
	}
	if s.hits.ship.kind == saucerShotAndShip {
		s.saucerShot.ticksLeft = 0
	}
	if s.hits.ship.kind != noCollision {
		s.wreckShip()
	}
}
