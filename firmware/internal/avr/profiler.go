package avr

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A Profiler is an [Observer] that counts true cycles by call stack.
type Profiler struct {
	// Stack may be set to one that traps keep up to date. Otherwise the profiler
	// keeps its own, which knows only of the calls made since it was set.
	Stack *CallStack

	chip       *Chip
	feedsStack bool
	sites      []callSite
	siteIDs    map[callSite]siteID
	// recent has the cycles since the last Settle, and cycles those before it.
	recent, cycles map[place]uint64

	current      place // where the cycles since the last booking were spent
	stackIsStale bool
	// The chip's counts at the last booking.
	trueCycles, workCycles uint64
}

// A Sample is the cycles spent at one instruction under one call stack.
type Sample struct {
	// Stack is the instruction's address, and then each call site outwards. A
	// handler's stack ends in the handler.
	Stack   []uint32
	Vector  int  // zero in the main program
	Waiting bool // asleep, in a spin loop or in a wait function
	Cycles  uint64
}

// A callSite is a node in the tree of call stacks.
type callSite struct {
	caller siteID
	pc     uint16
}

type siteID int32

// rootSite stands for the main program, or a handler, outside any call.
const rootSite siteID = 0

type place struct {
	site    siteID
	pc      uint16
	vector  uint8
	waiting bool
}

// NewProfiler returns a profiler that has counted nothing.
func NewProfiler() *Profiler {
	return &Profiler{sites: []callSite{rootSite: {}}, siteIDs: map[callSite]siteID{}, recent: map[place]uint64{}, cycles: map[place]uint64{}}
}

// SetProfiler starts profiling. That slows the chip to the reference path and changes nothing that it does.
func (c *Chip) SetProfiler(p *Profiler) {
	p.chip = c
	if p.Stack == nil {
		p.Stack = NewCallStack(c)
		p.feedsStack = true
	}
	p.Resume()
	c.Observe(p)
}

// Resume must be called after the chip has been restored from a snapshot.
func (p *Profiler) Resume() {
	if p.feedsStack {
		p.Stack.Clear()
	}
	p.stackIsStale = true
	p.moveTo(p.chip.pc)
	p.trueCycles = p.chip.TrueCycles()
	p.workCycles = p.chip.MainCounters().Work
}

// Instruction implements [Observer].
func (p *Profiler) Instruction(_ uint32, in *isa.Instruction) {
	c := p.chip
	p.book()
	p.moveTo(c.pc)
	callsOrReturns := c.program.callsAt(c.pc) || returns(in.Op)
	if callsOrReturns && p.feedsStack {
		p.Stack.callOrReturn()
	}
	p.stackIsStale = callsOrReturns || in.Op == isa.IJMP // as in longjmp
}

// Interrupt implements [Observer]. The cycles of entry go to the handler.
func (p *Profiler) Interrupt(vector int) {
	c := p.chip
	p.bookUntil(c.chargedAt)
	if p.feedsStack {
		p.Stack.interrupt(uint8(vector))
	}
	p.current = place{pc: c.pc, vector: uint8(vector)}
	p.stackIsStale = true
}

// Reset implements [Observer].
func (p *Profiler) Reset() {
	if isPowerOn := p.chip.TrueCycles() == 0; !isPowerOn {
		p.book()
	}
	p.Resume()
}

func (p *Profiler) moveTo(pc uint16) {
	c := p.chip
	p.current.pc = pc
	p.current.vector = 0
	if c.depth > 0 {
		p.current.vector = c.handlers[c.depth-1].vector
	}
	if !p.stackIsStale {
		return
	}
	p.current.site = rootSite
	for _, call := range p.Stack.Calls() {
		if call.Vector != 0 {
			p.current.site = rootSite
		} else {
			p.current.site = p.idOf(callSite{p.current.site, call.pc})
		}
	}
}

func (p *Profiler) idOf(site callSite) siteID {
	id, known := p.siteIDs[site]
	if !known {
		id = siteID(len(p.sites))
		p.sites = append(p.sites, site)
		p.siteIDs[site] = id
	}
	return id
}

// Settle counts all cycles so far, as must be done before a power cycle or a restore.
// The caller may know better than the chip that the main program has only waited since the last call.
func (p *Profiler) Settle(onlyWaited bool) {
	p.book()
	for at, cycles := range p.recent {
		at.waiting = at.waiting || onlyWaited && at.vector == 0
		p.cycles[at] += cycles
	}
	clear(p.recent)
}

func (p *Profiler) book() { p.bookUntil(p.chip.TrueCycles()) }

// bookUntil lets the chip's own counter of work say what was waiting, so that the two agree.
func (p *Profiler) bookUntil(trueCycles uint64) {
	workCycles := p.chip.MainCounters().Work
	spent := trueCycles - p.trueCycles
	working := spent
	if p.current.vector == 0 {
		working = workCycles - p.workCycles
	}
	if working > 0 {
		p.recent[p.current] += working
	}
	if spent > working {
		waiting := p.current
		waiting.waiting = true
		p.recent[waiting] += spent - working
	}
	p.trueCycles = trueCycles
	p.workCycles = workCycles
}

// Samples returns what was counted since it was last called, in a repeatable order.
func (p *Profiler) Samples() []Sample {
	p.Settle(false)
	places := slices.SortedFunc(maps.Keys(p.cycles), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.site, b.site), cmp.Compare(a.pc, b.pc), cmp.Compare(a.vector, b.vector), oneIf(a.waiting)-oneIf(b.waiting))
	})
	samples := make([]Sample, len(places))
	for i, at := range places {
		stack := []uint32{byteAddress(at.pc)}
		for id := at.site; id != rootSite; id = p.sites[id].caller {
			stack = append(stack, byteAddress(p.sites[id].pc))
		}
		samples[i] = Sample{stack, int(at.vector), at.waiting, p.cycles[at]}
	}
	clear(p.cycles)
	return samples
}
