package invasion

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/debounce"
	"github.com/vblank/vblank/games/internal/rng"
	"github.com/vblank/vblank/games/internal/scores"
	"github.com/vblank/vblank/games/internal/tune"
)

// The layout, in pixels. Every object and the ship fill a box; a shot is just
// wide enough to touch the object in its lane and never a neighbour, and just
// short enough to be launched between the ship and the row above it.
const (
	screenWidth, screenHeight = 160, 200

	fieldTop              = 18
	rowCount              = 11
	laneCount             = 8
	cellWidth, cellHeight = 20, 17

	objectWidth, objectHeight = 16, 11
	objectMargin              = (cellWidth - objectWidth) / 2

	shipRow   = rowCount - 1
	shipTop   = fieldTop + shipRow*cellHeight
	shipWidth = 13
	maxShipX  = screenWidth - shipWidth

	shotWidth, shotHeight = 5, cellHeight - objectHeight
)

// State is the whole console: RAM, picture and EEPROM.
type State struct {
	pixels [screenWidth / 8 * screenHeight]byte
	eeprom [scores.EntryBytes]byte
	drawn  scene

	screen       screen
	screenFrames uint8 // since the screen was entered; wraps
	buttons      debounce.Buttons
	sensor       sensor
	shipX        uint8
	random       rng.Generator
	sound        tune.Player
	highScore    uint16
	round

	timedCollisions, wrappingSensor bool
	collisionTimerFrames            uint8 // only timed-collisions counts it
}

// round is what starts afresh with each game.
type round struct {
	rows     [rowCount]row
	incoming row   // enters at the next descent
	descents uint8 // wraps
	// paceFrames is the time between descents, and waitedFrames how much of it has passed.
	paceFrames, waitedFrames uint8

	weapon       weapon
	reloadFrames uint8
	shots        [maxShots]shot
	impact       impact

	lives          uint8
	score          uint16
	survivedFrames uint8 // towards the next point
}

func (s *State) picture() core.Picture {
	return core.Picture{Width: screenWidth, Height: screenHeight, Bits: s.pixels[:]}
}

func rowTop(r int) int { return fieldTop + r*cellHeight }

func objectLeft(lane int) int { return lane*cellWidth + objectMargin }
