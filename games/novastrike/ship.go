package novastrike

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	shipWidth, shipHeight = 3, 5
	// Ships keep clear of the edges by as much as a shield or an explosion sticks out.
	margin           = 2
	leftX, rightX    = margin, width - margin - shipWidth
	centerX          = (leftX + rightX) / 2
	bottomY, topY    = fieldBottom - margin - shipHeight, fieldTop + margin
	maxLives         = 3
	explosionFrames  = 48
	slidePixels      = 2
	shieldFrames     = 180
	weakShieldFrames = 60
	shotSpeed        = 4 * fixed.One
)

// shipY is each player's row.
var shipY = [2]int{bottomY, topY}

// A ship can be hit only while exposed.
type shipPhase uint8

const (
	exposed shipPhase = iota
	exploding
	sliding
	shielded
	lost
)

type ship struct {
	x           int16
	lives       uint8
	phase       shipPhase
	phaseFrames uint8 // left of an explosion or a shield
	shot        bullet
}

func (s *ship) underControl() bool { return s.phase == exposed || s.phase == shielded }

func (b *battle) shipBox(player int) box { return shipBox(int(b.ships[player].x), shipY[player]) }

// held returns a player's buttons under the names of pad 1.
func (s *State) held(player int) core.Buttons { return s.pads.Held >> (player * buttonsPerPad) }

// axis returns -1, 0 or 1. Opposite buttons cancel.
func axis(buttons, less, more core.Buttons) int {
	switch buttons & (less | more) {
	case less:
		return -1
	case more:
		return 1
	}
	return 0
}

func (f *frame) steer(player int) {
	f.Charge(core.Compare8, 6)
	f.Charge(core.Add8, 1)
	if ship := &f.battle.ships[player]; ship.underControl() {
		ship.x = fixed.Clamp(ship.x+int16(axis(f.held(player), Left, Right)), leftX, rightX)
	}
}

func (f *frame) updateShot(player int) {
	ship := &f.battle.ships[player]
	speed := -shotSpeed
	muzzleY := bottomY - bulletLength
	if player == 1 {
		speed = shotSpeed
		muzzleY = topY + shipHeight
	}
	f.Charge(core.Compare8, 3)
	if !ship.shot.fly(speed, f.Meter) && ship.underControl() && f.held(player).Has(B) {
		ship.shot.launch(int(ship.x)+shipWidth/2, muzzleY, f.Meter)
		f.soundIfQuiet(shotTune)
	}
}

func (f *frame) destroy(player int) {
	f.Charge(core.Add8, 3)
	ship := &f.battle.ships[player]
	ship.lives--
	ship.phase = exploding
	ship.phaseFrames = explosionFrames
	f.sound.Start(explosionTune)
}

// respawn takes a destroyed ship through its explosion, its successor's entry and the shield.
func (f *frame) respawn(player int) {
	f.Charge(core.Compare8, 4)
	f.Charge(core.Add8, 1)
	switch ship := &f.battle.ships[player]; ship.phase {
	case exploding:
		ship.phaseFrames--
		if ship.phaseFrames > 0 {
			return
		}
		ship.phase = sliding
		ship.x = leftX
		if ship.lives == 0 {
			ship.phase = lost
		}
	case sliding:
		ship.x += slidePixels
		if ship.x == centerX {
			ship.phase = shielded
			ship.phaseFrames = shieldFrames
		}
	case shielded:
		ship.phaseFrames--
		if ship.phaseFrames == 0 {
			ship.phase = exposed
		}
	}
}
