package avr

import (
	"bytes"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/internal/probe"
)

// A Moment is a point in a run, with the calls that were under way. Cycles
// cannot name one, since work takes none on the steady clock.
type Moment struct {
	PC uint32
	// Step is the index in a History of the step that is under way, or else of the next.
	Step  int
	Calls []Call
}

// Moment returns the present one. Only its PC is known unless a [History] is
// observing the chip, so it costs next to nothing.
func (c *Chip) Moment() Moment {
	for _, o := range c.observers {
		if h, ok := o.(*History); ok {
			return h.now()
		}
	}
	return Moment{PC: c.PC()}
}

// Flash returns the program memory. Do not change it.
func (c *Chip) Flash() []byte { return c.program.flash }

// A History is an [Observer] that lists the CPU's steps, and copies the chip's state before some of them.
type History struct {
	Steps  []probe.Step
	States []State

	chip                 *Chip
	stack                *CallStack
	firstState, endState int
}

// State is the chip before a step. Its Stack is not set.
type State struct {
	probe.State
	Calls []Call
}

// NewHistory returns a history that keeps the states from one step up to another.
func NewHistory(stack *CallStack, firstState, endState int) *History {
	return &History{chip: stack.chip, stack: stack, firstState: firstState, endState: endState}
}

func (h *History) now() Moment {
	m := Moment{PC: h.chip.PC(), Step: len(h.Steps), Calls: h.stack.Calls()}
	if m.Step > 0 && h.Steps[m.Step-1].PC == m.PC {
		m.Step--
	}
	return m
}

// Instruction implements [Observer].
func (h *History) Instruction(address uint32, in *isa.Instruction) {
	step := h.chip.nextAccess(in)
	step.PC = address
	step.Depth = h.chip.depth
	step.IsInstruction = true
	h.add(step)
}

// Interrupt implements [Observer]. The CPU has entered the handler by now, so
// the state from before that is pieced together.
func (h *History) Interrupt(int) {
	c := h.chip
	displaced := byteAddress(c.handlers[c.depth-1].pc)
	state := h.add(probe.Step{PC: displaced, DataAddress: c.sp + 1, SizeBytes: 2, Use: probe.Write, ChangedBits: 0xFF, Depth: c.depth - 1})
	if state != nil {
		state.PC = displaced
		state.SP += 2
		state.SREG |= isa.FlagI
	}
}

// Reset implements [Observer].
func (h *History) Reset() {}

// End adds the step that stands for the end of a frame.
func (h *History) End() { h.add(probe.Step{PC: h.chip.PC(), Depth: h.chip.depth}) }

// add returns the state before the step, if that is kept.
func (h *History) add(step probe.Step) *State {
	index := len(h.Steps)
	h.Steps = append(h.Steps, step)
	if index < h.firstState || index >= h.endState {
		return nil
	}
	c := h.chip
	data := slices.Clone(c.RAM())
	data[isa.SPL], data[isa.SPH] = byte(c.sp), byte(c.sp>>8)
	data[isa.SREG] = c.sreg
	state := probe.State{PC: c.PC(), SP: c.sp, SREG: c.sreg, Data: data}
	if last := len(h.States) - 1; last >= 0 && bytes.Equal(h.States[last].EEPROM, c.eeprom) {
		state.EEPROM = h.States[last].EEPROM
	} else {
		state.EEPROM = slices.Clone(c.eeprom)
	}
	h.States = append(h.States, State{state, h.stack.Calls()})
	return &h.States[len(h.States)-1]
}
