package avr

import (
	"math/bits"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// What an external interrupt senses.
const (
	senseLowLevel = iota
	senseAnyEdge
	senseFalling
	senseRising
)

func (c *Chip) wirePinInterrupts() {
	for _, spec := range c.model.PinInterrupts {
		c.wirePinInterrupt(spec)
	}
	for _, spec := range c.model.PinChanges {
		c.wirePinChange(spec)
	}
}

func (c *Chip) wirePinInterrupt(spec mcu.PinInterrupt) {
	p := c.portOf(spec.Pin)
	mask := spec.Pin.Mask()
	sense := func() byte {
		if bits.OnesCount8(spec.Sense.Mask) == 1 {
			return senseFalling + c.field(spec.Sense)
		}
		return c.field(spec.Sense)
	}
	c.wireInterrupt(spec.Interrupt).requested = func() bool {
		if sense() == senseLowLevel {
			return p.levels()&mask == 0
		}
		return c.isSet(spec.Flag)
	}
	c.afterWrite(func(uint64) {
		if sense() == senseLowLevel {
			c.unset(spec.Flag)
		}
	}, spec.Sense)
	p.listen(listener{
		pins: func() byte { return withBits(0, mask, sense() != senseLowLevel || c.isSet(spec.Enable)) },
		edge: func(changed, levels byte, _ uint64) {
			edge := byte(senseFalling)
			if levels&mask != 0 {
				edge = senseRising
			}
			if changed&mask != 0 && (sense() == senseAnyEdge || sense() == edge) {
				c.set(spec.Flag)
			}
		},
	}, spec.Sense, spec.Enable)
}

func (c *Chip) wirePinChange(spec mcu.PinChange) {
	c.wireInterrupt(spec.Interrupt)
	c.ports[spec.Port].listen(listener{
		pins: func() byte { return c.data[spec.Mask] },
		edge: func(changed, _ byte, _ uint64) {
			if changed&c.data[spec.Mask] != 0 {
				c.set(spec.Flag)
			}
		},
	}, bitsAt(spec.Mask, 0xFF))
}
