package avr

import (
	"math/bits"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// A counter is the part that all timers share: it counts, compares, raises
// flags and shapes waveforms. The registers of a timer only configure it.
//
// Everything happens on the tick that takes the count away from a landmark: a
// compare value, the top or the bottom. So the counter leaps from one landmark
// to the next, and only when somebody looks.
type counter struct {
	*counterState
	chip      *Chip
	event     event
	max       uint16
	overflow  mcu.Interrupt
	topFlag   mcu.Bits // raised at the top when the capture register sets it
	units     []compareUnit
	configure hook  // reads the timer's control registers
	temp      *byte // the upper byte of a wide register on its way in or out

	forecast    *ir.Forecast // of the count, or nil
	period      period
	isRecording bool   // the period
	landmarkAt  uint64 // the cycle of the next tick from a landmark, or an earlier one
}

// A compareUnit is the wiring of one output compare unit.
type compareUnit struct {
	mcu.Interrupt
	pin, invertedPin outputPin
}

// An outputPin has no port if the chip does not bring the signal out.
type outputPin struct {
	port *port
	mask byte
}

type counterState struct {
	clock
	syncedAt uint64

	count, top  uint16
	nextTop     uint16 // becomes the top when the buffers are loaded
	channels    [3]channel
	shape       shape
	down        bool
	blocked     bool  // the count was written, so the next tick matches nothing
	outputUnits uint8 // those that are connected to a pin
	eventPlan
}

// An eventPlan says which landmarks are events.
type eventPlan struct {
	bookedUnits uint8
	idleFlags   byte  // of the units whose matches do no more than raise them
	pulseUnits  uint8 // the booked ones whose match only ends a pulse
	isBooked    bool
	isOverheard bool // the others may make edges, so none can be left out
}

// A shape is a way of counting.
type shape struct {
	dualSlope     bool
	load          loadPoint
	overflowAtTop bool // or else at the maximum, or with two slopes at the bottom
	flagsTop      bool
	topIsCompared bool // a write to the count can make it miss the top
	topIsLimit    bool // a count above the top is as good as the top
}

// A loadPoint says when compare values leave their buffers.
type loadPoint uint8

const (
	loadAtOnce loadPoint = iota
	loadAtTop
	loadAtBottom
	loadNever
)

// A channel is the state of a compare unit.
type channel struct {
	compare, buffer uint16
	waveform
	high bool
}

// A waveform says what a compare unit does to its output, and which pins show it.
type waveform struct {
	up, down, wrap action // at a match on either slope, and on wrapping to zero
	connected      bool
	complementary  bool // the inverted pin is connected too
}

type action uint8

// These are in the order of the COM bits outside PWM modes.
const (
	keepOutput action = iota
	toggleOutput
	clearOutput
	setOutput
)

func (a action) apply(high bool) bool {
	return a == setOutput || a == keepOutput && high || a == toggleOutput && !high
}

// plainWaveform is the meaning of the COM bits outside PWM modes.
func plainWaveform(com byte) waveform {
	return waveform{up: action(com), down: action(com), connected: com != 0}
}

// pwmWaveform is high while the count is below the compare value, or the inverse.
func pwmWaveform(inverted bool) waveform {
	if inverted {
		return waveform{up: setOutput, down: clearOutput, wrap: clearOutput, connected: true}
	}
	return waveform{up: clearOutput, down: setOutput, wrap: setOutput, connected: true}
}

func (c *Chip) newCounter(maxCount uint16, overflow mcu.Interrupt, configure hook) *counter {
	t := &counter{counterState: &c.counterStates[len(c.timers)], chip: c, max: maxCount, overflow: overflow, configure: configure}
	t.temp = new(byte)
	t.event = c.newEvent(t.fire)
	c.events[t.event].vectors = 0
	t.wireFlags()
	c.timers = append(c.timers, t)
	return t
}

func (t *counter) wireInterrupt(interrupt mcu.Interrupt) {
	t.chip.wireInterrupt(interrupt)
	t.chip.events[t.event].vectors |= 1 << interrupt.Vector
}

// wireFlags hooks the two registers that hold all of a timer's flags and enable bits.
func (t *counter) wireFlags() {
	c := t.chip
	flag := t.overflow.Flag
	t.wireInterrupt(t.overflow)
	c.io[flag.Address].flags = 0xFF // the unused bits stay clear
	c.beforeRead(func(at uint64) {
		if at >= t.landmarkAt {
			t.sync(at)
			t.landmarkAt = t.nextLandmarkAt()
		}
		c.changesAt(t.landmarkAt)
	}, flag)
	c.beforeWrite(t.sync, flag, t.overflow.Enable)
	c.afterWrite(func(uint64) { t.period.cycles = 0 }, flag) // which may have cleared an idle one
	c.afterWrite(func(uint64) { t.reschedule() }, t.overflow.Enable)
}

func (t *counter) addUnit(spec mcu.Compare, invertedPin mcu.Pin) {
	t.wireInterrupt(spec.Interrupt)
	t.units = append(t.units, compareUnit{spec.Interrupt, t.output(spec.Pin), t.output(invertedPin)})
	t.chip.io[spec.Force.Address].strobes |= spec.Force.Mask
}

func (t *counter) output(pin mcu.Pin) outputPin {
	p := t.chip.portOf(pin)
	if p != nil && (len(p.timers) == 0 || p.timers[len(p.timers)-1] != t) {
		p.timers = append(p.timers, t)
	}
	return outputPin{p, pin.Mask()}
}

func (o outputPin) take(taken, high bool, at uint64) {
	if o.port != nil {
		o.port.take(o.mask, taken, high, at)
	}
}

func (o outputPin) isUrgentFor(t *counter) bool {
	return o.port != nil && o.port.urgentFor(t)&o.mask != 0
}

// channelOn returns the first channel that is connected to any of some pins of a port, or nil.
func (t *counter) channelOn(p *port, pins byte) *channel {
	isAmong := func(o outputPin) bool { return o.port == p && o.mask&pins != 0 }
	for i := range t.units {
		unit := &t.units[i]
		if ch := &t.channels[i]; ch.connected && isAmong(unit.pin) || ch.complementary && isAmong(unit.invertedPin) {
			return ch
		}
	}
	return nil
}

func (c *Chip) syncTimers() {
	for _, t := range c.timers {
		t.sync(c.cycle)
	}
}

// sync counts up to a cycle.
func (t *counter) sync(at uint64) {
	if at <= t.syncedAt {
		return
	}
	done := t.ticksAt(t.syncedAt)
	target := t.ticksAt(at)
	t.syncedAt = at
	if at < t.landmarkAt {
		t.leap(uint16(target - done))
		return
	}
	units := t.allUnits()
	if t.chip.data[t.overflow.Flag.Address]&t.idleFlags == t.idleFlags {
		units = t.bookedUnits | t.outputUnits
	}
	for landmarks := 0; done < target; landmarks++ {
		if landmarks == landmarksToSettle && !t.isOverheard {
			done += t.repeatingTicks(target - done)
		}
		plain := min(uint64(t.ticksToLandmark(units)), target-done)
		t.leap(uint16(plain))
		done += plain
		if done < target {
			done++
			t.tick(t.cycleOf(done))
		}
	}
}

// landmarksToSettle is enough landmarks for three periods, by when the buffers
// are loaded and every flag that will be raised has been.
const landmarksToSettle = 24

// repeatingTicks returns how many of some ticks a settled counter can leave out.
// Two periods bring a toggling output back too; the last two are always counted.
func (t *counter) repeatingTicks(ticks uint64) uint64 {
	period := t.periodTicks(t.top)
	if ticks < 4*period {
		return 0
	}
	return (ticks/(2*period) - 1) * 2 * period
}

func (t *counter) periodTicks(top uint16) uint64 {
	if t.shape.dualSlope {
		return max(2*uint64(top), 1)
	}
	return uint64(top) + 1
}

func (t *counter) allUnits() uint8 { return 1<<len(t.units) - 1 }

// ticksToLandmark returns the ticks until the count is at a turning point or
// at the compare value of one of some units.
func (t *counter) ticksToLandmark(units uint8) uint16 {
	s := t.counterState
	ticks := t.ticksToTurn()
	for i := 0; units != 0; i++ {
		// A value behind the count wraps round to more ticks than the turn is away.
		distance := s.channels[i].compare - s.count
		if s.down {
			distance = -distance
		}
		if units&1 != 0 {
			ticks = min(ticks, distance)
		}
		units >>= 1
	}
	return ticks
}

func (t *counter) ticksToTurn() uint16 {
	switch s := t.counterState; {
	case s.down:
		return s.count
	case s.count <= s.top:
		return s.top - s.count
	case s.shape.topIsLimit:
		return 0
	default:
		return t.max - s.count
	}
}

// leap does ticks that pass no landmark.
func (t *counter) leap(ticks uint16) {
	if ticks == 0 {
		return
	}
	t.blocked = false
	if t.down {
		t.count -= ticks
	} else {
		t.count += ticks
	}
}

// tick does one tick, at a cycle.
func (t *counter) tick(at uint64) {
	s := t.counterState
	atTop := !s.down && (s.count == s.top && (!s.blocked || !s.shape.topIsCompared) || s.count > s.top && s.shape.topIsLimit)
	var raised byte
	if atTop && s.shape.flagsTop {
		raised = t.topFlag.Mask
	}
	var matched uint8
	for i := range t.units {
		if s.count == s.channels[i].compare && !s.blocked {
			matched |= 1 << (i & 7)
			raised |= t.units[i].Flag.Mask
		}
	}
	s.blocked = false
	var overflows bool
	if s.shape.dualSlope {
		overflows = s.tickDualSlope(atTop, t.max)
	} else {
		overflows = s.tickSingleSlope(atTop, t.max)
	}
	if overflows {
		raised |= t.overflow.Flag.Mask
	}
	t.chip.data[t.overflow.Flag.Address] |= raised
	t.period.flags |= raised
	for rest := s.outputUnits; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(rest)
		ch := &s.channels[i]
		if high := s.nextOutput(ch, matched>>i&1 != 0, atTop); high != ch.high {
			t.setOutput(i, high, at)
			if t.isRecording {
				t.period.edges = append(t.period.edges, outputEdge{at - t.period.start, i, high})
			}
		}
	}
}

