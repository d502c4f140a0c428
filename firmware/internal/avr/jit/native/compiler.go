package native

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/jit/native/asm"
)

// A compiler turns blocks into code.
type compiler struct {
	asm.Assembler
	layout  *ir.Layout
	entries []uint32 // by address: the offset of the block, or zero, where the routine for a miss is

	stopOffset, enterOffset int

	// These are about the batch of blocks being compiled.
	labels    map[uint16]asm.Label
	stop      asm.Label
	exits     []detour // placed after their block
	rarePaths []detour // placed after the batch

	// These are about the current step.
	stretchCycles int // what the last check made sure of
	step          *ir.Step
	cache         cache
	pending       pendingFlags
	refusalLabel  asm.Label
	hasRefusal    bool
	accessed      asm.Operand // the value of ir.Accessed
}

// A detour is code that lies out of line, with the flags as they were where it starts.
type detour struct {
	label    asm.Label
	pending  pendingFlags
	generate func()
}

// routines generates the code that leaves Go and comes back.
func (c *compiler) routines() {
	state := &aFrame.state
	leave := c.NewLabel()
	c.store(inFrame(&aFrame.stopped), 0)
	c.Jump(leave)

	c.stopOffset = c.Offset()
	c.store(inFrame(&aFrame.stopped), 1)
	c.here(leave)
	c.store(inFrame(&state.PC), temp0)
	c.store(inFrame(&state.SP), stackPointer)
	c.store(inFrame(&state.BudgetCycles), budget)
	c.moveLastLoad(asm.Add)
	c.packFlags(firstCached)
	c.store(inFrame(&state.Status), firstCached)
	c.Return()

	c.enterOffset = c.Offset()
	c.load(dataRegister, inFrame(&aFrame.data))
	c.load(stackPointer, inFrame(&state.SP))
	c.load(budget, inFrame(&state.BudgetCycles))
	c.moveLastLoad(asm.Subtract)
	c.load(firstCached, inFrame(&state.Status))
	c.unpackFlags(firstCached)
	c.load(temp0, inFrame(&state.PC))
	c.dispatch()
}

// moveLastLoad converts LastLoad to or from an offset into SRAM, which each load has at hand.
func (c *compiler) moveLastLoad(op asm.Operator) {
	c.load(temp0, inFrame(&aFrame.state.LastLoad))
	c.Compute(op, temp0, temp0, asm.Operand(c.layout.RAMStart))
	c.store(inFrame(&aFrame.state.LastLoad), temp0)
}

// dispatch goes to the block for the address in temp0, which must be in the program.
func (c *compiler) dispatch() {
	c.load(temp1, inFrame(&aFrame.entries))
	c.Load(temp1, asm.At(temp1, 0).Indexed(temp0, 2), 4)
	c.load(firstCached, inFrame(&aFrame.code))
	c.Compute(asm.Add, temp1, temp1, firstCached)
	c.JumpToRegister(temp1)
}

func (c *compiler) here(label asm.Label) { c.Bind(label, c.Offset()) }

func (c *compiler) labelAt(offset int) asm.Label {
	label := c.NewLabel()
	c.Bind(label, offset)
	return label
}

func (c *compiler) blocks(blocks []*ir.Block) {
	c.stop = c.labelAt(c.stopOffset)
	c.labels = make(map[uint16]asm.Label, len(blocks))
	for _, block := range blocks {
		c.labels[block.Start] = c.NewLabel()
	}
	for _, block := range blocks {
		c.compileBlock(block)
		c.place(&c.exits)
	}
	c.place(&c.rarePaths)
}

func (c *compiler) compileBlock(block *ir.Block) {
	c.stretchCycles = block.EntryCycles
	c.cache = cache{}
	c.pending = pendingFlags{}
	c.entries[block.Start] = uint32(c.Offset())
	c.here(c.labels[block.Start])
	c.Branch(asm.NotGreater, budget, asm.Operand(block.EntryCycles), c.stopAt(ir.Point{PC: block.Start}))
	for i := range block.Steps {
		c.step = &block.Steps[i]
		c.cache.step++
		c.hasRefusal = false
		if c.step.CheckCycles != 0 {
			c.stretchCycles = c.step.CheckCycles
			c.Branch(asm.NotGreater, budget, asm.Operand(c.step.CheckCycles), c.refusal())
		}
		c.guards()
		c.compileStep()
		if i < len(block.Steps)-1 { // the last has left the block
			c.apply(c.step.Effects)
		}
	}
}

// detour returns the label of code that is generated later.
func (c *compiler) detour(list *[]detour, generate func()) asm.Label {
	label := c.NewLabel()
	*list = append(*list, detour{label, c.pending, generate})
	return label
}

// place generates some detours, and any that they add to the same list.
func (c *compiler) place(list *[]detour) {
	for i := 0; i < len(*list); i++ {
		d := (*list)[i]
		c.here(d.label)
		c.pending = d.pending
		d.generate()
	}
	*list = (*list)[:0]
}

// rarely generates code that runs out of line if a condition holds, and then comes back.
func (c *compiler) rarely(condition asm.Condition, a, b asm.Operand, generate func()) {
	back := c.NewLabel()
	c.Branch(condition, a, b, c.detour(&c.rarePaths, func() {
		generate()
		c.Jump(back)
	}))
	c.here(back)
}

