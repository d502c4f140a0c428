package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// A Call is a call or an interrupt that has not returned yet.
type Call struct {
	pc     uint16 // the calling instruction, or the one that the interrupt displaced
	sp     uint16 // the stack pointer after the return address was pushed
	Vector uint8  // zero for a call
}

// Site returns the address of the instruction that called, or that was displaced.
func (c Call) Site() uint32 { return byteAddress(c.pc) }

// A CallStack follows a chip's calls and interrupts as they happen. Unlike an
// unwinder it needs no debugging information, and it stays right when the
// program overwrites its own stack.
type CallStack struct {
	chip  *Chip
	calls []Call // outermost first
	// last is applied only once the CPU has moved on, so that a fault in the
	// middle of a call or a return has the stack from before it.
	last transferOfControl
}

// transferOfControl is a call or a return, with the stack pointer that it leaves.
type transferOfControl struct {
	pc, sp  uint16
	isCall  bool
	pending bool
}

// NewCallStack returns one that follows nothing yet.
func NewCallStack(c *Chip) *CallStack { return &CallStack{chip: c} }

// Follow has traps keep the stack up to date, so that the chip stays on its
// fast path. It must be called before the first Run.
func (s *CallStack) Follow() {
	c := s.chip
	for pc := range uint16(len(c.program.instructions)) {
		if c.program.callsAt(pc) || returns(c.program.at(pc).Op) {
			c.Trap(byteAddress(pc), s.callOrReturn)
		}
	}
	for vector := range uint8(len(c.model.Vectors)) {
		c.Trap(byteAddress(vectorAddress(vector)), func() { s.atVector(vector) })
	}
}

func returns(op isa.Op) bool { return op == isa.RET || op == isa.RETI }

// callsAt leaves out the call to the next instruction with which compilers reserve stack.
func (p *program) callsAt(pc uint16) bool {
	in := p.at(pc)
	return in.Op == isa.ICALL || in.Op.Calls() && in.K != p.after(pc)
}

// callOrReturn is told of such an instruction before it executes.
func (s *CallStack) callOrReturn() {
	c := s.chip
	s.settle()
	s.unwind(c.sp)
	s.last = transferOfControl{pc: c.pc, sp: c.sp + 2, pending: true}
	if c.program.callsAt(c.pc) {
		s.last.isCall = true
		s.last.sp = c.sp - 2
	}
}

// atVector tells an interrupt from a program that merely runs through the table.
func (s *CallStack) atVector(vector uint8) {
	c := s.chip
	switch {
	case vector == 0:
		s.Clear()
	case c.depth > 0 && c.handlers[c.depth-1].vector == vector && c.handlers[c.depth-1].sp == c.sp:
		s.interrupt(vector)
	}
}

// interrupt is told of a handler once its return address has been pushed.
func (s *CallStack) interrupt(vector uint8) {
	c := s.chip
	s.settle()
	s.unwind(c.sp + 2)
	s.calls = append(s.calls, Call{pc: c.handlers[c.depth-1].pc, sp: c.sp, Vector: vector})
}

func (s *CallStack) settle() {
	switch {
	case !s.last.pending:
	case s.last.isCall:
		s.calls = append(s.calls, Call{pc: s.last.pc, sp: s.last.sp})
	default:
		s.unwind(s.last.sp)
	}
	s.last = transferOfControl{}
}

// unwind drops the calls whose return addresses lie beyond a stack pointer.
// Going by the pointer rather than by returns copes with longjmp.
func (s *CallStack) unwind(sp uint16) {
	for len(s.calls) > 0 && sp > s.calls[len(s.calls)-1].sp {
		s.calls = s.calls[:len(s.calls)-1]
	}
}

// Clear forgets the calls under way.
func (s *CallStack) Clear() {
	s.calls = s.calls[:0]
	s.last = transferOfControl{}
}

// Calls returns those that are under way, outermost first.
func (s *CallStack) Calls() []Call {
	now := CallStack{calls: slices.Clone(s.calls), last: s.last}
	if !s.last.pending || s.last.pc != s.chip.pc {
		now.settle()
		now.unwind(s.chip.sp)
	}
	return now.calls
}

// Snapshot appends the stack to dst. It belongs with a snapshot of the chip.
func (s *CallStack) Snapshot(dst []byte) []byte {
	return snapshot.Append(snapshot.AppendList(dst, s.calls), &s.last)
}

// Restore returns to a snapshot.
func (s *CallStack) Restore(r *snapshot.Reader) {
	snapshot.ReadList(r, &s.calls)
	snapshot.Read(r, &s.last)
}
