package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// A Moment is a point in a run, with the calls that were under way. Cycles
// cannot name one, since work takes none on the steady clock.
type Moment struct {
	PC uint32
	// Steps counts the instructions that a History had listed. The last may be the one at PC.
	Steps int
	Calls []Call
}

// Moment returns the present one. Only its PC is known unless a [History] is
// observing the chip, so it costs next to nothing.
func (c *Chip) Moment() Moment {
	for _, o := range c.observers {
		if h, ok := o.(*History); ok {
			return Moment{PC: c.PC(), Steps: h.steps, Calls: h.Stack.Calls()}
		}
	}
	return Moment{PC: c.PC()}
}

// A History is the [Observer] that gives moments their place and their calls.
type History struct {
	Stack *CallStack
	steps int
}

// Instruction implements [Observer].
func (h *History) Instruction(uint32, *isa.Instruction) { h.steps++ }

// Interrupt implements [Observer].
func (h *History) Interrupt(int) {}

// Reset implements [Observer].
func (h *History) Reset() {}
