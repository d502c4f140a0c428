package avr

import "github.com/vblank/vblank/firmware/internal/avr/ir"

// While the USART shifts out a line of pixels, blocks feed it themselves, through an [ir.Shifter].

func (u *usart) canStream() bool {
	c := u.chip
	const control = usartInterrupts | usartReceiver | usartTransmitter
	return c.isBooked(u.shifted) && c.spin == notSpinning && !u.parked &&
		u.format&(usartSPIMode|usartLSBFirst) == usartSPIMode && c.data[u.spec.B]&control == usartTransmitter
}

// openStream hands the transmitter over to blocks, if it can, for a burst whose budget ends at a cycle.
func (u *usart) openStream(shifter *ir.Shifter, budgetEnd uint64) {
	if !u.canStream() {
		return
	}
	c := u.chip
	status := c.data[u.spec.A]
	shifter.Limit = int32(len(shifter.Bytes))
	shifter.Count = 0
	shifter.SpinCycles = 0
	shifter.ByteCycles = int64(8 * u.bitCycles())
	shifter.Status = status &^ usartEmpty
	shifter.EmptyAt = int64(c.cycle - budgetEnd)
	shifter.EndAt = int64(c.dueAt(u.shifted) - budgetEnd)
	if status&usartEmpty == 0 {
		shifter.Bytes[0] = ir.VideoWrite{At: int32(shifter.EndAt), LastLoad: u.bufferSource, Value: u.buffer}
		shifter.Count = 1
		shifter.EmptyAt = shifter.EndAt
		shifter.EndAt += shifter.ByteCycles
	}
}

// closeStream takes the transmitter back. The last byte stays in the buffer, which
// its event, even if that is overdue, will take it from.
func (u *usart) closeStream(shifter *ir.Shifter, budgetEnd uint64) {
	shifter.Limit = 0
	c := u.chip
	if shifter.SpinCycles != 0 {
		c.bookSpin(uint64(shifter.SpinCycles))
	}
	if shifter.Count == 0 {
		return
	}
	for _, sent := range shifter.Bytes[:shifter.Count-1] {
		c.output.Pixels = append(c.output.Pixels, Pixels{
			Cycle: budgetEnd + uint64(sent.At), Source: sent.LastLoad, PitchCycles: uint16(shifter.ByteCycles / 8),
			Bits: PixelBits(sent.Value), Count: 8, Shifted: true,
		})
	}
	last := shifter.Bytes[shifter.Count-1]
	u.buffer = last.Value
	u.bufferSource = last.LastLoad
	c.data[u.spec.A] &^= usartEmpty
	c.bookAs(u.shifted, budgetEnd+uint64(last.At), true)
}
