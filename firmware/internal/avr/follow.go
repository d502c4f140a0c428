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
	// package ir. It stops before a marked instruction, and one of the ops to leave.
	Run(s *ir.State, code []Decoded, leave *OpSet)
	// Ignores reports whether it can do without hearing of work on some registers and the flags.
	Ignores(registers isa.Set) bool
}

// Decoded is an instruction of the chip's program.
type Decoded = instruction

// IsMarked reports whether the chip has more to do at an instruction than execute it.
func (in *Decoded) IsMarked() bool { return in.alone || in.closesSpin || in.startsCountdown }

// An OpSet is indexed by [isa.Op].
type OpSet [256]bool

type following struct {
	follower Follower
	followed ir.State
	// The ops that the follower leaves to the chip, when that is not traced and when it is.
	leftOps, leftTracedOps OpSet
}

// Follow gives a chip its one follower, before the first Run.
func (c *Chip) Follow(f Follower) {
	c.Observe(f)
	c.follower = f
	c.followed.Data = (*ir.Data)(&c.data)
	for pc := range c.program.instructions {
		_, c.program.instructions[pc].startsCountdown = c.countdownAt(uint16(pc))
	}
	c.leftOps[isa.BST] = c.video != nil // it may start a run of pixels
	c.leftTracedOps = c.leftOps
	for _, op := range []isa.Op{isa.CP, isa.CPI, isa.SUB, isa.SUBI, isa.SBIW, isa.BRBS, isa.BRBC, isa.CPSE, isa.SBRC, isa.SBRS} {
		c.leftTracedOps[op] = true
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

// takeUnfollowedShortcut takes one that reaches no RAM, and no register that the follower cares about.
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
	default:
		return false
	}
	return c.follower.Ignores(registers) && found.take(c, c.burstCycles())
}

// runFollower is runPlain for a chip with a follower.
func (c *Chip) runFollower(budgetCycles uint64) (usedCycles uint64) {
	if c.spin != notSpinning || !c.inSRAM(c.sp) {
		return 0
	}
	budgetCycles = min(budgetCycles, maxBurstCycles)
	s := &c.followed
	s.BudgetCycles = int64(budgetCycles)
	s.PC = c.pc
	s.SP = c.sp
	s.LastLoad = c.lastLoad
	s.Status = c.sreg
	s.StackFloor = max(c.lowestSP, c.ramStart)
	s.StackCeiling = min(c.returnGuard(), c.ramEnd)
	s.Forbidden = withBits(0, isa.FlagI, c.pending != 0 || c.pendingStale)
	leave := &c.leftOps
	if c.traces() {
		leave = &c.leftTracedOps
	}

	c.follower.Run(s, c.program.instructions, leave)

	c.pc = s.PC
	c.sp = s.SP
	c.lastLoad = s.LastLoad
	c.sreg = s.Status
	return budgetCycles - uint64(s.BudgetCycles)
}
