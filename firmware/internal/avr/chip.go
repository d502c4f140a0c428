package avr

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Config says what a chip holds and what is wired to it. Its callbacks may call
// StopAt and the methods that only report on the chip.
type Config struct {
	Model  *mcu.Model
	Flash  []byte // the image from address 0; the program ends where it does
	EEPROM []byte // initial contents; the rest is erased

	// ADC returns the 10-bit sample of a channel, given how many of that
	// channel's conversions came before it since power-on. Nil reads zero.
	ADC func(channel int, conversion uint64) uint16

	// Video is the pin whose writes are listed in Output.Pixels, or mcu.NoPin.
	Video mcu.Pin

	// OnEdge is called at each change of level on a pin in Watch, whatever
	// drives it, after all earlier Pixels have been listed.
	Watch  []mcu.Pin
	OnEdge func(pin mcu.Pin, high bool, cycle uint64)
	// Overhear is a faster Watch. The edges that a timer makes there may come late,
	// so OnEdge must not stop the run. Each pin's come in order, and before Run returns.
	Overhear []mcu.Pin
	// ShortPulses is a pin in Watch on which the end of a short low pulse may come late in the same way.
	ShortPulses ShortPulses

	// OnSPI is called as the SPI master finishes sending a byte, and returns
	// the byte received. Nil receives 0xFF.
	OnSPI func(out byte, cycle uint64) (in byte)

	// I2C is the devices on the TWI's bus. Nil acknowledges nothing.
	I2C I2CBus

	StackLimit uint16   // the end of static data, which the stack must stay above
	HeapTop    uint16   // the address of a pointer that raises the limit, or zero
	Wait       []uint32 // the entry points of functions that only wait
	// InlinedWait is the code of such functions where they have been inlined.
	InlinedWait []CodeRange

	// Steady chooses the steady clock. With nil, time is exact to the cycle.
	Steady *Steady

	// Reference executes one instruction at a time, with the same results.
	Reference bool
}

// ShortPulses are those on a pin that last fewer than some cycles.
type ShortPulses struct {
	Pin    mcu.Pin
	Cycles uint64
}

// A CodeRange is the flash from Start up to End.
type CodeRange struct{ Start, End uint32 }

// A Chip is a running microcontroller.
type Chip struct {
	data dataSpace
	state
	fastPath

	config   Config
	model    *mcu.Model
	program  *program
	eeprom   []byte
	ramStart uint16
	ramEnd   uint16
	output   Output
	warned   map[string]bool

	io      [0x100]register
	sources [mcu.MaxVectors]source
	events  []eventAction
	resets  []func()
	ports   [mcu.PortCount]*port
	timers  []*counter
	video   *port // nil without a video pin
	adc     *adc
	dog     *watchdog

	until       uint64 // the end of the Run under way
	nextUrgent  uint64 // when the next event that is not deferred is due
	deferred    uint32 // a bit for each event that is
	deferredSPI int
	requested   vectorSet // the interrupts that wait to be taken
	unsure      vectorSet // those for which that has to be found out again
	lap         lap

	steady  *steadyClock // nil on the exact clock
	untimed bool         // the steady clock says when the accesses of the instruction under way happen

	faultHooks
	following
	observers []Observer
	traps     map[uint16][]func()
	feedback  *Feedback
}

// dataSpace is the registers, I/O and SRAM. It spans every 16-bit address, and
// the word there, so that indexing it needs no bounds check.
type dataSpace [1<<16 + 8]byte

// state is all that a snapshot holds apart from the memories. It has no pointers.
type state struct {
	core
	schedule
	ledger
	peripherals

	pins        [mcu.PortCount]pinState
	pulseAt     uint64 // when the pin with short pulses last fell
	conversions [adcChannels]uint64
	steadyState steadyState
}

// core is the CPU's state.
type core struct {
	cycle       uint64
	holdAt      uint64    // interrupts wait at this cycle for one more instruction
	enabled     vectorSet // those whose enable bit is set
	pc, sp      uint16
	lowestSP    uint16
	lastLoad    uint16 // the SRAM address last read through a pointer
	sreg        byte
	asleep      bool
	clockHalted bool // asleep in a mode that stops the timers
	resetDue    bool
}

