package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Steady puts a chip on the steady clock, where computing takes no time. The
// cycle count moves on only for what every build of a program has in common:
// sleep, accesses to peripherals, polling, long counted delays and video
// handlers. So each interrupt finds every build at the same place in its source.
type Steady struct {
	// VideoVectors has bit n set if handler n shapes a picture, and so must take its true time.
	VideoVectors uint64
	// Speakers are the pins after whose edges even a short delay takes its time.
	Speakers []mcu.Pin
	// HeadStart returns how many cycles the timers run before the program goes on. It may be nil.
	HeadStart func() uint64
	// OnStall is told when time has to be moved on by counting cycles after all. It may be nil.
	OnStall func()
}

// steadyClock runs the CPU in place of [Chip.advanceExactly]. Instructions add
// their cycles to the time as ever, and it then sets the time back.
type steadyClock struct {
	*steadyState
	Steady
	chip *Chip

	// The time as the instruction under way began, and after what it has spent so far.
	startedAt, now uint64
	access         accessKind
	writtenPort    *port // or nil
	speakerLevels  byte  // in that port, before the write

	readCycles   [0x100]uint8 // of each I/O register
	watched      map[uint16]bool
	marksChanged bool // the fast path has yet to learn of new marks on the program
	poll         pollLap
}

// steadyState is the steady clock's part of a snapshot.
type steadyState struct {
	unpaidCycles uint64 // computed, and not yet made up for by time passing
	spiCycles    uint64 // that have passed, and have yet to make up for any
	spunCycles   uint64 // in a spin loop since its last access, up to maxSpinLapCycles
	pausedUntil  uint64 // only handlers deeper than pausedDepth run before this
	pausedDepth  uint8
	turn         turn
	search       repeatSearch
	earlierReply earlierReply
	shared       sharedBytes
	delayAt      uint16 // the delay loop that is taking its true time, or zero
	speakerEdges uint8  // that the main program has made since it last slept or used SPI

	started      bool // the timers have had their head start
	blocked      bool // in a loop that only a handler can end
	justWrote    bool // the last access to a peripheral was a write
	waitedLately bool
}

func (c *Chip) wireSteady(config Steady) {
	c.steady = &steadyClock{steadyState: &c.steadyState, Steady: config, chip: c, watched: map[uint16]bool{}}
	c.steady.priceReads()
	c.steady.wireEarlierReply()
	for pc := range uint16(len(c.program.instructions)) {
		_, c.program.at(pc).startsCountdown = c.countdownAt(pc)
	}
	c.resets = append(c.resets, func() { c.steadyState = steadyState{started: c.steadyState.started} })
}

// IsSteady reports whether the chip is on the steady clock.
func (c *Chip) IsSteady() bool { return c.steady != nil }

// TakeWaited reports whether a program on the steady clock has slept, polled a
// clock or sat in a delay since the last call.
func (c *Chip) TakeWaited() bool {
	waited := c.steadyState.waitedLately
	c.steadyState.waitedLately = false
	return waited
}

// advance does the next thing that the CPU has to do.
func (s *steadyClock) advance() {
	c := s.chip
	if s.inVideo() {
		s.advanceVideo()
		return
	}
	switch vector := s.interruptDue(); {
	case vector != 0:
		s.interrupt(vector)
	case c.asleep || s.blocked:
		c.cycle = c.horizon()
	case s.paused():
		c.setTime(min(c.horizon(), s.pausedUntil))
	case s.awaitsLine():
		c.setTime(min(c.horizon(), s.turn.dueBy))
	default:
		s.execute()
	}
}

func (s *steadyClock) paused() bool {
	return s.chip.cycle < s.pausedUntil && s.chip.depth <= s.pausedDepth
}

func (s *steadyClock) pause(cycles uint64) {
	s.pausedUntil = s.now + cycles
	s.pausedDepth = s.chip.depth
}

