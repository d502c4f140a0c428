// Package debounce filters the contact bounce out of buttons.
package debounce

import "github.com/vblank/vblank/core"

// Buttons debounces a set of buttons at once. Each is in one of four states:
// released, maybe pressed, pressed or maybe released. A change counts once it
// has been read two frames in a row.
type Buttons struct {
	// Held is the settled state. Pressed and Released are this frame's changes to it.
	Held, Pressed, Released core.Buttons
	lastRead                core.Buttons
}

// Update takes one frame's reading.
func (b *Buttons) Update(read core.Buttons, meter *core.Meter) {
	meter.Charge(core.Add16, 6)
	steady := ^(read ^ b.lastRead)
	changed := steady & (read ^ b.Held)
	b.Held ^= changed
	b.Pressed = changed & read
	b.Released = changed &^ read
	b.lastRead = read
}
