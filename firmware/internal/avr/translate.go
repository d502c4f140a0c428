package avr

import (
	"cmp"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A translation is the program as a graph of ops. It grows as the CPU reaches
// each address, since most of an image never runs. Any address can have an op,
// so a jump or an interrupt's return may land in the middle of another.
type translation struct {
	chip     *Chip
	entries  []*op // by word address
	spinning bool  // it is for a CPU in a spin loop, and ends where that does
	traced   bool  // it gives feedback
}

// fastPath is what the fast path keeps besides the chip's state.
type fastPath struct {
	burstEnd     uint64
	current      *translation
	flash        []byte
	sealedPixels int // those that the caller may have read already
	pixelRuns    []pixelRun
	translations [2][2]translation // by spinning and traced
	spareOps     []op
}

// translation returns the one that suits the code now running.
func (c *Chip) translation(spinning bool) *translation {
	traced := c.traces()
	t := &c.translations[oneIf(spinning)][oneIf(traced)]
	if t.chip == nil {
		*t = translation{c, make([]*op, len(c.program.instructions)), spinning, traced}
	}
	return t
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// keep gives an op a home, next to those translated just before it.
func (t *translation) keep(o op) *op {
	const opsInBlock = 256
	c := t.chip
	if len(c.spareOps) == 0 {
		c.spareOps = make([]op, opsInBlock)
	}
	kept := &c.spareOps[0]
	*kept, c.spareOps = o, c.spareOps[1:]
	return kept
}

// opAt returns the op for an address inside the program.
func (t *translation) opAt(pc uint16) *op {
	if t.entries[pc] == nil {
		t.entries[pc] = t.keep(op{pc: pc})
	}
	return t.entries[pc]
}

// instructionAt returns an instruction, or an illegal one if the fast path must
// not execute it.
func (t *translation) instructionAt(pc uint16) isa.Instruction {
	p := t.chip.program
	in := p.at(pc)
	direct := in.Op.Jumps() || in.Op.Calls() || in.Op.Branches()
	reach := int(pc) + int(in.Words) + 2*oneIf(in.Op.Skips())
	leavesProgram := direct && !p.contains(in.K) || !in.Op.Jumps() && in.Op != isa.RET && in.Op != isa.RETI && reach >= len(p.instructions)
	if leavesProgram || in.alone || t.spinning && !in.idle {
		return isa.Instruction{}
	}
	return in.Instruction
}

// A cursor reads on through the program, and counts the cycles.
type cursor struct {
	*translation
	pc     uint16
	cycles uint8
}

func (r *cursor) peek() isa.Instruction { return r.instructionAt(r.pc) }

func (r *cursor) take() isa.Instruction {
	in := r.peek()
	r.pc += uint16(in.Words)
	r.cycles += in.Cycles
	return in
}

// translate fills in an op.
func (t *translation) translate(o *op) {
	r := cursor{translation: t, pc: o.pc}
	if t.spinning && !t.chip.program.at(o.pc).idle {
		*o = op{code: opEndSpin, pc: o.pc, cycles: 1, next: t.chip.translation(false).opAt(o.pc)}
		return
	}
	*o = r.ordinary()
	for _, shortcut := range []func(cursor) (op, bool){
		cursor.pixels, cursor.scan, cursor.countdown, cursor.shiftLoop, cursor.poll, cursor.comparison,
	} {
		// A shortcut goes in front, and can fall back on the op that it displaces.
		if front, found := shortcut(r); found {
			front.pc, front.other = r.pc, cmp.Or(front.other, t.keep(*o))
			*o = front
		}
	}
}

// ordinary returns the op for the instructions at the cursor.
func (r cursor) ordinary() op {
	o := op{pc: r.pc, d: [4]uint16{discard, discard, discard, discard}}
	switch in := r.peek(); {
	case in.Op.Skips():
		r.skip(&o)
	case in.Op.Calls():
		r.take()
		r.opAt(r.pc) // a return looks for it
		o.code, o.k, r.pc = opCall, r.pc, in.K
		r.link(&o)
	case in.Op == isa.NOP, in.Op.Jumps(), in.Op.Branches():
		o.code = opPass
		r.link(&o)
	case r.fuse(&o):
		r.link(&o)
		r.dropDeadFlags(&o)
	default:
		r.last(&o)
	}
	return o
}

// last translates an instruction that nothing can be joined on to.
func (r cursor) last(o *op) {
	in := r.take()
	o.code, o.cycles, o.k = opSlow, in.Cycles, in.K
	inIO := r.chip.inIO(in.K)
	switch stores := in.Op == isa.STS || in.Op == isa.OUT; {
	case in.Op == isa.RET:
		o.code = opReturn
	case in.Op == isa.RETI:
		o.code = opLeaveHandler
	case in.Op == isa.IJMP || in.Op == isa.ICALL:
		o.code, o.a, o.count = opIndirect, pairAt(isa.Z), uint8(oneIf(in.Op == isa.ICALL))
		r.opAt(r.pc)
	case in.K == isa.SREG:
	case (in.Op == isa.LDS || in.Op == isa.IN) && inIO:
		o.code, o.d[0], o.next = opRead, uint16(in.D), r.opAt(r.pc)
	case stores && (in.K == isa.SPL || in.K == isa.SPH):
		o.code, o.a[0], o.next = opWriteStack, uint16(in.D), r.opAt(r.pc)
	case stores && inIO:
		o.code, o.a[0], o.next = opWrite, uint16(in.D), r.opAt(r.pc)
	case in.Op == isa.SBI || in.Op == isa.CBI:
		o.code, o.mask, o.want, o.next = opWrite, in.R, uint8(oneIf(in.Op == isa.SBI)), r.opAt(r.pc)
	}
}

func pairAt(low uint8) [4]uint16 { return [4]uint16{uint16(low), uint16(low) + 1} }

// maxLinkCycles bounds the jumps and NOPs that are folded into an op. The longer
// an op, the more often it does not fit before an event.
const maxLinkCycles = 24

// An exit is where an op leads, and the cycles from its start to there.
type exit struct {
	to     *op
	cycles uint8
}

// follow passes over jumps and NOPs, and returns an exit if one closes a spin loop.
func (r *cursor) follow() (_ exit, closed bool) {
	for r.cycles < maxLinkCycles {
		pc, in := r.pc, r.peek()
		if in.Op != isa.NOP && !in.Op.Jumps() {
			break
		}
		if r.take(); in.Op.Jumps() {
			if r.chip.program.at(pc).closesSpin {
				return r.closeLap(pc), true
			}
			r.pc = in.K
		}
	}
	return exit{}, false
}

func (r cursor) exit() exit {
	if e, closed := r.follow(); closed {
		return e
	}
	return exit{r.opAt(r.pc), r.cycles}
}

func (r cursor) closeLap(closer uint16) exit {
	head := r.chip.translation(true).opAt(r.chip.program.at(closer).K)
	return exit{r.keep(op{code: opCloseLap, pc: closer, next: head}), r.cycles}
}

// link connects an op to what follows the cursor, through a branch if there is one.
func (r cursor) link(o *op) {
	e, closed := r.follow()
	if !closed && r.peek().Op.Branches() {
		r.branch(o)
		return
	}
	if !closed {
		e = r.exit()
	}
	o.next, o.cycles = e.to, e.cycles
}

func (r cursor) branch(o *op) {
	pc := r.pc
	in := r.take()
	onward := cursor{r.translation, in.K, r.cycles + 1}
	var taken exit
	if r.chip.program.at(pc).closesSpin {
		taken = onward.closeLap(pc)
	} else {
		taken = onward.exit()
	}
	ifSet, ifClear := r.traceEdge(taken, pc, true), r.traceEdge(r.exit(), pc, false)
	if in.Op == isa.BRBC {
		ifSet, ifClear = ifClear, ifSet
	}
	o.mask = in.R
	o.fork(ifSet, ifClear)
}

// fork gives an op two exits, the longer as next.
func (o *op) fork(ifTrue, ifFalse exit) {
	o.want = o.mask
	if ifTrue.cycles < ifFalse.cycles {
		ifTrue, ifFalse, o.want = ifFalse, ifTrue, 0
	}
	o.next, o.other = ifTrue.to, ifFalse.to
	o.cycles, o.refund = ifTrue.cycles, ifTrue.cycles-ifFalse.cycles
}

func (r cursor) skip(o *op) {
	pc := r.pc
	in := r.take()
	o.code, o.a[0], o.mask = opSkip, uint16(in.D), in.R
	o.b[0] = constant(withBits(0, in.R, in.Op == isa.SBRS || in.Op == isa.SBIS))
	switch in.Op {
	case isa.CPSE:
		o.b[0], o.mask = uint16(in.R), 0xFF
	case isa.SBIC, isa.SBIS:
		o.a[0] = in.K
	}
	words := r.chip.program.at(r.pc).Words
	skipping := cursor{r.translation, r.pc + uint16(words), r.cycles + words}
	o.fork(r.traceEdge(skipping.exit(), pc, true), r.traceEdge(r.exit(), pc, false))
	if !r.chip.readsPlainly(o.a[0]) {
		// A read goes first, and makes sure that there is time for the test too.
		test := *o
		test.a[0], test.cycles = discard, o.cycles-1
		*o = op{code: opRead, pc: pc, cycles: o.cycles, refund: o.cycles - 1, k: in.K, d: o.d, next: r.keep(test)}
	}
}
