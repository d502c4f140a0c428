package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/debounce"
	"github.com/vblank/vblank/games/internal/rng"
	"github.com/vblank/vblank/games/internal/scores"
)

const (
	width, height = 136, 96
	rowBytes      = width / 8

	eepromBytes = 1024
	places      = 10
	// The score table's slot of EEPROM. Other games own the rest.
	slotStart, slotEnd = 50, 50 + places*scores.EntryBytes

	defaultShips = 3
)

// State is the console's whole memory: variables, picture and EEPROM.
type State struct {
	settings

	screen screen
	// frames counts from the screen's first frame, which is 0.
	frames  uint16
	buttons debounce.Buttons
	sound   sound

	// The saucer draws on every tick, so it has a generator of its own: a
	// recording with a tick cut out then keeps its asteroids.
	random, saucerRandom rng.Generator

	play

	table    [places]scores.Entry
	initials scores.Initials
	// newPlace marks the last game's line of the table, counting from 1.
	newPlace uint8

	pixels [rowBytes * height]byte
	eeprom [eepromBytes]byte
}

// settings are what options and variants set.
type settings struct {
	startingShips                  uint8
	autofire                       bool
	opaqueSprites, pointCollisions bool
}

// play is what a new game starts afresh.
type play struct {
	// scoreTens is the score ÷ 10, as the table stores it.
	scoreTens uint16
	// ships includes the one in play.
	ships, level uint8
	// levelDelayTicks counts down to the arrival of a level's asteroids.
	levelDelayTicks uint8
	// presses holds the buttons pressed since the last tick.
	presses core.Buttons

	ship          ship
	shots         [maxShots]shot
	asteroids     [maxAsteroids]asteroid
	asteroidCount uint8
	saucer        saucer
	saucerShot    shot
	hits          hits
	explosions    [maxHits]explosion
	nextExplosion uint8
}

func (s *State) picture() core.Picture {
	return core.Picture{Width: width, Height: height, Bits: s.pixels[:]}
}

func (s *State) slot() scores.Table { return s.eeprom[slotStart:slotEnd] }

func (s *State) powerOn(seed uint32, m *core.Meter) {
	s.random = rng.Generator(seed)
	s.saucerRandom = rng.Generator(seed >> 16)
	s.slot().Read(s.table[:], m)
	s.showTitle()
}
