package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// The bootloader of a chip with USB stays in control after a watchdog reset if
// it finds a key in RAM. Caterina looks for it at a fixed address, and its
// successors at the end of RAM.
const (
	bootKey        = 0x7777
	bootKeyAddress = 0x0800
)

// InBootloader reports whether the program has handed the chip to its bootloader
// on purpose. None is emulated, so the chip then does nothing until a power cycle.
func (c *Chip) InBootloader() bool { return c.watchdogState.inBootloader }

func (c *Chip) hasBootKey() bool {
	return c.model.USB != nil && (c.word(bootKeyAddress) == bootKey || c.word(c.ramEnd-1) == bootKey)
}

// enterBootloader follows a reset.
func (c *Chip) enterBootloader() {
	c.data[c.model.ResetFlags] = 0
	*c.dog.control = 0
	c.book(c.dog.expired, never)
	c.watchdogState.inBootloader = true
	c.sreg &^= isa.FlagI
	c.asleep = true
}
