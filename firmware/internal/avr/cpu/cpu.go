// Package cpu is the interpreter. It executes one instruction at a time, and defines
// what the CPU does: the JIT hands it all that is unusual, and is tested against it.
//
// It also finds the faults that need no set-up, and does the cycle accounting, which
// books each true cycle to a handler, or to the main program's sleep, spin, wait or work.
// True cycles are those that the instructions take on silicon. On the exact clock they are the time.
//
// Code addresses are in words, unless their type is uint32.
package cpu

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/program"
	"github.com/vblank/vblank/firmware/internal/avr/sched"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// A CPU runs a program on a bus.
type CPU struct {
	Registers
	Accounts
	Hooks
	Program program.Program
	System  System

	handled   sched.Vectors // the interrupts for which the program has a handler
	observers []Observer
	traps     map[uint16][]func()

	bus.Bus // by value, which spares nearly every instruction a load
}

// Registers are the CPU's state outside the data space.
type Registers struct {
	HoldAt   uint64 // interrupts wait at this cycle for one more instruction
	PC, SP   uint16
	LowestSP uint16 // since power-on or ResetLowestStack
	SREG     byte
	Asleep   bool
}

// Hooks are how other parts adjust or follow the CPU. Each may be left zero.
type Hooks struct {
	StackLimit uint16 // the end of static data, which the stack must stay above
	HeapTop    uint16 // the address of a pointer that raises the limit
	// Allows is asked before a fault is listed, so that one which is allowed cannot hide the next.
	Allows func(kind output.FaultKind, pc uint32) bool
	// MayLeave is asked about a jump to address 0 or out of the program. If it agrees, that is no fault.
	MayLeave func(op isa.Op, target uint16) bool
	// OnDirect is told of each LDS and STS of SRAM, before the access.
	OnDirect func(address uint16, stores bool)
	// OnBranch is told the outcome of each branch and skip.
	OnBranch func(pc uint16, taken bool)
}

// A System does the instructions that reach beyond the CPU and its bus.
type System interface {
	Sleep()
	Wake()
	RestartWatchdog()
	// ReadSignature answers an LPM that has been turned away from flash.
	ReadSignature(address uint32) (value byte, asked bool)
}

// An Observer hears of what the interpreter does. It may read the chip's state, and list faults.
type Observer interface {
	// Instruction is called before the instruction at an address executes.
	Instruction(address uint32, in *isa.Instruction)
	// Interrupt is called once the CPU has pushed its return address for a handler.
	Interrupt(vector int)
	// Reset is called after power-on and after a reset by the watchdog, but not after a restore.
	Reset()
}

// New returns a CPU alone on its bus. It awaits its System and a reset.
func New(model *mcu.Model, p *program.Program) *CPU {
	c := &CPU{Program: *p, traps: map[uint16][]func(){}}
	c.Init(model)
	snapshot.Keep(&c.UntilPowerOff, &c.Registers)
	snapshot.Keep(&c.UntilPowerOff, &c.Accounts)
	for vector := range uint8(len(model.Vectors)) {
		if p.Handles(vector) {
			c.handled |= 1 << vector
		}
	}
	c.mapRegisters()
	return c
}

// Reset restarts the CPU and all else on its bus.
func (c *CPU) Reset(causes byte) {
	c.DropForecasts()
	c.abandonContexts()
	c.Registers = Registers{LowestSP: c.LowestSP}
	if !c.Model.Classic {
		c.SP = c.RAMEnd
	}
	c.Bus.Reset(causes)
	for _, o := range c.observers {
		o.Reset()
	}
}

// Normalize does the work that was put off and forgets what no longer matters, so that like states have like bytes.
func (c *CPU) Normalize() {
	c.charge()
	if c.HoldAt != c.Now {
		c.HoldAt = 0
	}
}

// Observe adds an observer until stop is called, which must be between runs.
func (c *CPU) Observe(o Observer) (stop func()) {
	c.observers = append(c.observers, o)
	return func() {
		c.observers = slices.DeleteFunc(c.observers, func(other Observer) bool { return other == o })
	}
}

// Trap has the CPU call a function before each execution of the instruction at
// an address. That slows no other instruction. Traps are set before the first run.
func (c *CPU) Trap(address uint32, call func()) {
	if pc := uint16(address / 2); c.Program.Contains(pc) {
		c.Program.At(pc).Trapped = true
		c.Program.At(pc).Interpreted = true
		c.traps[pc] = append(c.traps[pc], call)
	}
}

func (c *CPU) announce(in *program.Instruction) {
	if in.Trapped {
		for _, call := range c.traps[c.PC] {
			call()
		}
	}
	for _, o := range c.observers {
		o.Instruction(isa.ByteAddress(c.PC), &in.Instruction)
	}
}

// Moment returns the present one. Only its PC is known, unless an observer keeps a history.
func (c *CPU) Moment() output.Moment {
	for _, o := range c.observers {
		if history, ok := o.(interface{ Moment() output.Moment }); ok {
			return history.Moment()
		}
	}
	return output.Moment{PC: isa.ByteAddress(c.PC)}
}
