package avr

// minDelayCycles, half a millisecond, is where a counted delay starts to take
// time. A shorter one is work like any other, unless it is part of a tone.
const minDelayCycles = 8000

// toneEdges on a speaker's pins show a tone being made, and not one being stopped.
const toneEdges = 3

// delay is called at the head of a countdown. It lets time pass if the loop is one
// that takes any, and reports whether it did. The last lap is left to be executed.
func (s *steadyClock) delay() bool {
	c := s.chip
	loop, _ := c.countdownAt(c.pc)
	spareCycles := c.spareLaps(loop) * loop.lapCycles
	if spareCycles >= minDelayCycles || s.speakerEdges == toneEdges && c.depth == 0 {
		s.delayAt = c.pc
	}
	switch {
	case s.delayAt != c.pc:
		// A spin ends with the first instruction, and must not be charged for the laps.
		if !c.onReferencePath() && c.spin == notSpinning {
			s.computed(c.skipLaps(loop, max(s.unwatchedCycles(), 1)-1))
		}
		return false
	case spareCycles == 0:
		s.delayAt = 0
		s.speakerEdges = min(s.speakerEdges, toneEdges-1) // the next delay needs an edge of its own
		return false
	}
	// As on the chip, an interrupt comes at the end of the lap in which it is requested.
	cycles := c.skipLaps(loop, min(s.undisturbedCycles(), spareCycles)+loop.lapCycles-1)
	s.noteWait()
	s.poll.forget()
	s.search = repeatSearch{}
	s.spend(cycles)
	c.cycle += cycles
	c.setTime(s.now)
	return true
}

func (s *steadyClock) undisturbedCycles() uint64 {
	if s.turn.open {
		return max(turnCycles-min(s.turn.spentCycles, turnCycles), 1)
	}
	return s.chip.horizon() - s.now
}