func (s *counterState) tickSingleSlope(atTop bool, maxCount uint16) (overflows bool) {
	if !atTop {
		s.count = (s.count + 1) & maxCount
		return s.count == 0 && !s.shape.overflowAtTop
	}
	overflows = s.shape.overflowAtTop || s.count == maxCount
	s.count = 0
	s.loadBuffers(loadAtTop)
	return overflows
}

func (s *counterState) tickDualSlope(atTop bool, maxCount uint16) (overflows bool) {
	if atTop {
		s.down = true
		s.loadBuffers(loadAtTop)
	}
	overflows = s.down && s.count == 0
	if overflows {
		s.down = false
		s.loadBuffers(loadAtBottom)
	}
	if s.down {
		s.count--
	} else if s.top != 0 || s.count != 0 {
		s.count = (s.count + 1) & maxCount
	}
	return overflows
}

func (s *counterState) loadBuffers(point loadPoint) {
	if s.shape.load != point {
		return
	}
	s.top = s.nextTop
	for i := range s.channels {
		s.channels[i].compare = s.channels[i].buffer
	}
}

// nextOutput returns a channel's output after a tick.
func (s *counterState) nextOutput(ch *channel, matched, atTop bool) bool {
	high := ch.high
	switch {
	case matched && s.down:
		high = ch.down.apply(high)
	case matched:
		high = ch.up.apply(high)
	}
	switch {
	case !atTop:
	case !s.shape.dualSlope:
		high = ch.wrap.apply(high)
	case ch.wrap != keepOutput && ch.compare < s.top:
		// For symmetry, the way down starts as if the way up had matched.
		high = ch.up.apply(high)
	}
	return high
}

