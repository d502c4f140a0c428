package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/clock"
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/program"
)

type (
	// CodeRange is a stretch of flash.
	CodeRange = program.Range
	// Steady is the steady clock's settings.
	Steady = clock.Config
	// Counters is where the true cycles went.
	Counters = cpu.Counters
	// Feedback is what guides a fuzzer.
	Feedback = jit.Feedback
)

// Output returns what the chip has done since that was last cleared.
func (c *Chip) Output() *output.Output { return &c.cpu.Output }

// RAM returns the live data space, indexed by address. Its I/O registers may be
// stale. The caller may write to SRAM between runs.
func (c *Chip) RAM() []byte { return c.cpu.RAM() }

// EEPROM returns the live EEPROM.
func (c *Chip) EEPROM() []byte { return c.eeprom }

// Flash returns the program memory. Do not change it.
func (c *Chip) Flash() []byte { return c.cpu.Program.Flash }

// Cycle returns the time since power-on. On the steady clock it stands still while the program computes.
func (c *Chip) Cycle() uint64 { return c.cpu.Now }

// PC returns the address of the next instruction, or in a callback possibly that of the current one.
func (c *Chip) PC() uint32 { return isa.ByteAddress(c.cpu.PC) }

// SP returns the stack pointer.
func (c *Chip) SP() uint16 { return c.cpu.SP }

// LowestStack returns the lowest stack pointer since power-on or ResetLowestStack.
func (c *Chip) LowestStack() uint16 { return c.cpu.LowestSP }

// ResetLowestStack must be called every frame, since the stack is compared with the heap only at a new low.
func (c *Chip) ResetLowestStack() { c.cpu.ResetLowestStack() }

// Counters returns the cycle accounting's totals.
func (c *Chip) Counters() Counters { return c.cpu.Counters() }

// MainCounters returns those of the main program alone, which is quicker.
func (c *Chip) MainCounters() cpu.MainCounters { return c.cpu.MainCounters() }

// InHandler reports whether the CPU is in an interrupt handler.
func (c *Chip) InHandler() bool { return c.cpu.Depth > 0 }

// Waiting is [cpu.CPU.Waiting].
func (c *Chip) Waiting() bool { return c.cpu.Waiting() }

// MainPC returns where the main program is, or was when a handler broke in.
func (c *Chip) MainPC() uint32 {
	if c.InHandler() {
		return isa.ByteAddress(c.cpu.Handlers()[0].PC)
	}
	return c.PC()
}

// CallerAt returns the call that pushed the return address which lies at a place in RAM.
func (c *Chip) CallerAt(address uint16) uint32 { return c.cpu.CallerAt(address) }

// Halted reports whether the program has ended: with interrupts off, it sleeps
// or jumps to itself, and no watchdog will reset it.
func (c *Chip) Halted() bool {
	in := c.cpu.Program.At(c.cpu.PC)
	stuck := c.cpu.Asleep || in.Op.Jumps() && in.K == c.cpu.PC
	return stuck && c.cpu.SREG&isa.FlagI == 0 && !c.parts.Watchdog.Resets()
}

// Handles reports whether the program has a handler for an interrupt.
func (c *Chip) Handles(vector int) bool { return c.cpu.Program.Handles(uint8(vector)) }

// IsSteady reports whether the chip is on the steady clock.
func (c *Chip) IsSteady() bool {
	_, isSteady := c.clock.(*clock.Steady)
	return isSteady
}

// TakeWaited is [clock.Steady.TakeWaited], for a chip on that clock.
func (c *Chip) TakeWaited() bool { return c.clock.(*clock.Steady).TakeWaited() }
