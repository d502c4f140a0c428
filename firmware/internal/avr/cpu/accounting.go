package cpu

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/program"
)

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

// Accounts are the cycle accounting: what the CPU is busy with, and what it has been.
type Accounts struct {
	Totals    Counters
	ChargedAt uint64 // the true cycles up to here are in the totals
	// aheadCycles is how far the true cycles are ahead of the time. They can be
	// behind it too, and then it wraps round.
	aheadCycles uint64
	handlers    [maxNesting]Handler
	Activity
}

// A SpinPhase says how sure it is that the CPU is in a spin loop.
type SpinPhase uint8

// The phases.
const (
	NotSpinning    SpinPhase = iota
	FirstIteration           // it jumped back to the start of one
	Spinning                 // and again, with only idle instructions between
)

// An Activity decides which counter the CPU's cycles go to.
type Activity struct {
	Depth     uint8 // of handlers
	Spin      SpinPhase
	InWait    bool   // the main program is in a wait function
	IsInlined bool   // an inlined copy of one
	WaitSP    uint16 // the stack pointer on entering it, or zero
}

// A Handler is an interrupt that has not returned yet.
type Handler struct {
	start          uint64
	PC             uint16 // where it broke in
	SP             uint16 // after the return address was pushed
	Vector         uint8
	awake, working bool
	Spin           SpinPhase // of the code that it broke into
}

// Handlers returns those that are running, outermost first.
func (c *CPU) Handlers() []Handler { return c.handlers[:c.Depth] }

// TrueCycles returns the sum of the counters: the cycles that the instructions
// so far take on silicon, and those of sleep. On the exact clock that is the time.
func (c *CPU) TrueCycles() uint64 { return c.Now + c.aheadCycles }

// AddTrueCycles counts cycles that took no time.
func (c *CPU) AddTrueCycles(cycles uint64) { c.aheadCycles += cycles }

// SetTime moves the time, and leaves the true cycles as they are.
func (c *CPU) SetTime(cycle uint64) {
	c.aheadCycles += c.Now - cycle
	c.Now = cycle
}

// Counters returns the totals so far.
func (c *CPU) Counters() Counters {
	c.charge()
	return c.Totals
}

// MainCounters returns the totals of the main program alone, which is quicker.
func (c *CPU) MainCounters() MainCounters {
	c.charge()
	return c.Totals.MainCounters
}

// Waiting reports whether the main program is asleep, in a spin loop or in a wait
// function, or was when the running handler broke in.
func (c *CPU) Waiting() bool {
	if c.Depth > 0 {
		return !c.handlers[0].working
	}
	return c.account() != &c.Totals.Work
}

// charge books the cycles since the last charge. It must come before any change
// in what the CPU is busy with.
func (c *CPU) charge() {
	*c.account() += c.TrueCycles() - c.ChargedAt
	c.ChargedAt = c.TrueCycles()
}

// RepeatAccounts books again, some number of times, what the main program has
// done since the accounts were as they were then. The caller moves the time.
func (c *CPU) RepeatAccounts(then *Accounts, times uint64) {
	c.charge()
	c.Totals.Work += times * (c.Totals.Work - then.Totals.Work)
	c.Totals.Spin += times * (c.Totals.Spin - then.Totals.Spin)
	c.Totals.Wait += times * (c.Totals.Wait - then.Totals.Wait)
	c.ChargedAt += times * (c.ChargedAt - then.ChargedAt)
	c.aheadCycles += times * (c.aheadCycles - then.aheadCycles)
}

func (c *CPU) account() *uint64 {
	switch {
	case c.Depth > 0:
		return &c.Totals.Interrupt[c.handlers[c.Depth-1].Vector]
	case c.Asleep:
		return &c.Totals.Sleep
	case c.Spin == Spinning && (!c.InWait || c.IsInlined): // an iteration may go in and out of inlined code
		return &c.Totals.Spin
	case c.InWait:
		return &c.Totals.Wait
	}
	return &c.Totals.Work
}

// enter is called before an instruction that ends a spin, or may begin or end a wait function.
func (c *CPU) enter(in *program.Instruction) {
	c.charge()
	if !in.Idle {
		c.Spin = NotSpinning
	}
	switch {
	case c.Depth > 0:
	case !c.InWait && (in.EntersWait || in.BordersWait && in.InWait):
		c.InWait = true
		c.IsInlined = !in.EntersWait
		c.WaitSP = c.SP
	case c.IsInlined && in.BordersWait && !in.InWait:
		c.leaveWait()
	}
}

func (c *CPU) leaveWait() {
	c.charge()
	c.Activity = Activity{Spin: c.Spin}
}

func (c *CPU) enterHandler(vector uint8) {
	c.charge()
	working := c.account() == &c.Totals.Work
	if c.Depth == maxNesting {
		copy(c.handlers[:], c.handlers[1:])
		c.Depth--
	}
	h := &c.handlers[c.Depth]
	h.start = c.Now
	h.PC = c.PC
	h.SP = c.SP - 2
	h.Vector = vector
	h.awake = !c.Asleep
	h.working = working
	h.Spin = c.Spin
	c.Depth++
	c.Spin = NotSpinning
}

// LeaveHandler ends the innermost handler, if there is one.
func (c *CPU) LeaveHandler() {
	if c.Depth == 0 {
		return
	}
	c.charge()
	c.Depth--
	h := &c.handlers[c.Depth]
	c.Output.Interrupts = append(c.Output.Interrupts, output.Interrupt{
		Start: h.start, End: c.Now, PC: isa.ByteAddress(h.PC), Vector: h.Vector,
		Awake: h.awake, Working: h.working, Nested: c.Depth > 0,
	})
	c.Spin = h.Spin
	*h = Handler{}
	c.StableUntil = 0
}

// ReturnGuard is the highest stack pointer that a RET can leave without ending
// a handler or a wait function.
func (c *CPU) ReturnGuard() uint16 {
	if c.Depth > 0 {
		return c.handlers[c.Depth-1].SP
	}
	return c.MainReturnGuard()
}

// MainReturnGuard is ReturnGuard as it will be once all handlers have ended.
func (c *CPU) MainReturnGuard() uint16 {
	if c.InWait {
		return c.WaitSP
	}
	return 0xFFFF
}

// unwind ends whatever a RET has returned from. Some handlers end that way.
func (c *CPU) unwind() {
	for c.SP > c.ReturnGuard() {
		if c.Depth > 0 {
			c.LeaveHandler()
		} else {
			c.leaveWait()
		}
	}
}

// abandonContexts returns to the main program's work, for a reset.
func (c *CPU) abandonContexts() {
	c.charge()
	c.Accounts = Accounts{Totals: c.Totals, ChargedAt: c.ChargedAt, aheadCycles: c.aheadCycles}
}

// BookSpin moves cycles that were spent in polls, but not stepped through, to where Step counts them.
func (c *CPU) BookSpin(cycles uint64) {
	c.charge()
	*c.account() -= cycles
	c.Spin = Spinning
	*c.account() += cycles
	c.Spin = NotSpinning
}

// CountIteration notes a jump back to the start of a spin loop.
func (c *CPU) CountIteration() {
	if c.Spin != Spinning {
		c.charge()
		c.Spin++
	}
}
