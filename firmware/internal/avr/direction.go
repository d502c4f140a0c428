package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// IsOutput reports whether the program has made a pin an output.
func (c *Chip) IsOutput(pin mcu.Pin) bool {
	p := c.portOf(pin)
	return p != nil && c.data[p.ddr]&pin.Mask() != 0
}

// PresetHigh makes a pin an output that is high, as a bootloader may before the program starts.
func (c *Chip) PresetHigh(pin mcu.Pin) {
	if p := c.portOf(pin); p != nil {
		p.write(c.data[p.data]|pin.Mask(), 0, c.cycle)
		p.writeDirections(c.data[p.ddr]|pin.Mask(), c.cycle)
	}
}
