package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// giveHeadStart lets the timers run ahead of the program, once, so that what it
// takes from them as a seed can be varied.
func (s *steadyClock) giveHeadStart(pass func(cycles uint64)) {
	const wellWithinWatchdogCycles = 16_000
	s.started = true
	if s.HeadStart == nil {
		return
	}
	cycles := s.HeadStart()
	if s.chip.dog.running() {
		cycles %= wellWithinWatchdogCycles
	}
	pass(cycles)
}

// timersInterrupt reports whether handlers may be counting time for the main program.
func (s *steadyClock) timersInterrupt() bool {
	c := s.chip
	for _, t := range c.timers {
		if c.isBooked(t.event) && c.sreg&isa.FlagI != 0 && c.depth == 0 {
			return true
		}
	}
	return false
}
