package ir

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

// A longer block saves jumps and flags. But the last cycles before each event,
// in which no block fits, go to the interpreter.
const (
	shortBlockCycles      = 16 // beyond this, a block ends where another starts
	shortPreciseCycles    = 4  // or this, since interrupts give precise blocks many starts
	LongBlockCycles       = 48 // beyond this, it ends anywhere
	maxUnrolledIterations = 4
)

// A builder follows the likely way through a program, and adds steps to a block.
type builder struct {
	Source
	Options
	block      *Block
	at         Point
	iterations int // round the loop that the block starts
	ended      bool
}

func build(source Source, start uint16, options Options, room []Step) *Block {
	b := &builder{Source: source, Options: options, at: Point{PC: start}}
	b.block = &Block{Start: start, Steps: room}
	b.block.Addresses = make([]uint16, 0, LongBlockCycles)
	for !b.ended {
		switch {
		case !b.Allows(b.at.PC) && !b.IsBorder(b.at.PC):
			b.stop()
		case b.unrolls():
			b.block.Addresses = b.block.Addresses[:0]
		case b.isLongEnough() || slices.Contains(b.block.Addresses, b.at.PC):
			b.end(&Jump{Exit: Exit{Point: b.at}}, b.at.Cycles)
		default:
			b.block.Addresses = append(b.block.Addresses, b.at.PC)
			if b.IsBorder(b.at.PC) {
				b.add(&Border{})
			} else if b.shiftLoop() || b.delay() || b.await() {
				continue
			}
			b.instruction(b.Instruction(b.at.PC))
		}
	}
	return b.block
}

// unrolls reports whether the block has come back to its start, with room for another
// iteration. Within a block, an iteration needs neither its flags stored nor its registers loaded.
func (b *builder) unrolls() bool {
	if b.at.PC != b.block.Start || len(b.block.Addresses) == 0 || b.Off.Has(opt.Unrolling) {
		return false
	}
	b.iterations++
	return b.iterations < maxUnrolledIterations && b.at.Cycles+b.at.Cycles/b.iterations <= LongBlockCycles
}

func (b *builder) isLongEnough() bool {
	if b.iterations > 0 {
		return false // the block ends with an iteration
	}
	in := b.Instruction(b.at.PC)
	if reads, _ := in.Effects(); reads&isa.Flags(AllFlags) != 0 && b.at.Cycles < 2*LongBlockCycles {
		return false // it is cheapest beside the instruction that set its flags
	}
	shortCycles := shortBlockCycles
	if b.SpacingCycles == PreciseSpacing {
		shortCycles = shortPreciseCycles
	}
	return b.at.Cycles >= LongBlockCycles || b.at.Cycles >= shortCycles && b.HasBlock(b.at.PC)
}

func (b *builder) add(op Op) { b.block.Steps = append(b.block.Steps, Step{Op: op, At: b.at}) }

func (b *builder) reach(cycles int) { b.block.MaxCycles = max(b.block.MaxCycles, cycles) }

func (b *builder) end(last Op, cycles int) {
	b.add(last)
	b.reach(cycles)
	b.ended = true
}

// stop ends the block before the current instruction.
func (b *builder) stop() { b.end(&Jump{Exit: Exit{Point: b.at, Stops: true}}, b.at.Cycles) }

// after returns the point that follows the current instruction.
func (b *builder) after(in isa.Instruction) Point {
	return b.ahead(b.at.PC+uint16(in.Words), in.Cycles)
}

// ahead returns a point that the current instruction leads to in some cycles.
func (b *builder) ahead(pc uint16, cycles uint8) Point {
	next := Point{PC: pc, Cycles: b.at.Cycles + int(cycles)}
	if b.SpacingCycles == PreciseSpacing && b.ignoresEvents(b.Instruction(b.at.PC)) {
		next.OverrunCycles = int(cycles)
	}
	return next
}

// ignoresEvents reports whether an instruction does the same with an event inside it or at its end.
func (b *builder) ignoresEvents(in isa.Instruction) bool {
	switch in.Op {
	case isa.IN, isa.OUT, isa.SBI, isa.CBI, isa.SBIS, isa.SBIC, isa.BSET:
		return false
	case isa.LDS, isa.STS:
		return in.K >= b.Layout.RAMStart
	}
	return true
}

func (b *builder) instruction(in isa.Instruction) {
	next := b.after(in)
	switch {
	case in.Op.Branches() || in.Op.Skips():
		b.fork(in)
	case in.Op.Jumps() && !b.ClosesSpin(b.at.PC):
		b.add(&Nop{})
		b.at = b.ahead(in.K, in.Cycles)
	case in.Op.Calls():
		b.add(&PushAddress{Address: next.PC})
		b.at = b.ahead(in.K, in.Cycles)
	case in.Op.Returns():
		b.end(&Return{EndsHandler: in.Op == isa.RETI, EndCycles: next.Cycles}, next.Cycles)
	case in.Op == isa.IJMP || in.Op == isa.ICALL:
		b.end(&JumpIndirect{Calls: in.Op == isa.ICALL, EndCycles: next.Cycles}, next.Cycles)
	case b.compute(in) || b.transfer(in):
		b.at = next
	default:
		b.stop()
	}
}

// fork makes one way out of a branch or skip an exit, and follows the other.
func (b *builder) fork(in isa.Instruction) {
	condition, takenWhen := b.conditionOf(in)
	if condition == nil {
		b.stop()
		return
	}
	next := b.after(in)
	taken := b.ahead(in.K, in.Cycles+1)
	if in.Op.Skips() {
		skipped := b.Instruction(next.PC).Words
		taken = b.ahead(next.PC+uint16(skipped), in.Cycles+skipped)
	}
	branch := &Branch{Condition: condition, When: takenWhen, Exit: Exit{Point: taken}, Taken: true}
	switch {
	case b.ClosesSpin(b.at.PC):
		branch.Exit = Exit{Point: b.at, Stops: true}
	case taken.PC <= b.at.PC || in.Op.Skips() && b.ClosesSpin(next.PC):
		// A loop is likely to go round, and a poll to have ended.
		branch = &Branch{Condition: condition, When: !takenWhen, Exit: Exit{Point: next}}
		next = taken
	}
	b.add(branch)
	b.reach(branch.Exit.Cycles)
	b.at = next
}

// conditionOf returns what a branch or skip tests, and the truth on which it is taken.
// The condition is nil if blocks cannot read what it needs.
func (b *builder) conditionOf(in isa.Instruction) (condition Condition, takenWhen bool) {
	switch in.Op {
	case isa.BRBS, isa.BRBC:
		return FlagSet{in.R}, in.Op == isa.BRBS
	case isa.SBRS, isa.SBRC:
		return BitSet{Byte(in.D), in.R}, in.Op == isa.SBRS
	case isa.SBIS, isa.SBIC:
		if b.ReadsPlainly(in.K) {
			return BitSet{Byte(in.K), in.R}, in.Op == isa.SBIS
		}
		if b.readForecast(scratch, in.K, b.after(in).Cycles-1) {
			return BitSet{scratch, in.R}, in.Op == isa.SBIS
		}
		return nil, false
	}
	return Equal{Byte(in.D), Byte(in.R)}, true
}
