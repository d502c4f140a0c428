package clock

import (
	"bytes"

	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

// A pollIteration is the chip as it was after one of a run of timed reads. If it comes to be
// so again, the program is going round a loop, and the iterations before the next change can be skipped.
type pollIteration struct {
	reads int // since anything else took time
	// runs says that the loop cannot be skipped, and is left to blocks. Only a read that no block
	// can do may undo that, or what is skipped would depend on what has been translated.
	runs             bool
	needsInterpreter bool // for one of its reads

	stableUntil uint64 // the cycle before which all that was read is sure to read the same
	cycle       uint64
	registers   cpu.Registers
	lastLoad    uint16
	accounts    cpu.Accounts
	steady      steadyState
	ram         []byte
}

// minPollReads spares the few reads of a program that is not polling the cost of a copy.
const minPollReads = 4

// maxPollReads is when the search for a repeat ends, in a loop that blocks can run.
const maxPollReads = 16

// isEventNear reports whether too little time is left for it to pay to look for a repeat.
func (s *Steady) isEventNear() bool { return s.cyclesToEvent() < 1024 }

// leavesReadsToBlocks keeps them from a spin loop that is better skipped.
func (s *Steady) leavesReadsToBlocks() bool { return s.cpu.Spin != cpu.Spinning || s.isEventNear() }

// interruptPolling leaves a loop to blocks if the next event is near too, as while a game plays sampled sound.
func (s *Steady) interruptPolling() {
	p := &s.fast.poll
	runs := p.runs && s.isEventNear()
	p.forget()
	p.runs = runs
}

func (p *pollIteration) forget() {
	p.reads = 0
	p.runs = false
	p.needsInterpreter = false
}

// skipPolling is called after each timed read.
func (s *Steady) skipPolling() {
	c, p := s.cpu, &s.fast.poll
	if s.jit.Off.Has(opt.PollLoops) || c.Depth > 0 || s.turn.open {
		return
	}
	if s.register != 0 && c.IO[s.register].Forecast == nil || !s.leavesReadsToBlocks() || s.jit.Off.Has(opt.TimedReads) {
		if p.runs {
			p.forget()
		}
		p.needsInterpreter = true
	}
	if p.runs {
		return
	}
	p.reads++
	p.stableUntil = min(p.stableUntil, c.StableUntil)
	switch {
	case p.reads < minPollReads:
	case p.reads > minPollReads && p.stableUntil <= c.Now:
		runs := !p.needsInterpreter
		p.forget()
		p.runs = runs
	case p.reads > minPollReads && s.iterationRepeats():
		s.skipIterations()
		p.forget()
	case !p.needsInterpreter && (p.reads == maxPollReads || s.isEventNear()):
		p.runs = true
	case p.reads&(p.reads-1) == 0: // ever further apart, to find an iteration of any length
		s.startIteration()
	}
}

func (s *Steady) startIteration() {
	c, p := s.cpu, &s.fast.poll
	c.Normalize()
	p.stableUntil = c.NextDue()
	p.cycle = c.Now
	p.registers = c.Registers
	p.lastLoad = c.LastLoad
	p.accounts = c.Accounts
	p.steady = s.steadyState
	p.ram = append(p.ram[:0], c.RAM()...)
}

func (s *Steady) iterationRepeats() bool {
	c, p := s.cpu, &s.fast.poll
	return c.Registers == p.registers && c.LastLoad == p.lastLoad && c.Activity == p.accounts.Activity &&
		bytes.Equal(c.RAM(), p.ram) && s.steadyState == p.steady
}

// skipIterations repeats the time and the accounts of the iteration just ended.
func (s *Steady) skipIterations() {
	c, p := s.cpu, &s.fast.poll
	end := min(p.stableUntil, c.Until)
	if end <= c.Now {
		return
	}
	cycles := c.Now - p.cycle
	iterations := (end - 1 - c.Now) / cycles
	c.RepeatAccounts(&p.accounts, iterations)
	c.Now += iterations * cycles
	s.now = c.Now
}
