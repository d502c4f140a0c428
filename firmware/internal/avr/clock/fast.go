package clock

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/program"
)

// fastPath is what the steady clock keeps only to be quick. No snapshot holds it.
type fastPath struct {
	main, handlers *jit.Cache
	watched        []bool // by address: blocks of the main program count its loads

	// These are for the burst under way.
	accessEnd uint64 // the true cycle at which the last read ended, or zero
	timeLimit uint64 // a read that takes time must end before this
	paidUpTo  uint64 // the true cycle from which computing is not made up for

	pass func(cycles, bytes uint64)
	poll pollIteration
}

func (s *Steady) speedUp() {
	takesTime := func(address uint8) bool { return s.readCycles[address] != 0 }
	s.fast.main = s.jit.NewCache(jit.Mode{TakesTime: takesTime, TimesForecasts: true, Tool: readTimer{s}})
	s.fast.handlers = s.jit.NewCache(jit.Mode{TakesTime: takesTime, Tool: storeCounter{s}})
	s.video = Exact{s.cpu, s.jit, s.jit.NewCache(jit.Mode{Tool: storeCounter{s}})}
	s.fast.watched = make([]bool, len(s.slots))
	s.fast.pass = s.computed
}

// Begin implements [Clock]. What a run skips, and so a fuzzer's feedback, must not depend on earlier runs.
func (s *Steady) Begin() { s.fast.poll.forget() }

// computeFast goes on up to an instruction that may take time or is watched, by blocks and by steps that need none of stepUntimed's care.
func (s *Steady) computeFast() {
	const longestCycles = 4
	c := s.cpu
	if s.jit.Off.Has(opt.JIT) {
		return
	}
	cache := s.fast.main
	if c.Depth > 0 {
		cache = s.fast.handlers
	}
	for budgetCycles := s.unwatchedCycles(); budgetCycles > longestCycles; budgetCycles = s.unwatchedCycles() {
		if cache.CanCompute(budgetCycles) {
			cache.Compute(budgetCycles, s.streamableBytes(), s.fast.pass)
			budgetCycles = s.unwatchedCycles()
		}
		if budgetCycles <= longestCycles || !s.onlyComputes(c.Program.At(c.PC)) {
			return
		}
		start := c.Now
		s.jit.Step()
		cycles := c.Now - start
		c.Now = start
		c.HoldAt = 0
		s.computed(cycles, 0)
	}
}

// onlyComputes errs towards false.
func (s *Steady) onlyComputes(in *program.Instruction) bool {
	switch op := in.Op; {
	case in.Trapped || in.StartsDelay || op == isa.BSET:
		return false
	case op.Jumps() || op.Branches():
		return s.cpu.Program.Contains(in.K)
	case op == isa.IN:
		return s.readCycles[uint8(in.K)] == 0 && (in.K == isa.SREG || s.cpu.IO[uint8(in.K)].ReadsPlainly())
	case op == isa.OUT:
		return s.cpu.IO[uint8(in.K)].WritesPlainly()
	}
	return in.Op.Computes()
}

// streamableBytes returns how many bytes blocks may send on SPI before the next event.
func (s *Steady) streamableBytes() uint64 {
	c, spi := s.cpu, s.parts.SPI
	if !spi.CanStream() || s.fast.poll.runs || s.turn.open || spi.IsBusy() || s.holdsEarlierReply() {
		return 0
	}
	return (min(c.NextDue(), c.Until) - c.Now - 1) / s.spiPeriodCycles()
}

// computed books cycles that took no time, and the bytes that were sent in them.
func (s *Steady) computed(cycles, bytes uint64) {
	c := s.cpu
	if cycles > 0 {
		s.search = repeatSearch{}
		c.AddTrueCycles(cycles)
		s.count(cycles)
	}
	if s.fast.accessEnd != 0 {
		s.spunCycles = min(s.spunCycles, c.TrueCycles()-s.fast.accessEnd)
		s.fast.accessEnd = 0
	}
	if s.fast.timeLimit != 0 {
		s.fast.timeLimit = 0
		s.unpaidCycles = c.TrueCycles() - s.fast.paidUpTo
		c.SetTime(s.now)
	}
	if bytes > 0 {
		s.now = c.Now
		s.earlierReply = earlierReply{}
		s.spendOnSPI(bytes * s.spiPeriodCycles())
		c.SetTime(s.now)
	}
}

// skipFreeDelay skips the iterations of a delay loop that takes no time. A spin ends
// with the loop's first instruction, and must not be charged for them.
func (s *Steady) skipFreeDelay(loop *program.Delay) {
	if !s.jit.Off.Has(opt.DelayLoops) && s.cpu.Spin == cpu.NotSpinning {
		s.computed(loop.Skip(&s.cpu.Data, max(s.unwatchedCycles(), 1)-1), 0)
	}
}

