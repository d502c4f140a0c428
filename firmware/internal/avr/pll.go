package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// Bits of PLLCSR and PLLFRQ.
const (
	pllEnable = 1 << 1
	pllLocked = 1 << 0

	pllTimerDivider = 3 << 4
	pllFrequency    = 0x0F
	pll48MHz        = 4
)

const pllLockCycles = 1600 // the 100 µs that the datasheet says to wait

func (c *Chip) wirePLL(spec *mcu.USB) {
	control := &c.data[spec.PLLControl]
	locked := c.newEvent(func(uint64) { *control |= pllLocked })
	c.io[spec.PLLControl].readOnly = pllLocked
	c.afterWrite(func(at uint64) {
		switch {
		case *control&pllEnable == 0:
			*control &^= pllLocked
			c.book(locked, never)
		case *control&pllLocked == 0 && !c.isBooked(locked):
			c.book(locked, at+pllLockCycles)
		}
	}, bitsAt(spec.PLLControl, pllEnable))
	c.resets = append(c.resets, func() { c.data[spec.PLLFrequency] = pll48MHz })
}

// pllTimerRate returns the rate of Timer4's clock, and whether it runs.
func (c *Chip) pllTimerRate() (rate uint16, running bool) {
	setting := c.data[c.model.USB.PLLFrequency]
	divider := uint16(setting & pllTimerDivider >> 4)
	if divider == 0 {
		return 0, true
	}
	const cpuMHz = 16
	pllMHz := 16 + 8*uint16(setting&pllFrequency)
	halves := divider + 1 // it divides by 1, 1.5 or 2
	return pllMHz * (2 * cpuRate / cpuMHz) / halves, c.data[c.model.USB.PLLControl]&pllEnable != 0
}
