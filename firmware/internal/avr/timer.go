package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// A timer is the registers of an 8- or 16-bit timer/counter.
type timer struct {
	*counter
	spec *mcu.Timer
}

// A timerMode is a value of the WGM bits.
type timerMode struct {
	kind modeKind
	top  uint16 // a constant, topFromCompareA or topFromCapture
}

type modeKind uint8

const (
	reservedMode modeKind = iota
	plainMode             // normal, or clear on compare
	fastPWM
	phaseCorrectPWM
	frequencyCorrectPWM
)

const (
	topFromCompareA = 1
	topFromCapture  = 2
)

var narrowModes = [8]timerMode{
	0: {plainMode, 0xFF},
	1: {phaseCorrectPWM, 0xFF},
	2: {plainMode, topFromCompareA},
	3: {fastPWM, 0xFF},
	5: {phaseCorrectPWM, topFromCompareA},
	7: {fastPWM, topFromCompareA},
}

var wideModes = [16]timerMode{
	0:  {plainMode, 0xFFFF},
	1:  {phaseCorrectPWM, 0x00FF},
	2:  {phaseCorrectPWM, 0x01FF},
	3:  {phaseCorrectPWM, 0x03FF},
	4:  {plainMode, topFromCompareA},
	5:  {fastPWM, 0x00FF},
	6:  {fastPWM, 0x01FF},
	7:  {fastPWM, 0x03FF},
	8:  {frequencyCorrectPWM, topFromCapture},
	9:  {frequencyCorrectPWM, topFromCompareA},
	10: {phaseCorrectPWM, topFromCapture},
	11: {phaseCorrectPWM, topFromCompareA},
	12: {plainMode, topFromCapture},
	14: {fastPWM, topFromCapture},
	15: {fastPWM, topFromCompareA},
}

var shapes = [...]shape{
	fastPWM:             {load: loadAtTop, overflowAtTop: true},
	phaseCorrectPWM:     {load: loadAtTop, dualSlope: true},
	frequencyCorrectPWM: {load: loadAtBottom, dualSlope: true},
}

func (m timerMode) fixedTop() bool { return m.top > topFromCapture }

// The prescalers' taps, as powers of two, by the clock select bits less one.
var (
	sharedTaps = []uint8{0, 3, 6, 8, 10}
	ownTaps    = []uint8{0, 3, 5, 6, 7, 8, 10}
)

// The clock selections that count edges on a pin.
const (
	clockOnFalling = 6
	clockOnRising  = 7
)

func (c *Chip) wireTimer(spec *mcu.Timer) {
	t := &timer{spec: spec}
	maxCount := uint16(0xFF)
	if spec.Wide {
		maxCount = 0xFFFF
	}
	t.counter = c.newCounter(maxCount, spec.Overflow, t.readControls)
	controls := append([]mcu.Bits{spec.Clock, spec.PowerOff, spec.PrescalerReset}, spec.Mode...)
	for i, compare := range spec.Compares {
		t.addUnit(compare, mcu.NoPin)
		t.wireCompareRegister(i, compare.Register)
		controls = append(controls, compare.Output, compare.Force)
	}
	c.beforeWrite(t.sync, controls...)
	c.afterWrite(t.readControls, controls...)
	t.wireCount()
	t.wireClockPin()
	if spec.Wide {
		t.temp = &c.data[spec.Count+1]
		t.wireCapture()
	}
	c.resets = append(c.resets, func() {
		t.syncedAt = c.cycle
		t.readControls(c.cycle)
	})
}

// wirePrescalerResets lets each reset bit clear itself, unless it is being held.
// It must be wired before the timers, which then see the reset done.
func (c *Chip) wirePrescalerResets() {
	c.afterWrite(func(at uint64) {
		for i := range c.model.Timers {
			spec := &c.model.Timers[i]
			if c.isSet(spec.PrescalerReset) {
				c.prescalerOf(spec).reset(at)
			}
			if !c.isSet(c.model.PrescalerHold) {
				c.unset(spec.PrescalerReset)
			}
		}
	}, c.model.Timers[0].PrescalerReset)
}

func (c *Chip) prescalerOf(spec *mcu.Timer) *prescaler {
	if spec.OwnPrescaler {
		return &c.ownPrescaler
	}
	return &c.sharedPrescaler
}

func (t *timer) readMode() timerMode {
	var number int
	for i, bit := range t.spec.Mode {
		number |= int(t.chip.field(bit)) << i
	}
	mode := narrowModes[number&7]
	if t.spec.Wide {
		mode = wideModes[number]
	}
	// Firmware passes through reserved modes as it writes one register after another.
	if mode.kind == reservedMode {
		return timerMode{plainMode, t.max}
	}
	return mode
}

func (t *timer) readControls(at uint64) {
	t.mode = t.readMode()
	shape := shapes[t.mode.kind]
	shape.flagsTop = t.mode.top == topFromCapture
	shape.topIsCompared = !t.mode.fixedTop()
	t.setShape(shape)
	t.findTop()
	t.selectClock(at)
	for i, compare := range t.spec.Compares {
		force := t.mode.kind == plainMode && t.chip.isSet(compare.Force)
		t.setWaveform(i, t.waveform(i), force, at)
	}
	t.reschedule()
}

