package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// laps is what the chip has learnt about the loops in which the program waits. It
// only serves to skip, so it is no part of the chip's state.
type laps struct {
	clock           clockLap
	nextClockWaitAt uint64
	pure            pureLap
}

// forgetLaps keeps what a run skips, and so a fuzzer's feedback, from depending on earlier runs.
func (c *Chip) forgetLaps() {
	c.laps.nextClockWaitAt = 0
	c.laps.pure.forget(c.cycle + settleCycles)
}

// A pureLap is a recording of a loop that reads a few variables, stores nothing and
// comes round to the very same state. TVout's delay is one: it works out the time
// from the number of frames, in floating point. Its lap is longer than a line, so
// interrupts land all over it, and the recording gives the state at any of its cycles.
type pureLap struct {
	states  []cpuState // before each instruction, and when whole, the first again
	pushes  []storedByte
	inputs  []storedByte
	atCycle []uint16 // for each cycle of the lap, the first state that is not before it

	whole               bool
	current             int // the state in which the CPU was left
	lowestSP, highestSP uint16
	activity            activity
	retryAt             uint64
}

// A cpuState is the CPU at one point of a lap.
type cpuState struct {
	visible
	cycles, pushes uint16 // since the start of the lap
}

// visible is all that the instructions of a lap can see, besides its inputs.
type visible struct {
	registers [32]byte
	stack     [pureStackBytes]byte
	pc, sp    uint16
	status    byte
}

type storedByte struct {
	address uint16
	value   byte
}

const (
	maxPureLapCycles = 2048
	maxUnseenSteps   = 8
	maxPureInputs    = 16
	pureStackBytes   = 16

	// minRecordingCycles keeps a recording from starting between the lines of a picture, where it would crawl.
	minRecordingCycles = 128
	// settleCycles is long enough for a lap to lose all trace of its old inputs.
	settleCycles = maxPureLapCycles
	// After a recording fails, the next waits this long, and more for each cycle that was wasted.
	pureRetryCycles   = 8000
	pureRetryPerCycle = 16
)

func (l *pureLap) forget(retryAt uint64) {
	*l = pureLap{states: l.states[:0], pushes: l.pushes[:0], inputs: l.inputs[:0], atCycle: l.atCycle[:0], retryAt: retryAt}
}

func (c *Chip) see(v *visible) {
	v.registers = [32]byte(c.data[:])
	v.stack = [pureStackBytes]byte(c.data[c.sp+1:])
	v.pc = c.pc
	v.sp = c.sp
	v.status = c.sreg
}

// run records or replays the main program's loop, and reports whether it got to the horizon.
func (l *pureLap) run(c *Chip) bool {
	switch {
	case !c.inSRAM(c.sp):
		return false
	case len(l.states) == 0 && c.burstCycles() < minRecordingCycles:
		return false
	case len(l.states) == 0:
		l.activity = c.activity
		l.lowestSP = c.sp
		l.highestSP = c.sp
		l.note(c)
	case !l.resumes(c):
		l.forget(c.cycle + settleCycles)
		return false
	}
	for !l.whole && c.cycle < c.horizon() {
		if !l.record(c) {
			l.forget(c.cycle + pureRetryCycles + pureRetryPerCycle*uint64(len(l.atCycle)))
			break
		}
	}
	if l.whole && c.cycle < c.horizon() {
		l.replay(c)
	}
	return c.cycle >= c.horizon()
}

// resumes reports whether the handlers since the last run left all that the lap can see as it was.
func (l *pureLap) resumes(c *Chip) bool {
	var now visible
	c.see(&now)
	if c.activity != l.activity || l.lowestSP < c.lowestSP {
		return false
	}
	for _, input := range l.inputs {
		if c.data[input.address] != input.value {
			return false
		}
	}
	// Between two handlers, the reference path may have executed an instruction.
	for i := l.current; i < min(l.current+maxUnseenSteps+1, len(l.states)); i++ {
		if l.states[i].visible == now {
			l.current = i
			return true
		}
	}
	return false
}

func (l *pureLap) note(c *Chip) {
	l.current = len(l.states)
	l.states = slices.Grow(l.states, 1)[:l.current+1]
	state := &l.states[l.current]
	state.cycles = uint16(len(l.atCycle))
	state.pushes = uint16(len(l.pushes))
	c.see(&state.visible)
}

// record executes one more instruction of the lap, and reports whether it may still be a pure one.
func (l *pureLap) record(c *Chip) bool {
	in := c.program.at(c.pc)
	if len(l.atCycle) >= maxPureLapCycles || !l.admits(c, in) {
		return false
	}
	start := c.cycle
	sp := c.sp
	c.lap.unchangedUntil = 0 // so that closeLap skips nothing
	c.stepAlone()
	if c.activity != l.activity || !c.inSRAM(c.sp) || !c.program.contains(c.pc) || c.pc == 0 {
		return false
	}
	for ; sp > c.sp; sp-- {
		l.pushes = append(l.pushes, storedByte{sp, c.data[sp]})
	}
	l.lowestSP = min(l.lowestSP, c.sp)
	l.highestSP = max(l.highestSP, c.sp)
	l.atCycle = append(l.atCycle, uint16(l.current))
	for range c.cycle - start - 1 {
		l.atCycle = append(l.atCycle, uint16(l.current+1))
	}
	l.note(c)
	if last := &l.states[l.current]; last.pc == l.states[0].pc && last.visible == l.states[0].visible {
		l.whole = true
		l.current = 0
		return l.highestSP <= l.lowestSP+pureStackBytes
	}
	return true
}

// admits reports whether an instruction can be part of the lap, and notes what it reads.
func (l *pureLap) admits(c *Chip, in *instruction) bool {
	switch op := in.Op; {
	case in.alone, op == isa.BSET && in.R == isa.FlagI:
		return false
	case op == isa.LDS:
		if in.K < c.ramStart || in.K >= c.lowestSP {
			return false
		}
		if input := (storedByte{in.K, c.data[in.K]}); !slices.Contains(l.inputs, input) {
			l.inputs = append(l.inputs, input)
		}
		return len(l.inputs) <= maxPureInputs
	case op.Computes(), op.Jumps(), op.Calls(), op.Branches():
		return true
	default:
		return op == isa.RET || op == isa.PUSH || op == isa.POP || op == isa.CPSE || op == isa.SBRC || op == isa.SBRS
	}
}

// replay puts the CPU where it would be at the horizon.
func (l *pureLap) replay(c *Chip) {
	from := &l.states[l.current]
	lapCycles := uint64(len(l.atCycle))
	end := uint64(from.cycles) + c.burstCycles()
	wholeLaps := end / lapCycles
	l.current = int(l.atCycle[end%lapCycles])
	to := &l.states[l.current]

	next := int(from.pushes)
	for range min(wholeLaps, 2) {
		c.repeatPushes(l.pushes[next:])
		next = 0
	}
	c.repeatPushes(l.pushes[next:to.pushes])

	c.cycle += wholeLaps*lapCycles + uint64(to.cycles) - uint64(from.cycles)
	*(*[32]byte)(c.data[:]) = to.registers
	c.pc = to.pc
	c.sp = to.sp
	c.sreg = to.status
	c.lap.unchangedUntil = 0
}

func (c *Chip) repeatPushes(pushes []storedByte) {
	for _, push := range pushes {
		c.data[push.address] = push.value
	}
}
