package asteroids

import (
	"cmp"
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	ticksBeforeLevel = 40
	maxLevel         = 99
	extraShipTens    = 1000
)

func (s *State) startGame() {
	// The zero State has no options set, and should play all the same.
	s.play = play{ships: cmp.Or(s.startingShips, defaultShips), ship: ship{body: bodyAt(home)}}
	s.startLevel()
	s.show(playScreen)
}

func (s *State) updatePlay(m *core.Meter) {
	s.presses |= s.buttons.Pressed
	if s.onTick() {
		s.tick(m)
		s.presses = 0
	}
}

func (s *State) tick(m *core.Meter) {
	m.Charge(core.Call, 9)
	if s.ship.status == wrecked {
		s.runPause()
	} else {
		s.moveAsteroids(m)
		s.moveShots(m)
		s.controlShip(m)
		s.ship.fly(m)
		s.moveSaucer(m)
		s.findHits(m)
		s.resolveHits(m)
	}
	s.ageExplosions(m)
	s.checkLevel(m)
	s.checkGameOver()
}

func (s *State) checkLevel(m *core.Meter) {
	switch {
	case s.levelDelayTicks > 0:
		s.levelDelayTicks--
		if s.levelDelayTicks == 0 {
			s.addLargeAsteroids(min(5, 3+(int(s.level)-1)/2), m)
		}
	case s.asteroidCount == 0:
		s.startLevel()
	}
}

func (s *State) startLevel() {
	s.level = fixed.AddUpTo(s.level, 1, maxLevel)
	s.levelDelayTicks = ticksBeforeLevel
}

// checkGameOver lets the last ship's explosion finish first.
func (s *State) checkGameOver() {
	if s.ships == 0 && s.ship.status != wrecked {
		s.levelDelayTicks = 0
		s.sound.start(gameOverEffect)
		s.show(gameOverScreen)
	}
}

// addScore also awards ships. The score saturates long before their number could.
func (s *State) addScore(tens uint16, m *core.Meter) {
	m.Charge(core.Add16, 1)
	m.Charge(core.Div16, 2)
	before := s.scoreTens
	s.scoreTens = fixed.AddUpTo(before, tens, math.MaxUint16)
	if s.scoreTens/extraShipTens > before/extraShipTens {
		s.ships++
		s.sound.start(extraShipEffect)
	}
}