func (t *counter) setOutput(i int, high bool, at uint64) {
	ch := &t.channels[i]
	unit := &t.units[i]
	ch.high = high
	unit.pin.take(true, high, at)
	if ch.complementary {
		unit.invertedPin.take(true, !high, at)
	}
}

// setWaveform connects or disconnects a channel's pins, and forces a match if asked to.
func (t *counter) setWaveform(i int, w waveform, force bool, at uint64) {
	ch := &t.channels[i]
	unit := &t.units[i]
	was := ch.waveform
	ch.waveform = w
	t.outputUnits = withBits(t.outputUnits, 1<<i, w.connected)
	if p := unit.pin.port; p != nil && p.overheard != 0 && w != was {
		p.sync(at)
		defer p.rescheduleTimers() // a rival may have come or gone
	}
	if force {
		ch.high = w.up.apply(ch.high)
	}
	if w.connected || was.connected {
		unit.pin.take(w.connected, ch.high, at)
	}
	if w.complementary || was.complementary {
		unit.invertedPin.take(w.complementary, !ch.high, at)
	}
}

func (t *counter) setShape(s shape) {
	t.shape = s
	t.down = t.down && s.dualSlope
	t.loadBuffers(loadAtOnce)
}

func (t *counter) setCount(count uint16) {
	t.count = count
	t.blocked = true
}

