package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

const (
	// maxBurstCycles keeps each stay in native code under a millisecond, since the
	// garbage collector cannot stop it.
	maxBurstCycles = 1 << 20
	// minBurstCycles is about what the reference path does in the time that it takes to start a burst.
	minBurstCycles = 6
)

// fastPath is what the fast path keeps besides the chip's state.
type fastPath struct {
	translations    translations
	policy          translationPolicy
	spi             *spi
	videoUSART      *usart      // nil unless one has the video pin
	traceSites      []traceSite // by address
	forecasts       forecasts
	clockLap        clockLap
	nextClockWaitAt uint64

	lastInterruptAt    uint64
	interruptGapCycles uint64 // a running mean
}

// runFast executes blocks, shortcuts and single instructions, whichever is
// quickest. It returns at the horizon, when an interrupt is requested, and after
// stepping an instruction that is marked alone, sleeps or ends a handler.
func (c *Chip) runFast() {
	if c.follower != nil {
		c.runFollowed()
		return
	}
	variant := c.variant()
	for c.program.contains(c.pc) {
		budgetCycles := c.burstCycles()
		t := c.translationFor(variant, c.pace(budgetCycles))
		if t.canEnter(budgetCycles) {
			startsSpin := t.burst(budgetCycles)
			if c.cycle >= c.horizon() {
				return
			}
			if startsSpin {
				continue
			}
		}
		if index := t.sites[c.pc].shortcut; index == 0 || !t.shortcuts[index].take(c, c.burstCycles()) {
			depth := c.depth
			alone := c.program.instructions[c.pc].alone
			if variant&tracing != 0 {
				c.tracedStep()
			} else {
				c.step()
			}
			if alone || c.depth != depth || c.asleep || c.resetDue || c.interruptRequested() {
				return
			}
		}
		if c.cycle >= c.horizon() {
			return
		}
	}
	c.stepAlone()
}

// measureInterruptGap is called at each interrupt.
func (c *Chip) measureInterruptGap() {
	gapCycles := min(c.cycle-c.lastInterruptAt, 4*frequentInterruptCycles)
	c.interruptGapCycles = (7*c.interruptGapCycles + gapCycles) / 8
	c.lastInterruptAt = c.cycle
}

func (c *Chip) burstCycles() uint64 { return min(c.horizon()-c.cycle, maxBurstCycles) }

// canEnter reports whether a burst is worth starting where the CPU is.
func (t *translation) canEnter(budgetCycles uint64) bool {
	site := &t.sites[t.chip.pc]
	if !site.settled {
		t.visit(t.chip.pc, budgetCycles)
	}
	return uint64(site.entryCycles)-1 < budgetCycles
}

// burst executes blocks, which may use SPI and draw pixels, and moves the time on.
// It reports whether they ended by starting a spin.
func (t *translation) burst(budgetCycles uint64) (startsSpin bool) {
	c := t.chip
	s := t.state
	budgetEnd := c.cycle + budgetCycles
	s.BudgetEnd = budgetEnd
	if c.deferredSPI > 0 {
		c.spi.openStream(&s.Stream, budgetEnd)
	}
	if c.video != nil {
		c.video.openVideo(&s.Video)
	}
	if c.videoUSART != nil {
		c.videoUSART.openStream(&s.Shifter, budgetEnd)
	}
	mayResume := c.depth == 1 && t.openResume()
	end := c.cycle + t.run(budgetCycles)
	if mayResume {
		c.closeResume(&s.Resume, budgetEnd)
	}
	c.cycle = end
	if t.pace == runningLaps {
		c.changesAt(0) // blocks keep no record of what a lap read
	}
	if s.Stream.Limit != 0 {
		c.spi.closeStream(&s.Stream)
	}
	if s.Video.Limit != 0 {
		c.video.closeVideo(&s.Video, budgetEnd)
	}
	if s.Shifter.Limit != 0 {
		c.videoUSART.closeStream(&s.Shifter, budgetEnd)
	}
	if !s.FirstLap {
		return false
	}
	s.FirstLap = false
	c.startSpin()
	return true
}

// runPlain executes instructions that only compute, for fewer cycles than a budget,
// and returns how many. It leaves the time and the peripherals alone. It may stop
// before any instruction, and does so before all code that has seldom run.
func (c *Chip) runPlain(budgetCycles uint64) (usedCycles uint64) {
	if c.follower != nil {
		return c.runFollower(budgetCycles)
	}
	t := c.translation()
	if !c.program.contains(c.pc) || !t.canEnter(budgetCycles) {
		return 0
	}
	return t.run(min(budgetCycles, maxBurstCycles))
}

// run executes blocks, and returns their cycles.
func (t *translation) run(budgetCycles uint64) uint64 {
	c := t.chip
	if !c.inSRAM(c.sp) {
		return 0
	}
	s := t.state
	c.lendCPU(s, budgetCycles)
	if t.options.Hits != 0 {
		s.Feedback = &c.feedback.Feedback
	}

	stopped := t.backend.Run()

	c.reclaimCPU(s)
	switch {
	case t.sites[c.pc].settled:
	case stopped: // which is no reason to start a block here
		t.shortcutAt(c.pc)
	default:
		t.visit(c.pc, uint64(max(s.BudgetCycles, 0)))
	}
	return budgetCycles - uint64(s.BudgetCycles)
}

// lendCPU hands the CPU to blocks or a follower, with the limits that they must keep to.
func (c *Chip) lendCPU(s *ir.State, budgetCycles uint64) {
	s.BudgetCycles = int64(budgetCycles)
	s.PC = c.pc
	s.SP = c.sp
	s.LastLoad = c.lastLoad
	s.Status = c.sreg
	s.StackFloor = max(c.lowestSP, c.ramStart)
	s.StackCeiling = min(c.returnGuard(), c.ramEnd)
	// An interrupt that waits only for the I flag needs the reference path's timing.
	s.Forbidden = withBits(0, isa.FlagI, c.requested|c.unsure != 0)
}

func (c *Chip) reclaimCPU(s *ir.State) {
	c.pc = s.PC
	c.sp = s.SP
	c.lastLoad = s.LastLoad
	c.sreg = s.Status
}
