package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A shared byte is one that a handler has stored to by its address, as Arduino's
// does to the count behind millis. The main program polls it if it keeps loading
// it, and only then do the loads take time: how often a variable that is not
// volatile is loaded differs from build to build.

const (
	maxSharedBytes = 96 // any more are waited for as if through a pointer
	freeReads      = 16
)

type sharedBytes struct {
	addresses [maxSharedBytes]uint16
	reads     [maxSharedBytes]uint8 // since the last store or sleep, up to freeReads
	count     uint8
}

// find returns the index of an address, or -1.
func (b *sharedBytes) find(address uint16) int {
	for i, known := range b.addresses[:b.count] {
		if known == address {
			return i
		}
	}
	return -1
}

func (b *sharedBytes) forgetReads() { clear(b.reads[:b.count]) }

// beforeAlone is told of each instruction that the fast path leaves alone.
func (s *steadyClock) beforeAlone(in *instruction) {
	switch inHandler := s.chip.depth > 0; {
	case in.Op == isa.STS && inHandler && s.chip.inSRAM(in.K):
		s.noteStore(in.K)
	case in.Op == isa.LDS && !inHandler:
		s.noteLoad(in.K)
	}
}

func (s *steadyClock) noteStore(address uint16) {
	b := &s.shared
	switch i := b.find(address); {
	case i >= 0 && b.reads[i] == freeReads: // a wait may be over
		b.forgetReads()
	case i >= 0:
		b.reads[i] = 0
	case b.count < maxSharedBytes:
		b.addresses[b.count] = address
		b.count++
		s.watchLoads(address)
	}
}

func (s *steadyClock) noteLoad(address uint16) {
	switch i := s.shared.find(address); {
	case i < 0:
	case s.shared.reads[i] < freeReads:
		s.shared.reads[i]++
		s.access = freeRead
	case s.turn.open:
		// No laps can be skipped between two lines, so they are made few.
		s.noteWait()
		s.spend(turnCycles)
		s.access = timedRead
	default:
		s.noteWait()
		s.spend(min(readCycles, s.cyclesToEvent()))
		s.chip.lap.unchangedUntil = never
		s.access = timedRead
	}
}

// The marks below only bring instructions to beforeAlone, which goes by the
// state. So they need not be undone when a snapshot is restored.

// watchLoads keeps the loads of an address off the fast path.
func (s *steadyClock) watchLoads(address uint16) {
	if s.watched[address] {
		return
	}
	s.watched[address] = true
	for i := range s.chip.program.instructions {
		if in := &s.chip.program.instructions[i]; in.Op == isa.LDS && in.K == address {
			s.leaveAlone(in)
		}
	}
}

// watchShared follows a restored snapshot, which may come from another chip.
func (s *steadyClock) watchShared() {
	for _, address := range s.shared.addresses[:s.shared.count] {
		s.watchLoads(address)
	}
}

// followHandler makes sure that the running handler, if there is one, cannot
// store by address or return on the fast path.
func (s *steadyClock) followHandler() {
	if c := s.chip; c.depth > 0 && !c.program.at(c.pc).inHandler {
		s.markHandlerCode(c.pc)
	}
}

// markHandlerCode goes as far as the code says where it leads. An instruction
// that does not is left alone, and its target is followed when it is reached.
func (s *steadyClock) markHandlerCode(pc uint16) {
	p := s.chip.program
	in := p.at(pc)
	if !p.contains(pc) || in.inHandler {
		return
	}
	in.inHandler = true
	targets := p.successors(pc)
	if in.Op.Calls() {
		targets = append(targets, in.K)
	}
	restarts := slices.Contains(targets, 0) // which would lead to the whole program
	if in.Op == isa.STS || in.Op == isa.ICALL || len(targets) == 0 || restarts {
		s.leaveAlone(in)
	}
	for _, target := range targets {
		if !restarts {
			s.markHandlerCode(target)
		}
	}
}

func (s *steadyClock) leaveAlone(in *instruction) {
	s.marksChanged = s.marksChanged || !in.alone
	in.alone = true
}

// publishMarks must come before the fast path is used.
func (s *steadyClock) publishMarks() {
	if s.marksChanged {
		s.marksChanged = false
		s.chip.forgetTranslations()
	}
}