// readCount returns the count at a cycle.
func (t *counter) readCount(at uint64) uint16 {
	t.sync(at)
	t.chip.changesAt(t.cycleAfter(0))
	return t.count
}

// latch keeps the upper byte of a wide register, and returns the lower.
func (t *counter) latch(value uint16) byte {
	if high := byte(value >> 8); high != *t.temp {
		*t.temp = high
		t.chip.changesAt(0)
	}
	return byte(value)
}

// widen completes a write to a wide register.
func (t *counter) widen(low byte) uint16 { return (uint16(*t.temp)<<8 | uint16(low)) & t.max }

// cycleAfter returns the cycle of the tick that follows some more ticks.
func (t *counter) cycleAfter(ticks uint16) uint64 {
	if !t.ticking {
		return never
	}
	return t.cycleOf(t.ticksAt(t.syncedAt) + uint64(ticks) + 1)
}

func (t *counter) nextLandmarkAt() uint64 { return t.cycleAfter(t.ticksToLandmark(t.allUnits())) }

// reschedule finds the landmarks that could interrupt or move an urgent pin, and books the next.
func (t *counter) reschedule() {
	c := t.chip
	t.eventPlan = eventPlan{}
	for i := range t.units {
		ch := &t.channels[i]
		unit := &t.units[i]
		if c.isSet(unit.Enable) || ch.connected && unit.pin.isUrgentFor(t) || ch.complementary && unit.invertedPin.isUrgentFor(t) {
			t.bookedUnits |= 1 << i
		}
		if !ch.connected && !c.isSet(unit.Enable) {
			t.idleFlags |= unit.Flag.Mask
		}
		if t.onlyEndsPulses(i) {
			t.pulseUnits |= 1 << i
		}
		if p := unit.pin.port; p != nil && p.overheard != 0 && t.channelOn(p, p.overheard) != nil {
			t.isOverheard = true
		}
	}
	// The top's flag and its enable bit sit at the same place in their registers.
	atTurns := t.overflow.Enable.Mask | t.topFlag.Mask
	t.isBooked = t.bookedUnits != 0 || c.data[t.overflow.Enable.Address]&atTurns != 0
	t.bookNext()
}

// onlyEndsPulses reports whether all that a unit's match can do is raise the pin with short pulses.
func (t *counter) onlyEndsPulses(i int) bool {
	unit := &t.units[i]
	p := unit.pin.port
	if p == nil || unit.pin.mask&p.pulsed&t.chip.data[p.ddr]&^p.sensed() == 0 || t.hasRivalOn(unit.pin) {
		return false
	}
	return t.channels[i].waveform == pwmWaveform(true) && !t.shape.dualSlope && !t.chip.isSet(unit.Enable)
}

// hasRivalOn reports whether another timer could drive a pin.
func (t *counter) hasRivalOn(pin outputPin) bool {
	drives := func(unit compareUnit) bool { return unit.pin == pin || unit.invertedPin == pin }
	return slices.ContainsFunc(pin.port.timers, func(other *counter) bool { return other != t && slices.ContainsFunc(other.units, drives) })
}

// bookNext must follow any change to the count or to what it is compared with.
func (t *counter) bookNext() {
	t.landmarkAt = 0
	t.period.cycles = 0
	t.forecastCount()
	at := uint64(never)
	if t.isBooked {
		at = t.cycleAfter(t.ticksToLandmark(t.bookedUnits))
	}
	if t.pulseUnits != 0 && at-t.chip.pulseAt < t.chip.config.ShortPulses.Cycles {
		at = t.cycleAfter(t.ticksToLandmark(t.bookedUnits &^ t.pulseUnits))
	}
	t.chip.book(t.event, at)
}