// peripherals is what a reset clears, besides the I/O registers.
type peripherals struct {
	counterStates                 [4]counterState
	sharedPrescaler, ownPrescaler prescaler
	timer4State                   timer4State
	usartStates                   [2]usartState
	spiState                      spiState
	twiState                      twiState
	adcState                      adcState
	usbState                      usbState
	watchdogState                 watchdogState
}

// New returns a chip that has just been powered on.
func New(config Config) (*Chip, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	model := config.Model
	c := &Chip{
		config:   config,
		model:    model,
		program:  newProgram(model, config.Flash, config.Wait),
		eeprom:   erased(config.EEPROM, model.EEPROMBytes),
		ramStart: uint16(model.RAMStart),
		ramEnd:   uint16(model.RAMEnd),
		warned:   map[string]bool{},
		traps:    map[uint16][]func(){},
	}
	c.program.markInlinedWaits(config.InlinedWait)
	c.interruptGapCycles = 2 * frequentInterruptCycles // until some have come
	c.wire()
	c.PowerCycle()
	return c, nil
}

func (config *Config) check() error {
	model := config.Model
	if len(config.Flash) > model.FlashBytes {
		return fmt.Errorf("the program takes %d bytes, but the %s has %d of flash", len(config.Flash), model.Name, model.FlashBytes)
	}
	if len(config.EEPROM) > model.EEPROMBytes {
		return fmt.Errorf("the EEPROM image takes %d bytes, but the %s has %d", len(config.EEPROM), model.Name, model.EEPROMBytes)
	}
	return nil
}

// erased returns a memory that holds contents and is otherwise erased.
func erased(contents []byte, sizeBytes int) []byte {
	memory := make([]byte, sizeBytes)
	for i := copy(memory, contents); i < sizeBytes; i++ {
		memory[i] = 0xFF
	}
	return memory
}

// wire connects each peripheral of the model to its registers.
func (c *Chip) wire() {
	c.wireCore()
	c.wirePorts()
	c.wirePinInterrupts()
	c.wirePrescalerResets()
	for i := range c.model.Timers {
		c.wireTimer(&c.model.Timers[i])
	}
	if c.model.HighSpeedTimer != nil {
		c.wireTimer4(c.model.HighSpeedTimer)
	}
	for i, spec := range c.model.USARTs {
		c.wireUSART(spec, &c.usartStates[i])
	}
	if c.model.USB != nil {
		c.wireUSB(c.model.USB)
	}
	c.wireSPI(c.model.SPI)
	c.wireTWI(c.model.TWI)
	c.wireADC(&c.model.ADC)
	c.wireEEPROM(c.model.EEPROM)
	c.wireWatchdog(c.model.Watchdog)
	c.wireSignature()
	c.wireOmissions()
	if c.config.Steady != nil {
		c.wireSteady(*c.config.Steady)
	} else {
		c.wireForecasts()
	}
}

// The causes of a reset, as MCUSR shows them.
const (
	powerOnReset  = 1 << 0
	watchdogReset = 1 << 3
)

// PowerCycle turns the chip off and on. EEPROM and what drives the pins from
// outside stay; all else starts anew, the cycle count too. OnEdge is not called.
func (c *Chip) PowerCycle() {
	outside := c.pins
	c.state = state{}
	for i := range c.pins {
		c.pins[i].driven = outside[i].driven
		c.pins[i].drivenHigh = outside[i].drivenHigh
	}
	clear(c.RAM())
	c.lowestSP = c.ramEnd
	c.reset(powerOnReset)
}

