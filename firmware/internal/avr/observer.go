package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// An Observer follows the CPU instruction by instruction. It may call the
// methods that report on the chip, and StopAt.
type Observer interface {
	// Instruction is called before the instruction at an address executes.
	Instruction(address uint32, in *isa.Instruction)
	// Interrupt is called once the CPU has pushed its return address for a handler.
	Interrupt(vector int)
	// Reset is called after power-on and after a reset by the watchdog, but not after a Restore.
	Reset()
}

// Observe adds an observer until stop is called, which must be between runs. It
// keeps the chip on the reference path, and changes nothing that the chip does.
func (c *Chip) Observe(o Observer) (stop func()) {
	c.observers = append(c.observers, o)
	return func() {
		c.observers = slices.DeleteFunc(c.observers, func(other Observer) bool { return other == o })
	}
}

// Trap has the chip call a function before each execution of the instruction at
// an address. That slows no other instruction. Traps are set before the first Run.
func (c *Chip) Trap(address uint32, call func()) {
	pc := uint16(address / 2)
	if !c.program.contains(pc) {
		return
	}
	in := c.program.at(pc)
	in.trapped = true
	in.alone = true
	c.traps[pc] = append(c.traps[pc], call)
}

func (c *Chip) announce(in *instruction) {
	if in.trapped {
		for _, call := range c.traps[c.pc] {
			call()
		}
	}
	for _, o := range c.observers {
		o.Instruction(c.PC(), &in.Instruction)
	}
}

// SP returns the stack pointer.
func (c *Chip) SP() uint16 { return c.sp }

// SREG returns the status register.
func (c *Chip) SREG() byte { return c.sreg }
