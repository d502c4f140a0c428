package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A Follower is an observer that brings a fast path of its own. It observes the
// instructions that the chip executes, but for skipped laps of waits and delays.
type Follower interface {
	Observer
	// Run executes instructions in place of the chip, on the terms of a block of
	// package ir. It stops before an instruction that the chip keeps.
	Run(s *ir.State, code []Decoded, turn *Turn)
	// Ignores reports whether it can do without hearing of work on some registers and the flags.
	Ignores(registers isa.Set) bool
}

// Decoded is an instruction of the chip's program.
type Decoded = instruction

// A Turn is what the chip asks of a follower during one Run.
type Turn struct {
	chip     *Chip
	traced   bool
	spinning bool
	keptOp   isa.Op // or an illegal one
}

// Keeps reports whether the chip has more to do at an instruction than execute it.
func (t *Turn) Keeps(in *Decoded) bool {
	endsSpin := t.spinning && !in.idle
	return in.alone || in.closesSpin || in.startsCountdown || in.Op == t.keptOp || endsSpin
}

// Compare gives a fuzzer the operands of an instruction that is about to compare or subtract.
func (t *Turn) Compare(pc uint) {
	if t.traced {
		t.chip.noteComparison(uint16(pc))
	}
}

// Decide gives a fuzzer the outcome of a branch or a skip.
func (t *Turn) Decide(pc uint, taken bool) {
	if t.traced {
		t.countEdge(uint16(pc), taken)
	}
}

// ReadFlash gives a fuzzer the address that an LPM reads.
func (t *Turn) ReadFlash(address uint16) {
	if t.traced {
		t.chip.feedback.NoteFlashRead(address)
	}
}

func (t *Turn) countEdge(pc uint16, taken bool) {
	if t.chip.traceSiteAt(pc).countsEdges {
		t.chip.feedback.Count(ir.BranchEdge(pc, taken), hitsPerPass(t.spinning))
	}
}

func (c *Chip) noteComparison(pc uint16) {
	if comparison := c.traceSiteAt(pc).comparison; comparison != nil {
		c.feedback.Note(comparison, (*ir.Data)(&c.data))
	}
}

type following struct {
	follower Follower
	followed ir.State
	turn     Turn
}

// Follow gives a chip its one follower, before the first Run.
func (c *Chip) Follow(f Follower) {
	c.Observe(f)
	c.follower = f
	c.followed.Data = (*ir.Data)(&c.data)
	for pc := range c.program.instructions {
		_, c.program.instructions[pc].startsCountdown = c.countdownAt(uint16(pc))
	}
	c.turn.chip = c
	if c.video != nil {
		c.turn.keptOp = isa.BST // it may start a run of pixels
	}
}

// isObserved reports whether an observer needs every instruction to take the reference path.
func (c *Chip) isObserved() bool {
	return len(c.observers) > 1 || len(c.observers) == 1 && c.follower == nil
}

// runFollowed is runFast for a chip with a follower.
func (c *Chip) runFollowed() {
	for {
		c.cycle += c.runFollower(c.burstCycles())
		if !c.program.contains(c.pc) || !c.takeUnfollowedShortcut() {
			c.stepAlone()
			return
		}
		if c.cycle >= c.horizon() {
			return
		}
	}
}

// takeUnfollowedShortcut takes one that changes nothing that the follower cares about.
func (c *Chip) takeUnfollowedShortcut() bool {
	var registers isa.Set
	found := c.translation().shortcutAt(c.pc)
	switch s := found.(type) {
	case *pixelRun:
		registers = isa.Register(s.source) | isa.Register(s.carrier)
	case *poll:
		registers = isa.Register(c.program.at(c.pc).D)
	case *countdown:
		for _, register := range s.counter() {
			registers |= isa.Register(register)
		}
	case *clockWait: // it shows the follower one lap, and skips only laps that repeat it
		return s.take(c, c.burstCycles())
	default:
		return false
	}
	return c.follower.Ignores(registers) && found.take(c, c.burstCycles())
}

// runFollower is runPlain for a chip with a follower.
func (c *Chip) runFollower(budgetCycles uint64) (usedCycles uint64) {
	if !c.inSRAM(c.sp) {
		return 0
	}
	budgetCycles = min(budgetCycles, maxBurstCycles)
	s := &c.followed
	c.lendCPU(s, budgetCycles)
	c.turn.traced = c.traces()
	c.turn.spinning = c.spin != notSpinning

	c.follower.Run(s, c.program.instructions, &c.turn)

	c.reclaimCPU(s)
	return budgetCycles - uint64(s.BudgetCycles)
}
