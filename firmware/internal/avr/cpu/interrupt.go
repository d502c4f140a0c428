package cpu

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/program"
)

// The cycles from an interrupt to its vector's first instruction, and those that waking adds.
const (
	EntryCycles  = 4
	wakeUpCycles = 4
)

// InterruptDue returns the vector that the CPU must take now, or zero.
func (c *CPU) InterruptDue() uint8 {
	if !c.IsInterruptRequested() || c.Now == c.HoldAt {
		return 0
	}
	return c.FirstPending()
}

// IsInterruptRequested reports whether one is due now or after one more instruction.
func (c *CPU) IsInterruptRequested() bool { return c.SREG&isa.FlagI != 0 && c.IsPending() }

// enableInterrupts sets the I flag, which takes effect an instruction later.
func (c *CPU) enableInterrupts() {
	c.SREG |= isa.FlagI
	c.HoldAt = c.Now
}

// Interrupt enters a handler.
func (c *CPU) Interrupt(vector uint8) {
	if c.handled>>vector&1 == 0 {
		c.Report(output.UnhandledInterrupt, uint32(vector), func() string { return "interrupt " + c.Model.Vectors[vector] + " has no handler" })
	}
	c.DropForecasts()
	c.enterHandler(vector)
	c.Acknowledge(vector)
	if c.Asleep {
		c.System.Wake()
		c.Asleep = false
		c.Now += wakeUpCycles
	}
	c.Now += EntryCycles
	c.pushAddress(c.PC)
	c.SREG &^= isa.FlagI
	c.PC = program.VectorAddress(vector)
	for _, o := range c.observers {
		o.Interrupt(int(vector))
	}
	c.ChangesAt(0)
}

func (c *CPU) sleep() {
	if c.IsSet(c.Model.SleepEnable) {
		c.charge()
		c.Asleep = true
		c.System.Sleep()
	}
}
