package golden

import "github.com/vblank/vblank/core"

// uptime follows the time since power-on, to recognise a variable that a game
// sets from millis or micros. Every recompile may move such a reading a little.
type uptime struct{ cycles, frameCycles int64 }

func (u *uptime) advance(in core.Input, frame *core.Frame) {
	if in.PowerCycle {
		u.cycles = 0
	}
	u.frameCycles = int64(frame.DurationCycles)
	u.cycles += u.frameCycles
}

// explains reports whether two values of a variable are both the time now, within a frame of each other.
func (u *uptime) explains(v core.StateVariable, was, is int64) bool {
	// Sooner than this, or in fewer bits, too many other values would pass for the time.
	const minCycles, minBits = core.ClockHz / 10, 16
	if u.cycles < minCycles || v.Bits < minBits || isFloat(v) {
		return false
	}
	distance := func(a, b int64) int64 {
		wrapped := (a - b) << (64 - v.Bits) >> (64 - v.Bits)
		return max(wrapped, -wrapped)
	}
	// A game's clock loses time while interrupts are off.
	slackCycles := 2*u.frameCycles + u.cycles/200
	isTimeIn := func(unitCycles int64) bool {
		return distance(was, u.cycles/unitCycles) <= slackCycles/unitCycles && distance(was, is) <= u.frameCycles/unitCycles
	}
	return isTimeIn(core.ClockHz/1000) || v.Bits >= 32 && isTimeIn(core.ClockHz/1_000_000)
}
