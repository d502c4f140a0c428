package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// timer4 is the registers of the ATmega32U4's 10-bit high-speed timer. It has a
// clock domain of its own, which writes take a few cycles to reach.
type timer4 struct {
	*counter
	*timer4State
	spec    *mcu.HighSpeedTimer
	arrival event
}

type timer4State struct {
	// The count and the clock selection on their way to the counter.
	countDue, clockDue uint64
	nextCount          uint16
	selection          byte

	divider prescaler
}

const (
	timer4Max        = 0x3FF
	timer4LeastTop   = 3
	timer4SyncCycles = 3
)

func (c *Chip) wireTimer4(spec *mcu.HighSpeedTimer) {
	t := &timer4{timer4State: &c.timer4State, spec: spec}
	t.counter = c.newCounter(timer4Max, spec.Overflow, t.readControls)
	t.arrival = c.newEvent(t.arrive)
	pll := c.model.USB
	controls := []mcu.Bits{spec.Clock, spec.DualSlope, spec.Lock, bitsAt(pll.PLLControl, 0xFF), bitsAt(pll.PLLFrequency, 0xFF)}
	for i, compare := range spec.Compares {
		t.addUnit(compare.Compare, compare.InvertedPin)
		t.wireBuffer(compare.Register, &t.channels[i].buffer, 0, spec.Enhanced)
		controls = append(controls, compare.Output)
	}
	t.wireBuffer(spec.Top, &t.nextTop, timer4LeastTop, mcu.Bits{})
	t.wireShadowBits()
	t.wireCount()
	c.io[spec.PrescalerReset.Address].strobes |= spec.PrescalerReset.Mask
	c.beforeWrite(t.sync, controls...)
	c.afterWrite(t.writeClock, spec.Clock)
	c.afterWrite(t.readControls, controls...)
	c.resets = append(c.resets, func() {
		t.syncedAt = c.cycle
		t.nextTop = 0xFF
		t.countDue = never
		t.clockDue = never
		t.readControls(c.cycle)
	})
}

// wireBuffer connects a register. While enhanced is set it has one more bit, for
// half a clock, which is kept but moves no edge.
func (t *timer4) wireBuffer(address uint8, buffer *uint16, least uint16, enhanced mcu.Bits) {
	c := t.chip
	c.io[address].read = func(uint64) byte {
		extra := c.field(enhanced)
		return t.latch(*buffer<<extra | uint16(c.data[address]&extra))
	}
	c.io[address].write = func(low byte, at uint64) {
		t.sync(at)
		c.data[address] = low & c.field(enhanced)
		*buffer = max((uint16(*t.temp)<<8|uint16(low))>>c.field(enhanced)&timer4Max, least)
		t.loadBuffers(loadAtOnce)
		t.bookNext()
	}
}

// wireShadowBits makes the upper half of TCCR4C a second view of that of TCCR4A.
func (t *timer4) wireShadowBits() {
	const shadowed = 0xF0
	c := t.chip
	a := t.spec.Compares[0].Output.Address
	shadow := t.spec.Compares[2].Output.Address
	mirror := func(from, to uint8) {
		c.afterWrite(func(uint64) { c.data[to] = c.data[to]&^shadowed | c.data[from]&shadowed }, bitsAt(from, shadowed))
	}
	mirror(a, shadow)
	mirror(shadow, a)
}

func (t *timer4) wireCount() {
	c := t.chip
	t.temp = &c.data[t.spec.High]
	c.redirectRead(t.spec.High, t.spec.High)
	c.io[t.spec.High].write = func(high byte, _ uint64) { *t.temp = high & 7 }
	c.io[t.spec.Count].read = func(at uint64) byte { return t.latch(t.readCount(at)) }
	c.io[t.spec.Count].write = func(low byte, at uint64) {
		t.nextCount = t.widen(low)
		t.countDue = at + timer4SyncCycles
		t.bookArrival()
	}
}

func (t *timer4) writeClock(at uint64) {
	if t.chip.isSet(t.spec.PrescalerReset) {
		t.divider.reset(at)
	}
	t.clockDue = at + timer4SyncCycles
	t.bookArrival()
}

func (t *timer4) bookArrival() { t.chip.book(t.arrival, min(t.countDue, t.clockDue)) }

func (t *timer4) arrive(at uint64) {
	t.sync(at)
	if t.countDue == at {
		t.setCount(t.nextCount)
		t.countDue = never
	}
	if t.clockDue == at {
		t.selection = t.chip.field(t.spec.Clock)
		t.clockDue = never
	}
	t.selectClock(at)
	t.reschedule()
	t.bookArrival()
}

func (t *timer4) selectClock(at uint64) {
	c := t.chip
	rate, running := c.pllTimerRate()
	t.rate = rate
	t.shift = max(t.selection, 1) - 1
	t.ticking = t.selection != 0 && running && !c.clockHalted
	t.origin = t.divider.use(t.event, t.ticking, at)
}

func (t *timer4) readControls(at uint64) {
	c := t.chip
	anyPWM := false
	for i, compare := range t.spec.Compares {
		com := c.field(compare.Output)
		pwm := c.isSet(compare.PWM)
		w := plainWaveform(com)
		if pwm && com != 0 {
			w = pwmWaveform((action(com) == setOutput) != c.isSet(t.spec.InvertPWM))
			w.complementary = com == 1
		}
		t.setWaveform(i, w, !pwm && c.isSet(compare.Force), at)
		anyPWM = anyPWM || pwm
	}
	t.setShape(t.shapeFor(anyPWM))
	t.selectClock(at)
	t.reschedule()
}

func (t *timer4) shapeFor(pwm bool) shape {
	s := shape{overflowAtTop: true}
	if pwm {
		s = shapes[fastPWM]
		if t.chip.isSet(t.spec.DualSlope) {
			s = shapes[frequencyCorrectPWM]
		}
	}
	if t.chip.isSet(t.spec.Lock) {
		s.load = loadNever
	}
	s.topIsLimit = true
	return s
}
