// Package firmware runs unmodified AVR firmware on an emulated console, as a
// [core.Machine].
//
// The chip is exact to the cycle, and pictures are decoded from its pins. A
// machine checks every frame for faults of the chip and of the video timing,
// and for the user's own invariants over the firmware's variables.
//
// All that a machine depends on is in its [core.Setup]: the bytes of an ELF,
// Intel HEX or .arduboy file, a board, and options that are named as the keys of
// vblank.toml are, such as "wiring.buttons.fire" and "invariants.lives". A list
// is joined by commas. No file is ever read.
package firmware

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
)

// revision rises whenever the same image and input start to give other frames or cycles.
const revision = 2

// Open is [New] as a [core.Opener].
func Open(setup core.Setup) (core.Machine, error) {
	m, err := New(setup)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Boards describes the boards as they are without options.
func Boards() []*core.Spec {
	var specs []*core.Spec
	for _, b := range board.All() {
		specs = append(specs, specOf(b))
	}
	return specs
}

func specOf(b *board.Board) *core.Spec {
	return &core.Spec{
		Name: b.Name, About: b.About, Board: b.Name, Revision: revision,
		Buttons: b.ButtonNames(), Sensors: b.Sensors, Invariants: faultsOf(b),
	}
}

// ParseEEPROM reads an EEPROM image in Intel HEX, as avr-objcopy and avrdude write it.
func ParseEEPROM(file []byte) ([]byte, error) { return image.ParseEEPROM(file) }
