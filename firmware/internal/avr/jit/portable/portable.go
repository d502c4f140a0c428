// Package portable executes the JIT's blocks in plain Go. It serves where
// there is no native code, and is the simplest statement of what each operation does.
package portable

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
)

// A Backend is an [ir.Backend].
type Backend struct {
	state  ir.State
	layout *ir.Layout
	data   *isa.Data
	blocks []*ir.Block // by address

	stretchCycles int      // what the last check made sure of
	step          *ir.Step // the current one
	accessed      uint64   // the value of ir.Accessed
}

// New returns a back end without blocks.
func New(layout *ir.Layout) *Backend {
	return &Backend{layout: layout, data: layout.Data, blocks: make([]*ir.Block, layout.ProgramWords)}
}

// State implements [ir.Backend].
func (b *Backend) State() *ir.State { return &b.state }

// Add implements [ir.Backend].
func (b *Backend) Add(blocks []*ir.Block) error {
	for _, block := range blocks {
		b.blocks[block.Start] = block
	}
	return nil
}

// Run implements [ir.Backend].
func (b *Backend) Run() (stopped bool) {
	s := &b.state
	for !stopped && b.blocks[s.PC] != nil {
		block := b.blocks[s.PC]
		if s.BudgetCycles <= int64(block.EntryCycles) {
			return true
		}
		exit := b.runBlock(block)
		if exit.Count != nil {
			s.Feedback.Count(exit.Count.Edge, exit.Count.Hits)
		}
		s.PC = exit.PC
		b.apply(exit.Effects)
		s.BudgetCycles -= int64(exit.Cycles)
		stopped = exit.Stops
	}
	return stopped
}

func (b *Backend) runBlock(block *ir.Block) ir.Exit {
	s := &b.state
	b.stretchCycles = block.EntryCycles
	for i := 0; ; i++ {
		step := &block.Steps[i]
		b.step = step
		b.stretchCycles = max(b.stretchCycles, step.CheckCycles)
		if s.BudgetCycles <= int64(b.stretchCycles) || (step.Guards != nil || step.Effects != nil) && !b.admits(step) {
			return stopAt(step.At)
		}
		done := true
		switch op := step.Op.(type) {
		case *ir.Nop:
		case *ir.Border:
		case *ir.Copy:
			op.To.Write(b.data, op.From.Read(b.data))
		case *ir.Sum:
			b.sum(op, step.Live)
		case *ir.Logic:
			b.logic(op, step.Live)
		case *ir.ShiftRight:
			b.shiftRight(op, step.Live)
		case *ir.Multiply:
			b.multiply(op, step.Live)
		case *ir.Swap:
			b.set(op.Register, b.get(op.Register)<<4|b.get(op.Register)>>4)
		case *ir.StoreBit:
			b.setFlags(isa.FlagT, flagIf(isa.FlagT, b.get(op.Register)>>op.Bit&1 != 0))
		case *ir.LoadBit:
			b.set(op.Register, b.get(op.Register)&^(1<<op.Bit)|flagIf(1<<op.Bit, s.Status&isa.FlagT != 0))
		case *ir.SetFlag:
			b.setFlags(op.Flag, flagIf(op.Flag, op.Set))
		case *ir.EnableInterrupts:
			done = b.writeStatus(s.Status | isa.FlagI)
		case *ir.ReadStatus:
			b.set(op.To, s.Status)
		case *ir.WriteStatus:
			done = b.writeStatus(b.get(op.From))
		case *ir.Load:
			done = b.load(op)
		case *ir.Store:
			done = b.store(op)
		case *ir.LoadFlash:
			done = b.loadFlash(op)
		case *ir.Push:
			done = b.push(op.Registers)
		case *ir.Pop:
			done = b.pop(op.Registers)
		case *ir.PushAddress:
			done = b.pushAddress(op.Address)
		case *ir.ReadStackPointer:
			b.set(op.To, byte(s.SP>>op.Bit))
		case *ir.WriteStackPointer:
			done = b.writeStackPointer(op)
		case *ir.SkipShifts:
			done = b.skipShifts(op)
		case *ir.SkipCount:
			done = b.skipCount(op)
		case *ir.ReadForecast:
			done = b.readForecast(op)
		case *ir.WriteVideo:
			done = b.writeVideo(op)
		case *ir.SendSPI:
			done = b.sendSPI(op)
		case *ir.ReadSPIStatus:
			done = b.readSPIStatus(op)
		case *ir.ReadSPIData:
			done = b.readSPIData(op)
		case *ir.SendPixels:
			done = b.sendPixels(op)
		case *ir.ReadUSARTStatus:
			done = b.readUSARTStatus(op)
		case *ir.Await:
			done = b.await(op)
		case *ir.CountEdge:
			s.Feedback.Count(op.Edge, op.Hits)
		case *ir.NoteComparison:
			s.Feedback.Note(op, b.data)
		case *ir.Branch:
			if b.holds(op.Condition) == op.When {
				return op.Exit
			}
		case *ir.Jump:
			return op.Exit
		case *ir.Return:
			return b.returnFromCall(op, step)
		case *ir.JumpIndirect:
			return b.jumpIndirect(op, step)
		}
		if !done {
			return stopAt(step.At)
		}
		if step.Effects != nil {
			b.apply(step.Effects)
		}
	}
}

func stopAt(at ir.Point) ir.Exit { return ir.Exit{Point: at, Stops: true} }

func (b *Backend) get(from ir.Byte) byte { return from.Read(b.data) }

func (b *Backend) set(to ir.Byte, value byte) { b.data[uint16(to)] = value }

func (b *Backend) holds(condition ir.Condition) bool {
	switch c := condition.(type) {
	case ir.FlagSet:
		return b.state.Status&c.Flag != 0
	case ir.BitSet:
		return b.get(c.Byte)&c.Mask != 0
	case ir.Equal:
		return b.get(c.A) == b.get(c.B)
	}
	panic("portable: unknown condition")
}

// spend takes the cycles of skipped iterations from the budget, if the rest of the stretch still fits.
func (b *Backend) spend(cycles int64) bool {
	if b.state.BudgetCycles-cycles <= int64(b.stretchCycles) {
		return false
	}
	b.state.BudgetCycles -= cycles
	return true
}
