package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// OnInputRead has the chip call a function when the program reads the ADC's result
// or a port that has one of the pins, with the cycle at which that instruction ends.
// Skipped laps of a spin loop make no call. Without a video pin, the main program's
// later reads of a port in a Run may make one call together, late, for the last of them.
// It must come before the first Run.
func (c *Chip) OnInputRead(pins []mcu.Pin, call func(cycle uint64)) {
	registers := []mcu.Bits{bitsAt(c.model.ADC.Result+1, 0xFF)}
	for _, pin := range pins {
		if p := c.portOf(pin); p != nil {
			registers = append(registers, bitsAt(p.pin, 0xFF))
		}
	}
	c.beforeRead(func(at uint64) { call(at + 1) }, registers...)
}

// AwaitsChange reports whether a change on a pin could interrupt the program.
func (c *Chip) AwaitsChange(pin mcu.Pin) bool {
	p := c.portOf(pin)
	interruptible := c.sreg&isa.FlagI != 0 || c.depth > 0
	return p != nil && p.listened&pin.Mask() != 0 && interruptible
}
