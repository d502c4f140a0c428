package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/jit"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/trace"
	"github.com/vblank/vblank/internal/probe"
)

// No instrument changes what a chip does. Unless one says otherwise, it is added before the first Run.

// CheckNative returns nil if chips run native code, and otherwise says why they do not.
func CheckNative() error { return jit.CheckNative() }

// Trap has the chip call a function before each execution of the instruction at an address.
func (c *Chip) Trap(address uint32, call func()) { c.cpu.Trap(address, call) }

// AllowFaults has the chip ask before it lists a fault.
func (c *Chip) AllowFaults(allows func(kind output.FaultKind, pc uint32) bool) { c.cpu.Allows = allows }

// WouldList is [cpu.CPU.WouldList].
func (c *Chip) WouldList(kind output.FaultKind, pc uint32) bool { return c.cpu.WouldList(kind, pc) }

// List adds a fault that happens now to the output.
func (c *Chip) List(f output.Fault) { c.cpu.List(f) }

// Moment returns the present one. Only its PC is known outside [Chip.Record].
func (c *Chip) Moment() output.Moment { return c.cpu.Moment() }

// SetFeedback starts gathering feedback for a fuzzer, or with nil stops. It may come between any runs.
func (c *Chip) SetFeedback(f *Feedback) { c.jit.SetFeedback(f) }

// Edges returns those of all the branches and skips in the program.
func (c *Chip) Edges() []int { return c.jit.Edges() }

// EdgesAfter returns the edges of the branches that decide on the comparison at an address.
func (c *Chip) EdgesAfter(address uint32) []int { return c.jit.EdgesAfter(address) }

// A Tool follows every instruction that is executed, in the interpreter and in blocks.
type Tool interface {
	cpu.Observer
	jit.Tool
}

// CPU returns what a Tool is made for.
func (c *Chip) CPU() *cpu.CPU { return c.cpu }

// AddTool adds one, and turns off the optimisations that it cannot follow.
func (c *Chip) AddTool(tool Tool, off opt.Set) {
	c.cpu.Observe(tool)
	c.jit.AddTool(tool, off)
}

// TrapAccesses has the chip call a function before each load or store that matches a watchpoint.
func (c *Chip) TrapAccesses(watchpoints []probe.Access, call func()) {
	if len(watchpoints) > 0 {
		c.AddTool(trace.NewWatchpoints(c.cpu, watchpoints, call), trace.HidesAccesses)
	}
}

// Cover starts counting the runs of each instruction.
func (c *Chip) Cover() *trace.Coverage {
	coverage := trace.NewCoverage(c.cpu)
	c.AddTool(coverage, trace.HidesRuns)
	return coverage
}

// Profile starts counting cycles by call stack, between any runs. It keeps the chip on the reference path. The stack may be nil.
func (c *Chip) Profile(stack *trace.CallStack) *trace.Profiler {
	c.jit.Off |= opt.Reference
	return trace.NewProfiler(c.cpu, stack)
}

// Record lists the steps of the runs that play makes, on the reference path, and keeps the states from one step up to another.
func (c *Chip) Record(stack *trace.CallStack, firstState, endState int, play func()) *trace.History {
	history := trace.NewHistory(stack, c.eeprom, firstState, endState)
	off := c.jit.Off
	c.jit.Off |= opt.Reference
	stop := c.cpu.Observe(history)
	play()
	history.End()
	stop()
	c.jit.Off = off
	return history
}
