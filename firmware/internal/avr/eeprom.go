package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// Bits of EECR.
const (
	eepromWriteOnly = 1 << 5
	eepromEraseOnly = 1 << 4
	eepromInterrupt = 1 << 3
	eepromArmed     = 1 << 2
	eepromWriting   = 1 << 1
	eepromRead      = 1 << 0
)

const (
	eepromArmedCycles     = 4
	eepromReadHaltCycles  = 4
	eepromWriteHaltCycles = 2
	eepromHalfWriteCycles = 28_800 // 1.8 ms, to erase or to write but not both
)

// eepromPort is the registers through which the EEPROM is reached.
type eepromPort struct {
	chip              *Chip
	spec              mcu.EEPROM
	control, data     *byte
	disarmed, written event
}

func (c *Chip) wireEEPROM(spec mcu.EEPROM) {
	e := &eepromPort{chip: c, spec: spec, control: &c.data[spec.Control], data: &c.data[spec.Control+1]}
	e.disarmed = c.newEvent(func(uint64) { *e.control &^= eepromArmed })
	e.written = c.newEvent(func(uint64) { *e.control &^= eepromWriting })
	c.wireSource(source{
		Interrupt: mcu.Interrupt{Vector: spec.Vector, Enable: bitsAt(spec.Control, eepromInterrupt)},
		requested: func() bool { return *e.control&eepromWriting == 0 },
	})
	c.io[spec.Control].write = e.writeControl
}

func (e *eepromPort) writeControl(value byte, at uint64) {
	c := e.chip
	was := *e.control
	settings := byte(eepromInterrupt)
	if was&eepromWriting == 0 && !c.model.Classic {
		settings |= eepromEraseOnly | eepromWriteOnly
	}
	*e.control = was&^settings | value&settings
	if value&^was&eepromArmed != 0 {
		*e.control |= eepromArmed
		c.book(e.disarmed, at+eepromArmedCycles+1)
	}
	cell := &c.eeprom[int(c.word(uint16(e.spec.Control)+2))%len(c.eeprom)]
	switch {
	case was&eepromWriting != 0:
	case value&eepromWriting != 0 && was&eepromArmed != 0:
		e.write(cell, at)
		c.cycle += eepromWriteHaltCycles
	case value&eepromRead != 0:
		*e.data = *cell
		c.cycle += eepromReadHaltCycles
	}
}

// write changes the cell at once, so that losing power never leaves it half written.
func (e *eepromPort) write(cell *byte, at uint64) {
	durationCycles := uint64(eepromHalfWriteCycles)
	switch *e.control & (eepromEraseOnly | eepromWriteOnly) {
	case eepromEraseOnly:
		*cell = 0xFF
	case eepromWriteOnly:
		*cell &= *e.data
	default:
		*cell = *e.data
		durationCycles = e.spec.WriteCycles
	}
	*e.control |= eepromWriting
	e.chip.book(e.written, at+durationCycles)
}
