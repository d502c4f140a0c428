package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	maxAsteroids = 16
	// Asteroids gain levelSpeed with each level up to fastestLevel.
	levelSpeed   = fixed.One / 40
	fastestLevel = 12
)

// size is an asteroid's size. A free slot has none.
type size uint8

const (
	none size = iota
	small
	medium
	large
)

func (z size) String() string { return [...]string{"none", "small", "medium", "large"}[z] }

var sizes = [...]struct {
	tens           uint16
	slowest        fixed.Num
	explosionTicks uint8
}{
	small:  {10, fixed.One * 45 / 100, 7},
	medium: {5, fixed.One * 32 / 100, 10},
	large:  {2, fixed.One * 20 / 100, 13},
}

type asteroid struct {
	body
	size  size
	shape uint8
}

func (a *asteroid) live() bool      { return a.size != none }
func (a *asteroid) figure() *figure { return &asteroidFigures[a.size][a.shape] }

func (s *State) moveAsteroids(m *core.Meter) {
	m.Charge(core.Compare8, 2*maxAsteroids)
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live() {
			a.move(m)
		}
	}
}

// addLargeAsteroids spreads them out half a field from the ship, across and down
// by turns. For a ship at home, that is along the edges of the picture.
func (s *State) addLargeAsteroids(count int, m *core.Meter) {
	const scatterPixels = 16
	for i := range count {
		m.Charge(core.Div8, 1)
		offset := point{width / 2, height/count*i + s.random.Below(scatterPixels, m)}
		if i%2 == 1 {
			offset = point{width/count*i + s.random.Below(scatterPixels, m), height / 2}
		}
		s.addAsteroid(large, bodyAt(s.ship.pixel().plus(offset).wrapped()), s.slantedHeading(m), m)
	}
}

// slantedHeading is never along an axis, where an asteroid could stay out of range for ever.
func (s *State) slantedHeading(m *core.Meter) heading {
	return heading(quarterTurn*s.random.Below(4, m) + 1 + s.random.Below(quarterTurn-1, m))
}

// addAsteroid does nothing when the slots are full.
func (s *State) addAsteroid(z size, at body, h heading, m *core.Meter) {
	for i := range s.asteroids {
		m.Charge(core.Compare8, 2)
		if s.asteroids[i].live() {
			continue
		}
		chargeAim(m)
		slowest := sizes[z].slowest
		speed := slowest + fixed.Num(s.random.Below(int(slowest/2), m)) + levelSpeed*fixed.Num(min(s.level, fastestLevel))
		s.asteroids[i] = asteroid{at.moving(h, speed), z, uint8(s.random.Below(asteroidShapes, m))}
		s.asteroidCount++
		return
	}
}

// breakAsteroid frees the slot first, so that there is always room for one piece.
func (s *State) breakAsteroid(slot uint8, m *core.Meter) {
	broken := s.asteroids[slot]
	s.asteroids[slot] = asteroid{}
	s.asteroidCount--
	s.explode(broken.pixel(), sizes[broken.size].explosionTicks)
	s.sound.start(explosionEffect)
	s.addScore(sizes[broken.size].tens, m)
	if broken.size != small {
		h := s.slantedHeading(m)
		s.addAsteroid(broken.size-1, broken.body, h, m)
		s.addAsteroid(broken.size-1, broken.body, h.turned(quarterTurn*(1+s.random.Below(3, m))), m)
	}
}
