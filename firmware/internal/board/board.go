// Package board describes the consoles: which chip each has, what is wired to
// its pins, and how its programs usually draw and wait.
package board

import (
	"fmt"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/device"
)

// screenTimeoutCycles is for boards with a display controller. It is longer than
// a slow game's update, and short enough to play one that draws only after a press.
const screenTimeoutCycles = core.ClockHz / 4

// A Board is a console's hardware.
type Board struct {
	Name, About string
	Chip        *mcu.Model
	Devices     []device.Device

	Buttons []Button
	Sensors []core.Sensor
	// Grounded pins are tied low, as by a jumper.
	Grounded []mcu.Pin

	// TimeoutCycles ends a frame that the display does not.
	TimeoutCycles int
	// VideoInterrupts names the vectors whose time belongs to the display.
	VideoInterrupts []string
	// WaitFunctions are those of the board's usual libraries.
	WaitFunctions []string
}

// Find returns the board's device of one type, or nil.
func Find[D device.Device](b *Board) (found D) {
	for _, d := range b.Devices {
		if match, ok := d.(D); ok {
			return match
		}
	}
	return found
}

// Television returns nil if the board has a display controller instead.
func (b *Board) Television() *device.Television { return Find[*device.Television](b) }

// Faults lists those of the board's devices.
func (b *Board) Faults() []core.Label {
	var faults []core.Label
	for _, d := range b.Devices {
		faults = append(faults, d.Faults()...)
	}
	return faults
}

func (b *Board) wires() []device.Wire {
	var wires []device.Wire
	for _, d := range b.Devices {
		wires = append(wires, d.Wires()...)
	}
	return wires
}

// pins returns the pins of all devices and buttons, to be read or changed.
func (b *Board) pins() []*mcu.Pin {
	var pins []*mcu.Pin
	for _, wire := range b.wires() {
		pins = append(pins, wire.Pin)
	}
	for i := range b.Buttons {
		pins = append(pins, &b.Buttons[i].Pin)
	}
	return pins
}

// A Button pulls its pin low while it is held, and leaves it high otherwise.
type Button struct {
	Name string
	Pin  mcu.Pin
}

// All returns the boards, each a copy that the caller may change and connect.
func All() []*Board {
	return []*Board{
		hackvision(), cornell32(), cornell644(), cornell1284(),
		arduboy(), arduboyFX(), arduboySH1106(), arduboySSD1309(),
		unoOLED(), gamebuino(),
	}
}

// Named returns a copy of one board.
func Named(name string) (*Board, error) {
	for _, b := range All() {
		if b.Name == name {
			return b, nil
		}
	}
	return nil, fmt.Errorf("unknown board %q; choose from %s", name, Names(All()))
}

// Names lists boards for a message.
func Names(boards []*Board) string {
	names := make([]string, len(boards))
	for i, b := range boards {
		names[i] = b.Name
	}
	return strings.Join(names, ", ")
}
