package avr

import "bytes"

// A pollLap is the chip as it was after one of a run of timed reads. If it comes
// to be so again, the program is going round a loop, and the laps before the
// next change can be skipped. It only serves to skip, so no snapshot holds it.
type pollLap struct {
	reads int // since anything else took time
	// unchangedUntil is the cycle before which all that was read is sure to read the same.
	unchangedUntil uint64

	core   core
	ledger ledger
	steady steadyState
	ram    []byte
}

// minPollReads spares the few reads of a program that is not polling the cost of a copy.
const minPollReads = 4

func (p *pollLap) forget() { p.reads = 0 }

// skipPolling is called after each timed read.
func (s *steadyClock) skipPolling() {
	c := s.chip
	p := &s.poll
	if c.onReferencePath() || c.depth > 0 || s.turn.open {
		return
	}
	p.reads++
	p.unchangedUntil = min(p.unchangedUntil, c.lap.unchangedUntil)
	switch {
	case p.reads < minPollReads:
	case p.reads > minPollReads && p.unchangedUntil <= c.cycle:
		p.forget()
	case p.reads > minPollReads && s.lapRepeats():
		s.skipLaps()
		p.forget()
	case p.reads&(p.reads-1) == 0: // ever further apart, to find a lap of any length
		s.startLap()
	}
}

func (s *steadyClock) startLap() {
	c := s.chip
	p := &s.poll
	c.charge()
	p.unchangedUntil = c.nextDue
	p.core = c.core
	p.ledger = c.ledger
	p.steady = *s.steadyState
	p.ram = append(p.ram[:0], c.RAM()...)
}

func (s *steadyClock) lapRepeats() bool {
	c := s.chip
	p := &s.poll
	then := p.core
	then.cycle = c.cycle
	return then == c.core && c.activity == p.ledger.activity && bytes.Equal(c.RAM(), p.ram) && *s.steadyState == p.steady
}

// skipLaps repeats the time and the accounts of the lap just ended.
func (s *steadyClock) skipLaps() {
	c := s.chip
	p := &s.poll
	end := min(p.unchangedUntil, c.until)
	if end <= c.cycle {
		return
	}
	lapCycles := c.cycle - p.core.cycle
	laps := (end - 1 - c.cycle) / lapCycles
	c.repeatAccounts(&p.ledger, laps)
	c.cycle += laps * lapCycles
	s.now = c.cycle
}