// freeReadsOf returns the count of a shared byte, which for any other byte is zero.
func (s *Steady) freeReadsOf(address ir.Byte) *ir.Var {
	counts := s.shared.freeReads[:]
	return ir.Element(counts, ir.Variable(&counts[0]), ir.Variable(&s.slots[address]))
}

// A storeCounter is the [jit.Tool] that does noteStore in a handler's blocks, where no wait can be over.
type storeCounter struct{ *Steady }

func (storeCounter) Ready() bool { return true }

func (s storeCounter) Instrument(block *ir.Block) {
	for i, step := range block.Steps {
		if op, copies := step.Op.(*ir.Copy); copies && s.cpu.InSRAM(uint16(op.To[0])) {
			block.Require(i, ir.IsNot.Of(s.freeReadsOf(op.To[0]), ir.Const(0)))
			block.Assign(i, s.freeReadsOf(op.To[0]), ir.Const(freeReads))
		}
	}
}

// A readTimer is the [jit.Tool] that does noteLoad and BeforeRead in the main program's blocks. They do
// the reads that are free, and in a loop that polls and cannot be skipped also those that end before the next event.
type readTimer struct{ *Steady }

func (s readTimer) Ready() bool {
	c := s.cpu
	s.now = c.Now
	if s.fast.poll.runs && s.started && s.leavesReadsToBlocks() && !s.turn.open {
		s.fast.timeLimit = min(c.NextDue(), c.Until)
		s.fast.paidUpTo = c.TrueCycles() - s.unpaidCycles
	}
	return true
}

func (s readTimer) Instrument(block *ir.Block) {
	for i, step := range block.Steps {
		switch op := step.Op.(type) {
		case *ir.Copy:
			if from := op.From[0]; !from.IsConstant() && s.fast.watched[from] {
				s.timeLoad(block, i, from)
			}
		case *ir.ReadForecast:
			s.timeRead(block, i, op)
		}
	}
}

func (s readTimer) timeLoad(block *ir.Block, step int, address ir.Byte) {
	const zero = ir.Const(0)
	count := s.freeReadsOf(address)
	isFree := ir.IsNot.Of(count, zero)
	block.Require(step, ir.IsNot.Of(ir.Variable(&s.started), zero))
	block.Require(step, isFree, ir.IsNot.Of(ir.Variable(&s.slots[address]), zero))
	s.takeTime(block, step, readCycles, isFree)
	block.Assign(step, ir.Variable(&s.waitedLately), ir.Const(1), isFree)
	block.Assign(step, count, ir.Subtract.Of(count, ir.Const(1)), ir.Is.Of(count, zero))
}

func (s readTimer) timeRead(block *ir.Block, step int, read *ir.ReadForecast) {
	cycles := ir.Const(s.readCycles[read.Address])
	unpaidCycles := ir.Subtract.Of(ir.Cycle{}, ir.Variable(&s.fast.paidUpTo))
	block.Require(step, ir.Is.Of(ir.Variable(&s.justWrote), ir.Const(0)))
	block.Require(step, ir.IsBelow.Of(unpaidCycles, cycles*cyclesPaidByOne))
	read.At = ir.Add.Of(ir.Variable(&s.now), cycles-1)
	s.takeTime(block, step, cycles)
	if cycles == countReadCycles {
		block.Assign(step, ir.Variable(&s.waitedLately), ir.Const(1))
	}
}

// takeTime does spend for a read that makes up for all computing so far, unless a test holds.
func (s readTimer) takeTime(block *ir.Block, step int, cycles ir.Const, unless ...ir.Test) {
	now := ir.Variable(&s.now)
	end := ir.Add.Of(now, cycles)
	block.Require(step, append(slices.Clip(unless), ir.IsBelow.Of(end, ir.Variable(&s.fast.timeLimit)))...)
	block.Assign(step, now, end, unless...)
	block.Assign(step, ir.Variable(&s.fast.paidUpTo), ir.Cycle{}, unless...)
	in := s.cpu.Program.At(block.Steps[step].At.PC)
	block.Assign(step, ir.Variable(&s.fast.accessEnd), ir.Add.Of(ir.Cycle{}, ir.Const(in.Cycles)))
}

// watchLoads need not be undone when a byte is no longer shared, since the guards go by the state.
func (s *Steady) watchLoads(address uint16) {
	if !s.fast.watched[address] {
		s.fast.watched[address] = true
		s.fast.main.Flush()
	}
}