// reset restarts the CPU and the peripherals, and leaves RAM alone.
func (c *Chip) reset(causes byte) {
	c.dropForecasts()
	c.abandonContexts()
	c.core = core{cycle: c.cycle, lowestSP: c.lowestSP}
	if !c.model.Classic {
		c.sp = c.ramEnd
	}
	c.peripherals = peripherals{}
	c.schedule = schedule{nextDue: never}
	clear(c.data[ioStart:c.ramStart])
	c.data[c.model.ResetFlags] = causes
	for _, reset := range c.resets {
		reset()
	}
	c.forgetShortcuts()
	for _, o := range c.observers {
		o.Reset()
	}
}

// forgetShortcuts drops what was worked out from a state that has been replaced.
func (c *Chip) forgetShortcuts() {
	c.nextUrgent = c.nextDue
	c.deferred = 0
	c.deferredSPI = 0
	for _, t := range c.timers {
		t.landmarkAt = 0
		t.period.cycles = 0
	}
	if c.steady != nil {
		c.steady.watchShared()
	}
	c.disturb()
}

// Run executes until the first instruction boundary at or after a cycle. How a
// run is cut into calls never changes what the chip does.
func (c *Chip) Run(until uint64) {
	c.until = until
	c.disturb() // the caller may have changed RAM
	// What a run skips, and so a fuzzer's feedback, must not depend on earlier runs.
	c.postponeClockWaits(0)
	if c.steady != nil {
		c.steady.poll.forget()
	}
	for {
		c.catchUp(c.cycle)
		if c.resetDue {
			c.dog.resetChip()
		}
		if c.cycle >= c.until {
			break
		}
		c.advance()
	}
	c.dropForecasts()
	c.syncTimers()
	if c.feedback != nil {
		c.feedback.publish()
	}
}

// advance does the next thing that the CPU has to do.
func (c *Chip) advance() {
	if c.steady != nil {
		c.steady.advance()
	} else {
		c.advanceExactly()
	}
}

func (c *Chip) advanceExactly() {
	switch vector := c.interruptDue(); {
	case vector != 0:
		c.interrupt(vector)
	case c.asleep:
		c.cycle = c.horizon()
	case c.onReferencePath() || c.interruptRequested():
		c.stepAlone()
	default:
		c.runFast()
	}
}

// onReferencePath reports whether the chip keeps to the reference path.
func (c *Chip) onReferencePath() bool {
	return c.config.Reference || c.isObserved()
}

// stepAlone executes one instruction, with feedback if that is on.
func (c *Chip) stepAlone() {
	if c.traces() {
		c.tracedStep()
	} else {
		c.step()
	}
}

// horizon returns the cycle up to which nothing can disturb the CPU.
func (c *Chip) horizon() uint64 { return min(c.until, c.nextUrgent) }

// disturb notes that something other than the CPU may have changed the chip.
func (c *Chip) disturb() {
	c.unsure = allVectors
	c.lap.unchangedUntil = 0
}

// StopAt lets a callback end the Run under way earlier. StopAt(0)
// ends it after the current instruction.
func (c *Chip) StopAt(cycle uint64) { c.until = min(c.until, cycle) }

// Cycle returns the time since power-on. On the steady clock it stands still
// while the program computes; [Chip.TrueCycles] does not.
func (c *Chip) Cycle() uint64 { return c.cycle }

// PC returns the address of the next instruction, or in a callback possibly
// that of the current one.
func (c *Chip) PC() uint32 { return byteAddress(c.pc) }

func byteAddress(pc uint16) uint32 { return 2 * uint32(pc) }

// Halted reports whether the program has ended: with interrupts off, it sleeps
// or jumps to itself, and no watchdog will reset it.
func (c *Chip) Halted() bool {
	in := c.program.at(c.pc)
	stuck := c.asleep || in.Op.Jumps() && in.K == c.pc
	return stuck && c.sreg&isa.FlagI == 0 && !c.dog.resets()
}

// RAM returns the live data space, indexed by address. Its I/O registers may be
// stale. The caller may write to SRAM between runs.
func (c *Chip) RAM() []byte { return c.data[:int(c.ramEnd)+1] }

// EEPROM returns the live EEPROM.
func (c *Chip) EEPROM() []byte { return c.eeprom }
