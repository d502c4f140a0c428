package avr

import (
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A program may wait in a way that takes no time on the steady clock: for a byte
// that no handler has stored yet, for one that it reads through a pointer, or for
// ever. Such a wait comes round to a state that it was in before, and from then
// on is as good as sleep. For all else there is a last resort.

const (
	// stallCycles of computing, about a second's worth, bring on the last resort.
	stallCycles = 1 << 24
	// cyclesPaidByOne is how much computing each cycle of time makes up for. It
	// bounds the emulator's work on a frame, whatever the program does.
	cyclesPaidByOne = 128
	// pushCycles is how far the last resort moves time at once.
	pushCycles = 1 << 14
)

// Looking for a repeated state keeps to the reference path. So outside spin
// loops, it is done only for a window in each period of computing.
const (
	searchPeriodCycles = 1 << 22
	searchStartCycles  = searchPeriodCycles / 2
	searchCycles       = 1 << 15
	// A spin loop that goes so long without an access has none.
	maxSpinLapCycles = 256
	minSearchSteps   = 16
)

// A repeatSearch compares the state with that at an earlier step.
type repeatSearch struct {
	hash          uint64
	steps         uint32 // since anything but computing happened
	pc            uint16
	interruptible bool
}

// unwatchedCycles returns how long the program may compute before it must be watched step by step.
func (s *steadyClock) unwatchedCycles() uint64 {
	sinceWindow := (s.unpaidCycles - searchStartCycles) % searchPeriodCycles
	if sinceWindow < searchCycles {
		return 0
	}
	cycles := min(searchPeriodCycles-sinceWindow, stallCycles-min(s.unpaidCycles, stallCycles))
	if s.chip.spin == spinning {
		return min(cycles, maxSpinLapCycles-s.spunCycles)
	}
	return cycles
}

// searchForRepeat is called after each watched instruction that only computed.
func (s *steadyClock) searchForRepeat() {
	c := s.chip
	search := &s.search
	search.steps++
	if search.steps < minSearchSteps {
		return
	}
	interruptible := c.sreg&isa.FlagI != 0
	// The marks lie ever further apart, to find a lap of any length. One moves on to
	// where a handler can break in, if the lap has such a place.
	marks := search.steps&(search.steps-1) == 0 || interruptible && !search.interruptible
	switch {
	case search.steps > minSearchSteps && search.pc == c.pc && search.hash == c.hashOfComputing():
		s.block()
	case marks:
		search.pc = c.pc
		search.hash = c.hashOfComputing()
		search.interruptible = interruptible
	}
}

func (s *steadyClock) block() {
	s.blocked = true
	s.comeToRest()
	// The next search is to start as soon as a handler has run.
	s.unpaidCycles = min(s.unpaidCycles, searchStartCycles)
}

// hashOfComputing covers all that decides how computing goes on.
func (c *Chip) hashOfComputing() uint64 {
	cpu := xxh3.HashSeed(c.data[:ioStart], uint64(c.sp)<<8|uint64(c.sreg))
	return cpu ^ xxh3.Hash(c.RAM()[c.ramStart:])
}

// breakStall is the last resort: time keeps pace with computing until the program waits again.
func (s *steadyClock) breakStall() {
	s.pause(pushCycles)
	s.unpaidCycles -= pushCycles
	if s.OnStall != nil {
		s.OnStall()
	}
}
