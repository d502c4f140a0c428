package avr

import (
	"encoding/binary"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A clockWait is a read of an 8-bit timer's count that may be part of a loop like
// Arduino's delay, which works out the time and compares it with a deadline. Each
// lap reads a new count, so no two are alike. But if the compared number only grows
// in step with the count, it is plain how long the laps will keep going the same way.
type clockWait struct {
	timer  *counter
	proofs map[string]*lapProof // by path; nil for a path that cannot be skipped
}

const (
	maxClockLapSteps = 128
	maxClockProofs   = 16
	// clockRetryCycles spares a program that reads the clock for another reason.
	clockRetryCycles = 8192
	// clockStackBytes is how much of the stack a lap may return through.
	clockStackBytes = 8
)

// A clockLap is one lap as it was executed.
type clockLap struct {
	path     []byte // the address of each instruction, low byte first
	operands [maxClockLapSteps][2]byte
}

// A clockState is what must come round again for a lap to stand for the next.
type clockState struct {
	registers [32]byte
	stack     [clockStackBytes]byte
	pc, sp    uint16
	status    byte
	activity  activity
}

func (c *Chip) clockState() clockState {
	return clockState{[32]byte(c.data[:]), [clockStackBytes]byte(c.data[c.sp+1:]), c.pc, c.sp, c.sreg, c.activity}
}

func findClockWait(r cursor) shortcut {
	read := r.peek()
	for i, spec := range r.chip.model.Timers {
		if (read.Op == isa.IN || read.Op == isa.LDS) && read.K == uint16(spec.Count) && !spec.Wide && !r.options.Spinning {
			return &clockWait{timer: r.chip.timers[i], proofs: map[string]*lapProof{}}
		}
	}
	return nil
}

// take executes a lap, and skips those that must go the same way but one. That one
// brings up to date all that depends on the count.
func (w *clockWait) take(c *Chip, budgetCycles uint64) bool {
	const enoughCycles = 8 * maxClockLapSteps
	if c.cycle < c.nextClockWaitAt || c.depth > 0 || c.isAnyPending() || !c.inSRAM(c.sp) {
		return false
	}
	if budgetCycles < enoughCycles {
		c.postponeClockWaits(c.cycle + budgetCycles)
		return false
	}
	c.postponeClockWaits(c.cycle + clockRetryCycles)
	start := c.cycle
	readAt := start + uint64(c.program.at(c.pc).Cycles) - 1
	before := c.clockState()
	c.stepAlone()
	c.lap.unchangedUntil = w.timer.nextLandmarkAt()
	if !w.timer.ticking || w.timer.down || !c.finishClockLap(before, &c.clockLap) {
		return true
	}
	lapCycles := c.cycle - start
	proof := w.proofOf(c, &c.clockLap)
	if proof == nil {
		return true
	}
	if !proof.repeats(before, c.clockState()) {
		c.postponeClockWaits(c.cycle + 4*lapCycles)
		return true
	}
	changesAt := w.timer.cycleOf(w.timer.ticksAt(readAt) + proof.spareTicks(&c.clockLap) + 1)
	end := min(changesAt, c.lap.unchangedUntil, c.horizon())
	if end > c.cycle+2*lapCycles {
		c.cycle += ((end-c.cycle-1)/lapCycles - 1) * lapCycles
	}
	c.postponeClockWaits(end + 2*lapCycles)
	return true
}

// finishClockLap executes the rest of a lap, whose read is done. It gives up before
// any instruction that could leave a trace in memory or a peripheral.
func (c *Chip) finishClockLap(before clockState, lap *clockLap) bool {
	lap.path = append(lap.path[:0], byte(before.pc), byte(before.pc>>8))
	for step := 1; c.pc != before.pc; step++ {
		in := c.program.at(c.pc)
		if step == maxClockLapSteps || c.cycle >= c.horizon() || c.sp > before.sp+clockStackBytes || !c.suitsClockLap(in) {
			return false
		}
		lap.path = append(lap.path, byte(c.pc), byte(c.pc>>8))
		lap.operands[step] = [2]byte{c.data[in.D], c.data[in.R]}
		c.stepAlone()
	}
	return true
}

func (c *Chip) suitsClockLap(in *instruction) bool {
	switch op := in.Op; {
	case in.alone || in.closesSpin:
		return false
	case op == isa.LDS || op == isa.IN || op == isa.SBIS || op == isa.SBIC:
		return in.K >= ioStart && in.K < c.lowestSP && in.K != isa.SPL && in.K != isa.SPH
	case op == isa.OUT:
		return in.K == isa.SREG
	case op == isa.BSET || op == isa.BST:
		return false
	default:
		return op.Computes() || op.Jumps() || op.Calls() || op.Branches() || op.Skips() || op == isa.RET
	}
}

func (w *clockWait) proofOf(c *Chip, lap *clockLap) *lapProof {
	if proof, known := w.proofs[string(lap.path)]; known {
		return proof
	}
	if len(w.proofs) == maxClockProofs {
		clear(w.proofs)
	}
	path := make([]isa.Instruction, len(lap.path)/2)
	for i := range path {
		path[i] = c.program.Instruction(binary.LittleEndian.Uint16(lap.path[2*i:]))
	}
	proof := proveLap(path)
	w.proofs[string(lap.path)] = proof
	return proof
}
