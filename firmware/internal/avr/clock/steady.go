package clock

import (
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
	"github.com/vblank/vblank/firmware/internal/avr/sched"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// Config says what the steady clock needs to know of a board.
type Config struct {
	// VideoVectors has bit n set if handler n shapes a picture, and so must take its true time.
	VideoVectors uint64
	// Speakers are the pins after whose edges even a short delay takes its time.
	Speakers []mcu.Pin
	// HeadStart returns how many cycles the timers run before the program goes on. It may be nil.
	HeadStart func() uint64
	// OnStall is told when time has to be moved on by counting cycles after all. It may be nil.
	OnStall func()
}

// Steady is the steady clock. Instructions add their cycles to the time as ever, and it then sets the time back.
type Steady struct {
	steadyState
	started bool // the timers have had their head start
	config  Config
	cpu     *cpu.CPU
	jit     *jit.JIT
	parts   *periph.Peripherals
	video   Exact // runs the video handlers

	// The time as the instruction under way began, and after what it has spent so far.
	startedAt, now uint64
	access         accessKind
	register       uint8 // of that access, or zero
	speakerLevels  byte  // in that register's port, before the write

	readCycles [0x100]uint8 // of each I/O register
	slots      []uint8      // by address: its slot in shared
	fast       fastPath
}

// steadyState is the steady clock's part of a snapshot.
type steadyState struct {
	unpaidCycles uint64 // computed, and not yet made up for by time passing
	spiCycles    uint64 // that have passed, and have yet to make up for any
	spunCycles   uint64 // in a spin loop since its last access, up to maxSpinIterationCycles
	pausedUntil  uint64 // only handlers deeper than pausedDepth run before this
	pausedDepth  uint8
	turn         turn
	search       repeatSearch
	earlierReply earlierReply
	shared       sharedBytes
	delayAt      uint16 // the delay loop that is taking its true time, or zero
	speakerEdges uint8  // that the main program has made since it last slept or used SPI

	blocked      bool // in a loop that only a handler can end
	justWrote    bool // the last access to a peripheral was a write
	waitedLately bool
}

// NewSteady returns the steady clock. The peripherals must have been made with [Unsteady] off.
func NewSteady(c *cpu.CPU, parts *periph.Peripherals, j *jit.JIT, config Config) *Steady {
	s := &Steady{config: config, cpu: c, jit: j, parts: parts, slots: make([]uint8, len(c.RAM()))}
	snapshot.Keep(&c.UntilReset, &s.steadyState)
	snapshot.Keep(&c.UntilPowerOff, &s.started)
	s.priceReads()
	s.holdBackReplies()
	s.speedUp()
	c.OnDirect = s.noteDirect
	c.OnRefresh(s.findSlots)
	return s
}

// TakeWaited reports whether a program on the steady clock has slept, polled a
// clock or sat in a delay since the last call.
func (s *Steady) TakeWaited() bool {
	waited := s.waitedLately
	s.waitedLately = false
	return waited
}

// Advance implements [Clock].
func (s *Steady) Advance() {
	c := s.cpu
	if s.inVideo() {
		s.advanceVideo()
		return
	}
	switch vector := s.interruptDue(); {
	case vector != 0:
		s.interrupt(vector)
	case c.Asleep || s.blocked:
		c.Now = c.Horizon()
	case s.paused():
		c.SetTime(min(c.Horizon(), s.pausedUntil))
	case s.awaitsLine():
		c.SetTime(min(c.Horizon(), s.turn.dueBy))
	default:
		s.execute()
	}
}

func (s *Steady) paused() bool {
	return s.cpu.Now < s.pausedUntil && s.cpu.Depth <= s.pausedDepth
}

func (s *Steady) pause(cycles uint64) {
	s.pausedUntil = s.now + cycles
	s.pausedDepth = s.cpu.Depth
}

func (s *Steady) interrupt(vector uint8) {
	c := s.cpu
	s.blocked = false
	s.search = repeatSearch{}
	s.now = c.Now
	s.interruptPolling()
	if s.isVideo(vector) {
		s.started = true
		s.turn = turn{}
		c.Interrupt(vector)
		return
	}
	c.Interrupt(vector)
	// Were entering free, a request that is always there would stop time.
	s.spend(cpu.EntryCycles)
	c.SetTime(s.now)
}

// execute computes up to the next instruction that may take time, and executes that.
func (s *Steady) execute() {
	c := s.cpu

	s.computeFast()
	s.now = c.Now
	if !c.Program.At(c.PC).StartsDelay || !s.delay() {
		s.step()
	}
	if s.unpaidCycles >= stallCycles {
		s.breakStall()
	}
}

// count notes cycles on the way to a search for a repeated state, or to the last resort.
func (s *Steady) count(cycles uint64) {
	s.unpaidCycles += cycles
	s.spunCycles = min(s.spunCycles+cycles, maxSpinIterationCycles)
	if s.cpu.Spin != cpu.Spinning {
		s.spunCycles = 0
	}
}

// step executes one instruction, and sees whether the program is waiting.
func (s *Steady) step() {
	c := s.cpu
	depth := c.Depth
	watched := s.unwatchedCycles() == 0
	s.stepUntimed()
	if watched && s.access == noAccess && c.Depth == depth {
		s.searchForRepeat()
	} else {
		s.search = repeatSearch{}
	}
	switch {
	case s.access == timedRead:
		s.skipPolling()
	case c.Asleep:
		s.noteWait()
		s.comeToRest()
	}
}

// stepUntimed lets only an instruction's accesses take time.
func (s *Steady) stepUntimed() {
	c := s.cpu
	op := c.Program.At(c.PC).Op
	before := c.TrueCycles()
	s.startedAt = s.now
	s.access = noAccess
	s.register = 0
	c.HoldAt = sched.Never
	c.Timing = s
	s.jit.Step()
	c.Timing = nil
	s.count(c.TrueCycles() - before)
	if op == isa.SLEEP || op == isa.WDR {
		s.write(0)
	}
	if s.access != noAccess {
		s.spunCycles = 0
		s.finishAccess()
	}
	c.SetTime(s.now)
	s.holdForSleep()
}

// holdForSleep drops the rule that one more instruction runs after interrupts
// are enabled, since builds differ in which one that is. Only SLEEP relies on it.
func (s *Steady) holdForSleep() {
	c := s.cpu
	justEnabled := c.HoldAt != sched.Never
	c.HoldAt = 0
	if justEnabled && c.Program.At(c.PC).Op == isa.SLEEP && c.IsInterruptRequested() {
		c.HoldAt = c.Now
	}
}

// spend lets time pass for the instruction under way.
func (s *Steady) spend(cycles uint64) {
	s.unpaidCycles -= min(s.unpaidCycles, (cycles+s.spiCycles)*cyclesPaidByOne)
	s.spiCycles = 0
	if !s.turn.absorb(cycles) {
		s.now += cycles
	}
}

// noteWait is called when the program is seen to wait for time to pass.
func (s *Steady) noteWait() {
	s.waitedLately = true
	s.unpaidCycles = 0
}

// comeToRest is called when only an interrupt can move the CPU on.
func (s *Steady) comeToRest() {
	s.waitedLately = true
	s.shared.forgetReads()
	s.speakerEdges = 0
}
