package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// maxBurstCycles keeps each stay in native code under a millisecond, since the
// garbage collector cannot stop it.
const maxBurstCycles = 1 << 20

// fastPath is what the fast path keeps besides the chip's state.
type fastPath struct {
	translations [2][2]translation // by spinning and traced
	policy       translationPolicy
	spi          *spi
	sealedPixels int // those that the caller may have read already

	flash []byte
}

const constants = 0xFF00

// runFast executes blocks and shortcuts as far as it can, and then one instruction
// on the reference path, unless time is up. No interrupt may be requested.
func (c *Chip) runFast() {
	c.sealedPixels = len(c.output.Pixels)
	for c.program.contains(c.pc) {
		t := c.translation()
		if budgetCycles := c.burstCycles(); t.canEnter(budgetCycles) {
			stream := &t.state.Stream
			c.spi.openStream(stream, c.cycle+budgetCycles)
			c.cycle += t.run(budgetCycles)
			c.spi.closeStream(stream)
		}
		if shortcut := t.shortcutAt(c.pc); shortcut == nil || !shortcut.take(c, c.burstCycles()) {
			break
		}
		if c.cycle >= c.horizon() {
			return
		}
	}
	c.stepAlone()
}

func (c *Chip) burstCycles() uint64 { return min(c.horizon()-c.cycle, maxBurstCycles) }

// runPlain executes instructions that only compute, for fewer cycles than a budget,
// and returns how many. It leaves the time and the peripherals alone. It may stop
// before any instruction, and does so before all code that has seldom run.
func (c *Chip) runPlain(budgetCycles uint64) (usedCycles uint64) {
	t := c.translation()
	if !c.program.contains(c.pc) || !t.canEnter(budgetCycles) {
		return 0
	}
	return t.run(min(budgetCycles, maxBurstCycles))
}

// canEnter reports whether there is a block to run from where the CPU is.
func (t *translation) canEnter(budgetCycles uint64) bool {
	c := t.chip
	// Where a block would not fit, the visit says nothing about where one should start.
	return (t.HasBlock(c.pc) || budgetCycles > ir.LongBlockCycles && t.visit(c.pc)) && c.inSRAM(c.sp)
}

// run executes blocks, and returns their cycles.
func (t *translation) run(budgetCycles uint64) uint64 {
	c := t.chip
	s := t.state
	s.BudgetCycles = int64(budgetCycles)
	s.PC = c.pc
	s.SP = c.sp
	s.LastLoad = c.lastLoad
	s.Status = c.sreg
	s.StackFloor = max(c.lowestSP, c.ramStart)
	s.StackCeiling = min(c.returnGuard(), c.ramEnd)
	// An interrupt that waits only for the I flag needs the reference path's timing.
	s.Forbidden = withBits(0, isa.FlagI, c.pending != 0 || c.pendingStale)
	if t.options.Hits != 0 {
		s.Feedback = &c.feedback.Feedback
	}

	stopped := t.backend.Run()

	c.pc = s.PC
	c.sp = s.SP
	c.lastLoad = s.LastLoad
	c.sreg = s.Status
	if !stopped {
		t.visit(c.pc) // for next time
	}
	return budgetCycles - uint64(s.BudgetCycles)
}
