package avr

// A program may wait in a way that takes no time on the steady clock: for a
// variable that it reads through a pointer, or for ever. Time must then be moved
// on for it.

const (
	// stallCycles of computing, about a second's worth, bring on the last resort.
	stallCycles = 1 << 24
	// cyclesPaidByOne is how much computing each cycle of time makes up for. It
	// bounds the emulator's work on a frame, whatever the program does.
	cyclesPaidByOne = 128
	// pushCycles is how far the last resort moves time: past a tick of any usual timer.
	pushCycles = 1 << 15
)

// A spinLap is the CPU as it last closed a spin loop.
type spinLap struct {
	registers [32]byte
	pc        uint16
	sreg      byte
	disturbed bool // since then, by a handler or an access
}

// closeSpinLap blocks the CPU until the next interrupt, as if it slept, if a
// whole lap has neither changed nor looked at anything.
func (s *steadyClock) closeSpinLap() {
	c := s.chip
	lap := spinLap{registers: [32]byte(c.data[:32]), pc: c.pc, sreg: c.sreg}
	s.blocked = c.spin == spinning && lap == s.spinLap
	s.spinLap = lap
}

func (s *steadyClock) cyclesToStall() uint64 { return stallCycles - min(s.unpaidCycles, stallCycles) }

// breakStall is the last resort. One push often ends a wait, or shows which
// bytes a handler stores, and that goes alike in every build. If it does not,
// time keeps pace with computing until the program waits again.
func (s *steadyClock) breakStall() {
	s.pause(pushCycles)
	if !s.stalled {
		s.stalled = true
		s.unpaidCycles = 0
		return
	}
	s.unpaidCycles -= pushCycles
	if s.OnStall != nil {
		s.OnStall()
	}
}
