package avr

import (
	"math/bits"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

const (
	interruptEntryCycles = 4
	wakeUpCycles         = 4
)

// A vectorSet has a bit for each of some interrupts.
type vectorSet uint64

const allVectors = ^vectorSet(0)

func (s vectorSet) first() uint8 { return uint8(bits.TrailingZeros64(uint64(s))) }

// A source is what requests an interrupt.
type source struct {
	mcu.Interrupt
	held      bool        // entering the handler does not clear the flag
	requested func() bool // replaces testing the flag
	entered   func()      // is told when the handler is entered
	handled   bool        // the program has a handler
}

// wireInterrupt connects an interrupt whose flag is cleared by entering the
// handler or by writing a one.
func (c *Chip) wireInterrupt(interrupt mcu.Interrupt) *source {
	c.io[interrupt.Flag.Address].flags |= interrupt.Flag.Mask
	return c.wireSource(source{Interrupt: interrupt})
}

func (c *Chip) wireSource(s source) *source {
	s.handled = c.program.handles(uint8(s.Vector))
	c.sources[s.Vector] = s
	c.afterWrite(func(uint64) {
		c.enabled &^= 1 << s.Vector
		if c.isSet(s.Enable) {
			c.enabled |= 1 << s.Vector
		}
	}, s.Enable)
	return &c.sources[s.Vector]
}

// Handles reports whether the program has a handler for an interrupt.
func (c *Chip) Handles(vector int) bool { return c.program.handles(uint8(vector)) }

// interruptDue returns the vector that the CPU must take now, or zero.
func (c *Chip) interruptDue() uint8 {
	if !c.interruptRequested() || c.cycle == c.holdAt {
		return 0
	}
	return c.requested.first()
}

func (c *Chip) interruptRequested() bool { return c.sreg&isa.FlagI != 0 && c.isAnyPending() }

func (c *Chip) isAnyPending() bool {
	if c.unsure != 0 {
		c.findRequests()
	}
	return c.requested != 0
}

func (c *Chip) findRequests() {
	c.requested &^= c.unsure
	for rest := c.unsure & c.enabled; rest != 0; rest &= rest - 1 {
		if c.requests(&c.sources[rest.first()]) {
			c.requested |= rest & -rest
		}
	}
	c.unsure = 0
}

func (c *Chip) requests(s *source) bool {
	if s.requested != nil {
		return s.requested()
	}
	return c.isSet(s.Flag)
}

// enableInterrupts sets the I flag, which takes effect an instruction later.
func (c *Chip) enableInterrupts() {
	c.sreg |= isa.FlagI
	c.holdAt = c.cycle
}

// interrupt enters a handler.
func (c *Chip) interrupt(vector uint8) {
	s := &c.sources[vector]
	if !s.handled && c.firstFault(UnhandledInterrupt) {
		c.fault(UnhandledInterrupt, uint32(vector), "interrupt %s has no handler", c.model.Vectors[vector])
	}
	c.dropForecasts()
	c.measureInterruptGap()
	c.enterHandler(vector)
	if !s.held {
		c.unset(s.Flag)
	}
	if s.entered != nil {
		s.entered()
	}
	if c.asleep {
		c.wake()
	}
	c.cycle += interruptEntryCycles
	c.pushAddress(c.pc)
	c.sreg &^= isa.FlagI
	c.pc = vectorAddress(vector)
	for _, o := range c.observers {
		o.Interrupt(int(vector))
	}
	c.unsure |= 1 << vector
	c.changesAt(0)
}

// The sleep modes that differ from power-down.
const (
	idleMode           = 0
	noiseReductionMode = 1
)

func (c *Chip) sleep() {
	if !c.isSet(c.model.SleepEnable) {
		return
	}
	c.charge()
	c.asleep = true
	mode := c.field(c.model.SleepMode)
	if mode != idleMode {
		c.haltClock(true)
	}
	// Silicon converts on idling even without the interrupt. Here that would make
	// a floating channel's readings depend on how often the program has slept.
	if mode == noiseReductionMode || mode == idleMode && *c.adc.control&adcInterrupt != 0 {
		c.adc.startIfIdle(c.cycle)
	}
}

func (c *Chip) wake() {
	if c.clockHalted {
		c.haltClock(false)
	}
	c.asleep = false
	c.cycle += wakeUpCycles
}

// haltClock stops or restarts the clock of the timers.
func (c *Chip) haltClock(halted bool) {
	c.catchUp(c.cycle)
	c.syncTimers()
	c.clockHalted = halted
	for _, t := range c.timers {
		t.configure(c.cycle)
	}
}
