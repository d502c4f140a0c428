package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// Bits of ACSR.
const (
	comparatorOff     = 1 << 7
	comparatorBandgap = 1 << 6
	comparatorHigh    = 1 << 5
	comparatorFlag    = 1 << 4
	comparatorSense   = 3
)

// comparator is the analog comparator. It compares when the program touches its
// register, so it misses an output that has come and gone in between.
type comparator struct {
	chip    *Chip
	spec    *mcu.Comparator
	control *byte
}

func (c *Chip) wireComparator(spec *mcu.Comparator) {
	k := &comparator{chip: c, spec: spec, control: &c.data[spec.Control]}
	register := bitsAt(spec.Control, 0xFF)
	c.io[spec.Control].readOnly = comparatorHigh
	c.io[spec.Control].flags = comparatorFlag
	c.beforeRead(k.compare, register)
	c.beforeWrite(k.compare, register)
	c.afterWrite(k.compare, register)
}

func (k *comparator) compare(uint64) {
	high := *k.control&comparatorOff == 0 && k.positive() > k.negative()
	if high == (*k.control&comparatorHigh != 0) {
		return
	}
	*k.control ^= comparatorHigh
	// The edges have the external interrupts' codes, and the others mean any edge.
	if sense := *k.control & comparatorSense; sense < senseFalling || high == (sense == senseRising) {
		*k.control |= comparatorFlag
	}
	k.chip.changesAt(0)
}

func (k *comparator) positive() uint16 {
	if *k.control&comparatorBandgap != 0 {
		return k.spec.Bandgap
	}
	return k.chip.pinVoltage(k.spec.PositivePin)
}

func (k *comparator) negative() uint16 {
	c := k.chip
	switch {
	case c.isSet(k.spec.FromChannels) && *c.adc.control&adcEnable == 0:
		return c.adc.voltage(int(c.field(c.adc.spec.Input) % 8))
	case k.spec.NegativePin == mcu.NoPin:
		return k.spec.Bandgap
	}
	return c.pinVoltage(k.spec.NegativePin)
}
