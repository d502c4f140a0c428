package avr

import (
	"fmt"
	"os"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/clock"
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/jit"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
	"github.com/vblank/vblank/firmware/internal/avr/program"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// Config says what a chip holds and what is wired to it.
type Config struct {
	Model  *mcu.Model
	Flash  []byte // the image from address 0; the program ends where it does
	EEPROM []byte // initial contents; the rest is erased
	// The callbacks of the wiring may call StopAt and the methods that only report on the chip.
	periph.Wiring

	StackLimit uint16   // the end of static data, which the stack must stay above
	HeapTop    uint16   // the address of a pointer that raises the limit, or zero
	Wait       []uint32 // the entry points of functions that only wait
	// InlinedWait is the code of such functions where they have been inlined.
	InlinedWait []CodeRange

	// Steady chooses the steady clock. With nil, time is exact to the cycle.
	Steady *Steady
	// Off is the optimisations to do without, besides those that OffVariable names.
	Off opt.Set
	// Eager has the JIT translate code on its first visit, which serves tests.
	Eager bool
}

// OffVariable is the environment variable that lists optimisations to turn off.
const OffVariable = "VBLANK_OFF"

// A Chip is a running microcontroller.
type Chip struct {
	cpu        *cpu.CPU
	parts      *periph.Peripherals
	jit        *jit.JIT
	clock      clock.Clock
	eeprom     []byte
	bootloader bootloader
}

// New returns a chip that has just been powered on.
func New(config Config) (*Chip, error) {
	off, err := opt.Parse(os.Getenv(OffVariable))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", OffVariable, err)
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	off |= config.Off
	if config.Steady != nil {
		off |= clock.Unsteady
	}
	c := &Chip{eeprom: program.Erased(config.EEPROM, config.Model.EEPROMBytes)}
	c.cpu = cpu.New(config.Model, program.New(config.Model, config.Flash, config.Wait, config.InlinedWait))
	c.parts = periph.New(&c.cpu.Bus, config.Wiring, c.eeprom, off)
	c.cpu.System = c.parts
	c.cpu.StackLimit = config.StackLimit
	c.cpu.HeapTop = config.HeapTop
	c.jit = jit.New(c.cpu, c.parts, off)
	c.jit.Eager = config.Eager
	if config.Steady != nil {
		c.clock = clock.NewSteady(c.cpu, c.parts, c.jit, *config.Steady)
	} else {
		c.clock = clock.NewExact(c.cpu, c.jit)
	}
	snapshot.Keep(&c.cpu.UntilReset, &c.bootloader.state)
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

// PowerCycle turns the chip off and on. EEPROM and what drives the pins from
// outside stay; all else starts anew, the cycle count too. OnEdge is not called.
func (c *Chip) PowerCycle() {
	c.cpu.UntilPowerOff.Clear()
	clear(c.RAM())
	c.cpu.LowestSP = c.cpu.RAMEnd
	c.cpu.Reset(bus.PowerOnReset)
}

// Run executes until the first instruction boundary at or after a cycle. How a
// run is cut into calls never changes what the chip does.
func (c *Chip) Run(until uint64) {
	b := &c.cpu.Bus
	b.Until = until
	b.Disturb() // the caller may have changed RAM
	c.clock.Begin()
	for {
		b.CatchUp(b.Now)
		if b.ResetDue {
			c.reset()
		}
		if b.Now >= b.Until {
			break
		}
		c.clock.Advance()
	}
	b.DropForecasts()
	c.parts.Timers.Sync()
	c.jit.PublishFeedback()
}

// StopAt lets a callback end the Run under way earlier. StopAt(0) ends it after the current instruction.
func (c *Chip) StopAt(cycle uint64) { c.cpu.Until = min(c.cpu.Until, cycle) }
