package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/debounce"
	"github.com/vblank/vblank/games/internal/rng"
	"github.com/vblank/vblank/games/internal/tune"
)

const (
	screenWidth, screenHeight = 128, 100

	// The field lies inside the walls. Right and bottom are the walls themselves.
	fieldLeft, fieldRight = 1, screenWidth - 1
	fieldTop, fieldBottom = 8, screenHeight - 1

	fighterSize  = 7
	monsterSize  = 8
	asteroidSize = 16
	bulletLength = 5

	maxAsteroids = 6
	maxMonsters  = 4
	maxBullets   = 3
	maxLives     = 3
	maxScore     = 9999

	// tickPeriod is a multiple of every period that is counted in ticks.
	tickPeriod = 240
)

// State is the whole game, picture included.
type State struct {
	pixels [screenWidth / 8 * screenHeight]byte

	screen       screen
	screenFrames uint8 // since the screen began; it wraps
	tick         uint8 // frames since power-on, modulo tickPeriod
	random       rng.Generator
	keys         debounce.Buttons
	tilt         [2]axis
	sound        tune.Player

	score, best uint16
	lives       uint8

	fighter   fighter
	bullets   [maxBullets]bullet
	monsters  [maxMonsters]monster
	asteroids [maxAsteroids]asteroid

	fullRedraw, pixelOnlyCrash bool
}

func (s *State) picture() core.Picture {
	return core.Picture{Width: screenWidth, Height: screenHeight, Bits: s.pixels[:]}
}

// point is the top left corner of an object.
type point struct{ x, y int16 }

type fighter struct {
	point
	counters [2]counter // one an axis
	ammo     uint8      // bullets not in flight
	reload   uint8      // frames until the gun is ready
}

type bullet struct {
	point
	live bool
}

type monster struct {
	point
	live      bool
	counter   counter
	behaviour behaviour
}

type asteroid struct {
	point
	live    bool
	counter counter
}

func (p *fighter) box() box  { return box{p.x, p.y, fighterSize, fighterSize} }
func (b *bullet) box() box   { return box{b.x, b.y, 1, bulletLength} }
func (m *monster) box() box  { return box{m.x, m.y, monsterSize, monsterSize} }
func (a *asteroid) box() box { return box{a.x, a.y, asteroidSize, asteroidSize} }
