package trace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A Profiler is an [cpu.Observer] that counts true cycles by call stack.
type Profiler struct {
	cpu       *cpu.CPU
	stack     *CallStack
	ownsStack bool
	sites     []callSite
	siteIDs   map[callSite]siteID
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
	waiting uint8 // 0 or 1
}

// NewProfiler starts profiling a CPU. Without a stack that already follows it, the
// profiler keeps its own, which knows only of the calls made since the last Resume.
func NewProfiler(c *cpu.CPU, stack *CallStack) *Profiler {
	p := &Profiler{cpu: c, stack: stack, sites: []callSite{rootSite: {}}, siteIDs: map[callSite]siteID{}, recent: map[place]uint64{}, cycles: map[place]uint64{}}
	if stack == nil {
		p.stack = NewCallStack(c)
		p.ownsStack = true
		c.Observe(p.stack)
	}
	p.Resume()
	c.Observe(p)
	return p
}

// Resume must be called after the chip has been restored from a snapshot.
func (p *Profiler) Resume() {
	if p.ownsStack {
		p.stack.Reset()
	}
	p.stackIsStale = true
	p.moveTo(p.cpu.PC)
	p.trueCycles = p.cpu.TrueCycles()
	p.workCycles = p.cpu.MainCounters().Work
}

// Instruction implements [cpu.Observer].
func (p *Profiler) Instruction(_ uint32, in *isa.Instruction) {
	c := p.cpu
	p.book()
	p.moveTo(c.PC)
	p.stackIsStale = c.Program.CallsAt(c.PC) || in.Op.Returns() || in.Op == isa.IJMP // as in longjmp
}

// Interrupt implements [cpu.Observer]. The cycles of entry go to the handler.
func (p *Profiler) Interrupt(vector int) {
	c := p.cpu
	p.bookUntil(c.ChargedAt)
	p.current = place{pc: c.PC, vector: uint8(vector)}
	p.stackIsStale = true
}

// Reset implements [cpu.Observer].
func (p *Profiler) Reset() {
	if isPowerOn := p.cpu.TrueCycles() == 0; !isPowerOn {
		p.book()
	}
	p.Resume()
}

func (p *Profiler) moveTo(pc uint16) {
	c := p.cpu
	p.current.pc = pc
	p.current.vector = 0
	if c.Depth > 0 {
		p.current.vector = c.Handlers()[c.Depth-1].Vector
	}
	if !p.stackIsStale {
		return
	}
	p.current.site = rootSite
	for _, call := range p.stack.Calls() {
		if call.Vector != 0 {
			p.current.site = rootSite
		} else {
			p.current.site = p.idOf(callSite{p.current.site, uint16(call.Site / 2)})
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
		if onlyWaited && at.vector == 0 {
			at.waiting = 1
		}
		p.cycles[at] += cycles
	}
	clear(p.recent)
}

func (p *Profiler) book() { p.bookUntil(p.cpu.TrueCycles()) }

// bookUntil lets the chip's own counter of work say what was waiting, so that the two agree.
func (p *Profiler) bookUntil(trueCycles uint64) {
	workCycles := p.cpu.MainCounters().Work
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
		waiting.waiting = 1
		p.recent[waiting] += spent - working
	}
	p.trueCycles = trueCycles
	p.workCycles = workCycles
}

// Samples returns what was counted since it was last called, in a repeatable order.
func (p *Profiler) Samples() []Sample {
	p.Settle(false)
	places := slices.SortedFunc(maps.Keys(p.cycles), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.site, b.site), cmp.Compare(a.pc, b.pc), cmp.Compare(a.vector, b.vector), cmp.Compare(a.waiting, b.waiting))
	})
	samples := make([]Sample, len(places))
	for i, at := range places {
		stack := []uint32{isa.ByteAddress(at.pc)}
		for id := at.site; id != rootSite; id = p.sites[id].caller {
			stack = append(stack, isa.ByteAddress(p.sites[id].pc))
		}
		samples[i] = Sample{stack, int(at.vector), at.waiting != 0, p.cycles[at]}
	}
	clear(p.cycles)
	return samples
}