func (t *timer) findTop() {
	switch t.mode.top {
	case topFromCompareA:
		t.top = t.channels[0].compare
		t.nextTop = t.channels[0].buffer
	case topFromCapture:
		t.top = t.chip.word(uint16(t.spec.Capture.Register))
		t.nextTop = t.top
	default:
		t.top = t.mode.top
		t.nextTop = t.mode.top
	}
}

func (t *timer) powered() bool { return !t.chip.isSet(t.spec.PowerOff) && !t.chip.clockHalted }

func (t *timer) selectClock(at uint64) {
	c := t.chip
	taps := sharedTaps
	if t.spec.OwnPrescaler {
		taps = ownTaps
	}
	t.clock = clock{}
	if selection := int(c.field(t.spec.Clock)); 1 <= selection && selection <= len(taps) {
		t.shift = taps[selection-1]
		// The undivided clock does not pass through the prescaler.
		held := t.shift > 0 && c.isSet(t.spec.PrescalerReset)
		t.ticking = t.powered() && !held
	}
	t.origin = c.prescalerOf(t.spec).use(t.event, t.ticking && t.shift > 0, at)
}

func (t *timer) waveform(unit int) waveform {
	com := t.chip.field(t.spec.Compares[unit].Output)
	togglesInPWM := unit == 0 && !t.mode.fixedTop()
	switch {
	case t.mode.kind == plainMode, action(com) == toggleOutput && togglesInPWM:
		return plainWaveform(com)
	case action(com) >= clearOutput:
		return pwmWaveform(action(com) == setOutput)
	}
	return waveform{}
}

// wireRegister connects a register as wide as the timer. The upper byte of a
// wide one is written first, and waits in the byte that they all share.
func (t *timer) wireRegister(address uint8, write func(value uint16)) {
	t.chip.io[address].noInterrupt = true
	t.chip.io[address].write = func(low byte, at uint64) {
		t.sync(at)
		write(t.widen(low))
		t.bookNext()
	}
	if t.spec.Wide {
		t.chip.redirectWrite(address+1, t.spec.Count+1)
	}
}

// wireLatchedRead connects a register whose upper byte is latched when the lower is read.
func (t *timer) wireLatchedRead(address uint8, read func(at uint64) uint16) {
	t.chip.io[address].read = func(at uint64) byte { return t.latch(read(at)) }
	if t.spec.Wide {
		t.chip.redirectRead(address+1, t.spec.Count+1)
	}
}

func (t *timer) wireCount() {
	t.wireRegister(t.spec.Count, t.setCount)
	t.wireLatchedRead(t.spec.Count, t.readCount)
}

func (t *timer) wireCompareRegister(unit int, address uint8) {
	ch := &t.channels[unit]
	t.wireRegister(address, func(value uint16) {
		if t.mode.fixedTop() {
			value &= t.mode.top
		}
		t.chip.data[address] = byte(value)
		if t.spec.Wide {
			t.chip.data[address+1] = byte(value >> 8)
		}
		ch.buffer = value
		t.loadBuffers(loadAtOnce)
		t.findTop()
	})
	// Video code often writes the same value on every line, which need not disturb the period.
	write := t.chip.io[address].write
	t.chip.io[address].write = func(low byte, at uint64) {
		if t.widen(low) != ch.buffer || t.mode.fixedTop() {
			write(low, at)
		}
	}
}

func (t *timer) wireCapture() {
	c := t.chip
	spec := t.spec.Capture
	register := uint16(spec.Register)
	t.topFlag = spec.Flag
	t.wireInterrupt(spec.Interrupt)
	t.wireLatchedRead(spec.Register, func(uint64) uint16 { return c.word(register) })
	t.wireRegister(spec.Register, func(value uint16) {
		c.setWord(register, value)
		t.findTop()
	})
	p := c.portOf(spec.Pin)
	mask := spec.Pin.Mask()
	p.capturing |= mask
	p.listen(listener{
		pins: func() byte { return withBits(0, mask, c.isSet(spec.Enable)) },
		edge: func(changed, levels byte, at uint64) {
			if changed&mask&p.sensed() != 0 && (levels&mask != 0) == c.isSet(spec.Rising) && !t.shape.flagsTop {
				c.setWord(register, t.readCount(at))
				c.set(spec.Flag)
			}
		},
	}, spec.Enable)
}

func (t *timer) wireClockPin() {
	c := t.chip
	mask := t.spec.ClockPin.Mask()
	p := c.portOf(t.spec.ClockPin)
	if p == nil {
		return
	}
	p.listen(listener{
		pins: func() byte { return withBits(0, mask, c.field(t.spec.Clock) >= clockOnFalling) },
		edge: func(changed, levels byte, at uint64) {
			edge := byte(clockOnFalling)
			if levels&mask != 0 {
				edge = clockOnRising
			}
			if changed&mask != 0 && c.field(t.spec.Clock) == edge && t.powered() {
				t.tick(at)
			}
		},
	}, t.spec.Clock)
}
