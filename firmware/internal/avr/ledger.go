package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// Counters say where the true cycles since power-on went. Each cycle is in
// exactly one of them.
type Counters struct {
	// Interrupt is by the innermost running handler, with its entry, its
	// return and any waiting inside it.
	Interrupt [mcu.MaxVectors]uint64
	MainCounters
}

// MainCounters are those of the main program.
type MainCounters struct {
	Sleep uint64
	Spin  uint64 // in a loop that only an interrupt or a peripheral can end
	Wait  uint64 // awake in a wait function or its callees
	Work  uint64 // all else, counted delay loops included
}

// maxNesting bounds the handlers that are tracked at once. Beyond it, the
// outermost is forgotten.
const maxNesting = 8

// ledger tracks what the CPU is busy with.
type ledger struct {
	counters  Counters
	chargedAt uint64 // the true cycles up to here are in the counters
	// aheadCycles is how far the true cycles are ahead of the time. They can be
	// behind it too, and then it wraps round.
	aheadCycles uint64
	handlers    [maxNesting]handler
	activity
}

// activity decides which counter the CPU's cycles go to.
type activity struct {
	depth   uint8 // of handlers
	spin    spinPhase
	waiting bool   // the main program is in a wait function
	inlined bool   // an inlined copy of one
	waitSP  uint16 // the stack pointer on entering it
}

// A handler is an interrupt that has not returned yet.
type handler struct {
	start          uint64
	pc             uint16
	sp             uint16 // the stack pointer after the return address was pushed
	vector         uint8
	awake, working bool
	spin           spinPhase // of the code that it broke into
}

// TrueCycles returns the sum of the counters: the cycles that the instructions
// so far take on silicon, and those of sleep. On the exact clock that is the time.
func (c *Chip) TrueCycles() uint64 { return c.cycle + c.aheadCycles }

// setTime moves the steady clock, and leaves the true cycles as they are.
func (c *Chip) setTime(cycle uint64) {
	c.aheadCycles += c.cycle - cycle
	c.cycle = cycle
}

// Counters returns the totals so far.
func (c *Chip) Counters() Counters {
	c.charge()
	return c.counters
}

// MainCounters returns the totals of the main program alone, which is quicker.
func (c *Chip) MainCounters() MainCounters {
	c.charge()
	return c.counters.MainCounters
}

// InHandler reports whether the CPU is in an interrupt handler.
func (c *Chip) InHandler() bool { return c.depth > 0 }

// Waiting reports whether the main program is asleep, in a spin loop or in a wait
// function, or was when the running handler broke in.
func (c *Chip) Waiting() bool {
	if c.depth > 0 {
		return !c.handlers[0].working
	}
	return c.account() != &c.counters.Work
}

// charge books the cycles since the last charge. It must come before any change
// in what the CPU is busy with.
func (c *Chip) charge() {
	*c.account() += c.TrueCycles() - c.chargedAt
	c.chargedAt = c.TrueCycles()
}

// repeatAccounts books again, some number of times, what the main program has
// done since the ledger was as it was then. The caller moves the time.
func (c *Chip) repeatAccounts(then *ledger, times uint64) {
	c.charge()
	c.counters.Work += times * (c.counters.Work - then.counters.Work)
	c.counters.Spin += times * (c.counters.Spin - then.counters.Spin)
	c.counters.Wait += times * (c.counters.Wait - then.counters.Wait)
	c.chargedAt += times * (c.chargedAt - then.chargedAt)
	c.aheadCycles += times * (c.aheadCycles - then.aheadCycles)
}

func (c *Chip) account() *uint64 {
	switch {
	case c.depth > 0:
		return &c.counters.Interrupt[c.handlers[c.depth-1].vector]
	case c.asleep:
		return &c.counters.Sleep
	case c.spin == spinning && (!c.waiting || c.inlined): // a lap may go in and out of inlined code
		return &c.counters.Spin
	case c.waiting:
		return &c.counters.Wait
	}
	return &c.counters.Work
}

// enter is called before an instruction that ends a spin, or may begin or end a wait function.
func (c *Chip) enter(in *instruction) {
	c.charge()
	if !in.idle {
		c.spin = notSpinning
	}
	switch {
	case c.depth > 0:
	case !c.waiting && (in.entersWait || in.bordersWait && in.inWait):
		c.waiting = true
		c.inlined = !in.entersWait
		c.waitSP = c.sp
	case c.inlined && in.bordersWait && !in.inWait:
		c.leaveWait()
	}
}

func (c *Chip) leaveWait() {
	c.charge()
	c.activity = activity{spin: c.spin}
}

func (c *Chip) enterHandler(vector uint8) {
	c.charge()
	working := c.account() == &c.counters.Work
	if c.depth == maxNesting {
		copy(c.handlers[:], c.handlers[1:])
		c.depth--
	}
	h := &c.handlers[c.depth]
	h.start = c.cycle
	h.pc = c.pc
	h.sp = c.sp - 2
	h.vector = vector
	h.awake = !c.asleep
	h.working = working
	h.spin = c.spin
	c.depth++
	c.spin = notSpinning
}

func (c *Chip) leaveHandler() {
	if c.depth == 0 {
		return
	}
	c.charge()
	c.depth--
	h := &c.handlers[c.depth]
	c.output.Interrupts = append(c.output.Interrupts, Interrupt{
		Start: h.start, End: c.cycle, PC: byteAddress(h.pc), Vector: h.vector,
		Awake: h.awake, Working: h.working, Nested: c.depth > 0,
	})
	c.spin = h.spin
	*h = handler{}
	c.lap.unchangedUntil = 0
}

// returnGuard is the highest stack pointer that a RET can leave without ending
// a handler or a wait function.
func (c *Chip) returnGuard() uint16 {
	if c.depth > 0 {
		return c.handlers[c.depth-1].sp
	}
	return c.mainReturnGuard()
}

func (c *Chip) mainReturnGuard() uint16 {
	if c.waiting {
		return c.waitSP
	}
	return 0xFFFF
}

// unwind ends whatever a RET has returned from. Some handlers end that way.
func (c *Chip) unwind() {
	for c.sp > c.returnGuard() {
		if c.depth > 0 {
			c.leaveHandler()
		} else {
			c.leaveWait()
		}
	}
}

// abandonContexts returns to the main program's work, for a reset.
func (c *Chip) abandonContexts() {
	c.charge()
	c.ledger = ledger{counters: c.counters, chargedAt: c.chargedAt, aheadCycles: c.aheadCycles}
}