func (c *compiler) stopAt(at ir.Point) asm.Label {
	return c.detour(&c.rarePaths, func() { c.leave(ir.Exit{Point: at, Stops: true}) })
}

// refusal returns the label that leaves the current step to the interpreter.
// The step must have changed nothing when it goes there.
func (c *compiler) refusal() asm.Label {
	if !c.hasRefusal {
		c.refusalLabel = c.stopAt(c.step.At)
		c.hasRefusal = true
	}
	return c.refusalLabel
}

// settle brings the flags and the budget up to date, for the end of a block.
func (c *compiler) settle(cycles int) {
	c.storeFlags(ir.AllFlags)
	if cycles != 0 {
		c.Compute(asm.Subtract, budget, budget, asm.Operand(cycles))
	}
}

func (c *compiler) leave(exit ir.Exit) {
	c.settle(exit.Cycles)
	if exit.Count != nil {
		c.countEdge(asm.Operand(exit.Count.Edge), exit.Count.Hits)
	}
	c.apply(exit.Effects)
	label, inBatch := c.labels[exit.PC]
	switch {
	case exit.Stops:
		c.Move(temp0, asm.Operand(exit.PC))
		c.Jump(c.stop)
	case inBatch:
		c.Jump(label)
	case c.entries[exit.PC] != 0:
		c.Jump(c.labelAt(int(c.entries[exit.PC])))
	default:
		c.Move(temp0, asm.Operand(exit.PC))
		c.dispatch()
	}
}

func (c *compiler) branch(op *ir.Branch) {
	var test comparison
	switch condition := op.Condition.(type) {
	case ir.FlagSet:
		test = c.testFlag(condition.Flag)
	case ir.BitSet:
		test = comparison{asm.NotDisjoint, c.readByte(condition.Byte), asm.Operand(condition.Mask)}
	case ir.Equal:
		test = comparison{asm.Equal, c.readByte(condition.A), c.readByte(condition.B)}
	}
	exit := c.detour(&c.exits, func() { c.leave(op.Exit) })
	c.Branch(test.condition.Is(op.When), c.inRegister(test.a), test.b, exit)
}

// inRegister returns an operand's register, which for a constant is temp0.
func (c *compiler) inRegister(value asm.Operand) asm.Operand {
	if value.IsRegister() {
		return value
	}
	c.Move(temp0, value)
	return temp0
}

// spend takes the cycles in temp0 from the budget, or refuses the step if the rest of the stretch would not fit.
func (c *compiler) spend() {
	c.Compute(asm.Subtract, temp0, budget, temp0)
	c.Branch(asm.NotGreater, temp0, asm.Operand(c.stretchCycles), c.refusal())
	c.Move(budget, temp0)
}

func (c *compiler) compileStep() {
	switch op := c.step.Op.(type) {
	case *ir.Nop, *ir.Border:
	case *ir.Copy:
		c.copy(op)
	case *ir.Sum:
		c.sum(op)
	case *ir.Logic:
		c.logic(op)
	case *ir.ShiftRight:
		c.shiftRight(op)
	case *ir.SkipShifts:
		c.skipShifts(op)
	case *ir.SkipCount:
		c.skipCount(op)
	case *ir.ReadForecast:
		c.readForecast(op)
	case *ir.WriteVideo:
		c.writeVideo(op)
	case *ir.Multiply:
		c.multiply(op)
	case *ir.Swap:
		c.swap(op)
	case *ir.StoreBit:
		c.storeBit(op)
	case *ir.LoadBit:
		c.loadBit(op)
	case *ir.SetFlag:
		c.setFlag(op.Flag, op.Set)
	case *ir.EnableInterrupts:
		c.enableInterrupts()
	case *ir.ReadStatus:
		c.readStatus(op)
	case *ir.WriteStatus:
		c.writeStatus(op)
	case *ir.Load:
		c.loadIndirect(op)
	case *ir.Store:
		c.storeIndirect(op)
	case *ir.LoadFlash:
		c.loadFlash(op)
	case *ir.Push:
		c.push(op)
	case *ir.Pop:
		c.pop(op)
	case *ir.PushAddress:
		c.pushAddress(op.Address)
	case *ir.ReadStackPointer:
		c.readStackPointer(op)
	case *ir.WriteStackPointer:
		c.writeStackPointer(op)
	case *ir.SendSPI:
		c.sendSPI(op)
	case *ir.ReadSPIStatus:
		c.readSPIStatus(op)
	case *ir.ReadSPIData:
		c.readSPIData(op)
	case *ir.SendPixels:
		c.sendPixels(op)
	case *ir.ReadUSARTStatus:
		c.readUSARTStatus(op)
	case *ir.Await:
		c.await(op)
	case *ir.CountEdge:
		c.countEdge(asm.Operand(op.Edge), op.Hits)
	case *ir.NoteComparison:
		c.noteComparison(op)
	case *ir.Branch:
		c.branch(op)
	case *ir.Jump:
		c.leave(op.Exit)
	case *ir.Return:
		c.returnFromCall(op)
	case *ir.JumpIndirect:
		c.jumpIndirect(op)
	default:
		panic(fmt.Sprintf("native: unknown operation %T", op))
	}
}
