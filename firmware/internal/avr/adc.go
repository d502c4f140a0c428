package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Bits of ADCSRA.
const (
	adcEnable      = 1 << 7
	adcConverting  = 1 << 6
	adcAutoTrigger = 1 << 5
	adcDone        = 1 << 4
	adcInterrupt   = 1 << 3
	adcPrescaler   = 7
)

const (
	adcLeftAdjust  = 1 << 5 // in ADMUX
	adcFirstClocks = 25
	adcClocks      = 13
	adcChannels    = 14
	adcUpperInputs = 32 // the input that selects channel 8
	adcMax         = 0x3FF
)

// adc is the analog to digital converter.
type adc struct {
	*adcState
	chip      *Chip
	spec      *mcu.ADC
	control   *byte
	converted event
}

type adcState struct {
	enabledAt uint64 // its prescaler runs from here
	startsAt  uint64 // the latest conversion's input can change up to here
	result    uint16
	input     byte // of the conversion under way
	warm      bool // it has converted since it was enabled
	locked    bool // ADCL was read, and ADCH not yet

	// Without power, ADCSRA reads zero and a conversion stands still.
	off           bool
	frozenControl byte
	frozenCycles  uint64 // that the conversion still needs
}

func (c *Chip) wireADC(spec *mcu.ADC) {
	control := spec.Result + 2
	a := &adc{adcState: &c.adcState, chip: c, spec: spec, control: &c.data[control]}
	a.converted = c.newEvent(a.finish)
	c.wireInterrupt(mcu.Interrupt{Vector: spec.Vector, Flag: bitsAt(control, adcDone), Enable: bitsAt(control, adcInterrupt)})
	c.io[control].readOnly = adcConverting
	c.io[control].write = a.writeControl
	c.io[spec.Input.Address].write = func(value byte, _ uint64) {
		if !a.off {
			c.storeRegister(spec.Input.Address, value)
		}
	}
	c.afterWrite(a.selectInput, spec.Input, spec.UpperInputs)
	c.afterWrite(a.switchPower, spec.PowerOff)
	c.io[spec.Result].read = func(uint64) byte { return byte(a.read(true)) }
	c.io[spec.Result+1].read = func(uint64) byte { return byte(a.read(false) >> 8) }
	c.adc = a
	c.wireComparator(&c.model.Comparator)
	c.wireInputSwitches()
}

func (a *adc) writeControl(value byte, at uint64) {
	if a.off {
		return
	}
	if value&^*a.control&adcEnable != 0 {
		a.enabledAt = at
		a.warm = false
	}
	a.chip.storeRegister(a.spec.Result+2, value)
	a.obey(value, at)
}

// switchPower stops the converter as it is, or lets it go on from there.
func (a *adc) switchPower(at uint64) {
	c := a.chip
	if a.off == c.isSet(a.spec.PowerOff) {
		return
	}
	a.off = !a.off
	*a.control, a.frozenControl = a.frozenControl, *a.control
	switch {
	case a.frozenControl&adcConverting != 0:
		a.frozenCycles = c.dueAt(a.converted) - at
		c.book(a.converted, never)
	case *a.control&adcConverting != 0:
		c.book(a.converted, at+a.frozenCycles)
	}
	c.enabled &^= 1 << a.spec.Vector
	if *a.control&adcInterrupt != 0 {
		c.enabled |= 1 << a.spec.Vector
	}
}

func (a *adc) obey(control byte, at uint64) {
	if control&adcEnable == 0 {
		*a.control &^= adcConverting
		a.chip.book(a.converted, never)
		return
	}
	if control&adcAutoTrigger != 0 && a.chip.isSet(a.spec.Trigger) {
		a.chip.warn("triggering the ADC from another peripheral")
	}
	if control&adcConverting != 0 {
		a.startIfIdle(at)
	}
}

func (a *adc) read(lock bool) uint16 {
	if a.off {
		return 0
	}
	a.locked = lock
	if a.chip.data[a.spec.Input.Address]&adcLeftAdjust != 0 {
		return a.result << 6
	}
	return a.result
}

// startIfIdle starts a conversion at the ADC's next clock.
func (a *adc) startIfIdle(at uint64) {
	if *a.control&(adcEnable|adcConverting) != adcEnable {
		return
	}
	clockCycles := uint64(1) << max(*a.control&adcPrescaler, 1)
	clocks := uint64(adcFirstClocks)
	if a.warm {
		clocks = adcClocks
	}
	*a.control |= adcConverting
	a.startsAt = at + (a.enabledAt-at)&(clockCycles-1)
	a.warm = true
	a.selectInput(at)
	a.chip.book(a.converted, a.startsAt+clocks*clockCycles)
}

func (a *adc) selectInput(at uint64) {
	if c := a.chip; at <= a.startsAt {
		a.input = c.field(a.spec.Input) + adcUpperInputs*c.field(a.spec.UpperInputs)
	}
}

func (a *adc) finish(at uint64) {
	if sample := a.sample(); !a.locked {
		a.result = sample
	}
	*a.control = *a.control&^adcConverting | adcDone
	if freeRunning := *a.control&adcAutoTrigger != 0 && !a.chip.isSet(a.spec.Trigger); freeRunning {
		a.startIfIdle(at)
	}
}

func (a *adc) sample() uint16 {
	input := int(a.input)
	switch {
	case input < 8:
		return a.sampleChannel(input)
	case adcUpperInputs <= input && input < adcUpperInputs+adcChannels-8:
		return a.sampleChannel(input - adcUpperInputs + 8)
	}
	for _, row := range a.spec.Differential {
		if offset := a.input - row.FirstInput; offset < row.Inputs {
			difference := int(a.sampleChannel(row.FirstPositive+int(offset))) - int(a.sampleChannel(row.Negative))
			return uint16(max(-512, min(difference*row.Gain/2, 511))) & adcMax
		}
	}
	return a.spec.Internal[a.input]
}

func (a *adc) sampleChannel(channel int) uint16 {
	sample := a.voltage(channel)
	a.chip.conversions[channel]++
	return sample
}

// voltage returns what a channel's next conversion would give. A pin that is an
// output has its own level, whatever is wired to it.
func (a *adc) voltage(channel int) uint16 {
	c := a.chip
	if channel < len(a.spec.Pins) && c.IsOutput(a.spec.Pins[channel]) {
		return c.pinVoltage(a.spec.Pins[channel])
	}
	if c.config.ADC == nil {
		return 0
	}
	return min(c.config.ADC(channel, c.conversions[channel]), adcMax)
}

func (c *Chip) pinVoltage(pin mcu.Pin) uint16 {
	if c.Level(pin) {
		return adcMax
	}
	return 0
}

// wireInputSwitches makes a pin whose digital input is off read low.
func (c *Chip) wireInputSwitches() {
	for _, p := range c.ports {
		switches := slices.DeleteFunc(slices.Clone(c.model.InputSwitches), func(s mcu.InputSwitch) bool { return c.portOf(s.Pin) != p })
		if p == nil || len(switches) == 0 {
			continue
		}
		read := c.io[p.pin].read
		c.io[p.pin].read = func(at uint64) byte {
			levels := read(at)
			for _, s := range switches {
				if c.isSet(s.Off) {
					levels &^= s.Pin.Mask()
				}
			}
			return levels
		}
	}
}