func (s *steadyClock) interrupt(vector uint8) {
	c := s.chip
	s.blocked = false
	s.search = repeatSearch{}
	s.poll.forget()
	if s.isVideo(vector) {
		s.started = true
		s.turn = turn{}
		c.interrupt(vector)
		return
	}
	s.now = c.cycle
	c.interrupt(vector)
	// Were entering free, a request that is always there would stop time.
	s.spend(interruptEntryCycles)
	c.setTime(s.now)
}

// execute computes up to the next instruction that may take time, and executes that.
func (s *steadyClock) execute() {
	c := s.chip
	s.followHandler()
	if budgetCycles := s.unwatchedCycles(); budgetCycles > 0 && !c.program.at(c.pc).alone && !c.onReferencePath() {
		s.publishMarks()
		s.runPlain(budgetCycles)
	}
	s.now = c.cycle
	if !c.program.at(c.pc).startsCountdown || !s.delay() {
		s.step()
	}
	if s.unpaidCycles >= stallCycles {
		s.breakStall()
	}
}

// computed books cycles that took no time.
func (s *steadyClock) computed(cycles uint64) {
	if cycles == 0 {
		return
	}
	s.search = repeatSearch{}
	s.chip.aheadCycles += cycles
	s.count(cycles)
}

// count notes cycles on the way to a search for a repeated state, or to the last resort.
func (s *steadyClock) count(cycles uint64) {
	s.unpaidCycles += cycles
	s.spunCycles = min(s.spunCycles+cycles, maxSpinLapCycles)
	if s.chip.spin != spinning {
		s.spunCycles = 0
	}
}

// step executes one instruction, and sees whether the program is waiting.
func (s *steadyClock) step() {
	c := s.chip
	depth := c.depth
	watched := s.unwatchedCycles() == 0
	s.stepUntimed()
	if watched && s.access == noAccess && c.depth == depth {
		s.searchForRepeat()
	} else {
		s.search = repeatSearch{}
	}
	switch {
	case s.access == timedRead:
		s.skipPolling()
	case c.asleep:
		s.noteWait()
		s.comeToRest()
	}
}

// stepUntimed lets only an instruction's accesses take time.
func (s *steadyClock) stepUntimed() {
	c := s.chip
	op := c.program.at(c.pc).Op
	before := c.TrueCycles()
	s.startedAt = s.now
	s.access = noAccess
	c.lap.unchangedUntil = 0 // the exact clock's way of skipping laps would move time
	c.holdAt = never
	c.untimed = true
	c.stepAlone()
	c.untimed = false
	s.count(c.TrueCycles() - before)
	if op == isa.SLEEP || op == isa.WDR {
		s.write(nil)
	}
	if s.access != noAccess {
		s.spunCycles = 0
		s.finishAccess()
	}
	c.setTime(s.now)
	s.holdForSleep()
}

// holdForSleep drops the rule that one more instruction runs after interrupts
// are enabled, since builds differ in which one that is. Only SLEEP relies on it.
func (s *steadyClock) holdForSleep() {
	c := s.chip
	justEnabled := c.holdAt != never
	c.holdAt = 0
	if justEnabled && c.program.at(c.pc).Op == isa.SLEEP && c.interruptRequested() {
		c.holdAt = c.cycle
	}
}

// spend lets time pass for the instruction under way.
func (s *steadyClock) spend(cycles uint64) {
	s.unpaidCycles -= min(s.unpaidCycles, (cycles+s.spiCycles)*cyclesPaidByOne)
	s.spiCycles = 0
	if !s.turn.absorb(cycles) {
		s.now += cycles
	}
}

// noteWait is called when the program is seen to wait for time to pass.
func (s *steadyClock) noteWait() {
	s.waitedLately = true
	s.unpaidCycles = 0
}

// comeToRest is called when only an interrupt can move the CPU on.
func (s *steadyClock) comeToRest() {
	s.waitedLately = true
	s.shared.forgetReads()
	s.speakerEdges = 0
}
