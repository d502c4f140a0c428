package avr

import (
	"math/bits"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Bits of UCSRA.
const (
	usartReceived = 1 << 7
	usartSent     = 1 << 6
	usartEmpty    = 1 << 5
	usartErrors   = 7 << 2
	usartDouble   = 1 << 1
)

// Bits of UCSRB, whose interrupt enables line up with the flags of UCSRA.
const (
	usartInterrupts  = 7 << 5
	usartReceiver    = 1 << 4
	usartTransmitter = 1 << 3
	usartNineBits    = 1 << 2
)

// Bits of UCSRC.
const (
	usartSelectC     = 1 << 7 // on a classic chip
	usartSynchronous = 1 << 6
	usartSPIMode     = 3 << 6
	usartParity      = 1 << 5
	usartTwoStops    = 1 << 3
	usartLSBFirst    = 1 << 2 // in SPI mode
	usartEightBits   = 3 << 1
)

// A usart sends bytes, as serial output or in SPI mode as pixels. Nothing is
// wired to its receiver.
type usart struct {
	*usartState
	chip    *Chip
	spec    mcu.USART
	port    *port
	shifted event
}

type usartState struct {
	bufferSource     uint16 // the last load before the buffer was written
	buffer           byte
	parked           bool // the buffer holds a byte that waits for the transmitter to be on
	format, baudHigh byte // UCSRC and UBRRH, which may share an address
}

func (c *Chip) wireUSART(spec mcu.USART, state *usartState) {
	u := &usart{usartState: state, chip: c, spec: spec, port: c.portOf(spec.TransmitPin)}
	u.shifted = c.newEvent(u.finish)
	if spec.TransmitPin == c.config.Video {
		c.videoUSART = u
	}
	interrupt := func(offset int, mask byte) mcu.Interrupt {
		return mcu.Interrupt{Vector: spec.Vector + offset, Flag: bitsAt(spec.A, mask), Enable: bitsAt(spec.B, mask)}
	}
	c.wireSource(source{Interrupt: interrupt(0, usartReceived), held: true})
	c.wireSource(source{Interrupt: interrupt(1, usartEmpty), held: true})
	c.wireInterrupt(interrupt(2, usartSent))
	c.io[spec.A].readOnly = usartReceived | usartEmpty | usartErrors
	c.beforeWrite(func(uint64) {}, bitsAt(spec.BaudLow, 0xFF)) // a deferred event must not see the new rate
	c.afterWrite(u.claimPin, bitsAt(spec.B, usartTransmitter))
	c.afterWrite(u.submit, bitsAt(spec.B, usartTransmitter))
	c.afterWrite(c.undefer(u.shifted), bitsAt(spec.B, 0xFF))
	c.io[spec.A].read = u.readStatus
	c.io[spec.Data] = register{read: u.receive, write: u.send, noInterrupt: true}
	u.wireFormat()
	c.resets = append(c.resets, func() { c.data[spec.A], u.format = usartEmpty, usartEightBits })
}

func (u *usart) wireFormat() {
	format, baud := &u.chip.io[u.spec.C], &u.chip.io[u.spec.BaudHigh]
	format.read = func(uint64) byte { return u.format }
	format.write = func(value byte, _ uint64) { u.format = value }
	baud.read = func(uint64) byte { return u.baudHigh }
	baud.write = func(value byte, _ uint64) {
		if baud == format && value&usartSelectC != 0 {
			u.format = value &^ usartSelectC
		} else {
			u.baudHigh = value & 0x0F
		}
	}
}

func (u *usart) spiMode() bool { return u.format&usartSPIMode == usartSPIMode }

// claimPin makes the pin an output that idles high while the transmitter is on,
// and until it has sent all that it holds.
func (u *usart) claimPin(at uint64) {
	p, mask := u.port, u.spec.TransmitPin.Mask()
	on := u.chip.data[u.spec.B]&usartTransmitter != 0 || u.chip.isBooked(u.shifted)
	if on == (p.forcedOut&mask != 0) {
		return
	}
	was := p.sync(at)
	p.forcedOut = withBits(p.forcedOut, mask, on)
	p.taken = withBits(p.taken, mask, on)
	p.takenHigh = withBits(p.takenHigh, mask, on)
	p.settle(was, at)
}

func (u *usart) readStatus(uint64) byte {
	u.chip.changesAt(u.chip.dueAt(u.shifted))
	return u.chip.data[u.spec.A]
}

func (u *usart) receive(at uint64) byte {
	c := u.chip
	if u.readStatus(at)&usartReceived == 0 {
		return 0
	}
	c.data[u.spec.A] &^= usartReceived
	c.disturb()
	return 0xFF
}

func (u *usart) send(value byte, at uint64) {
	if c := u.chip; c.data[u.spec.A]&usartEmpty != 0 {
		u.buffer, u.bufferSource, u.parked = value, c.lastLoad, true
		u.submit(at)
	}
}

// submit gives the transmitter the byte last written, once it is on. Until then
// the buffer counts as empty, and can be written again.
func (u *usart) submit(at uint64) {
	c := u.chip
	if !u.parked || c.data[u.spec.B]&usartTransmitter == 0 {
		return
	}
	u.parked = false
	if !u.spiMode() {
		c.output.Serial = append(c.output.Serial, u.buffer)
	}
	c.data[u.spec.A] &^= usartEmpty
	if !c.isBooked(u.shifted) {
		u.shift(at)
	}
}

// shift moves the buffer into the shift register.
func (u *usart) shift(at uint64) {
	c, bitCycles := u.chip, u.bitCycles()
	c.data[u.spec.A] |= usartEmpty
	c.bookAs(u.shifted, at+bitCycles*u.frameBits(), c.data[u.spec.B]&(usartInterrupts|usartTransmitter) == usartTransmitter)
	if u.spiMode() && u.spec.TransmitPin == c.config.Video {
		pixels := Pixels{Cycle: at, Source: u.bufferSource, PitchCycles: uint16(bitCycles), Bits: PixelBits(u.buffer), Count: 8, Shifted: true}
		if u.format&usartLSBFirst != 0 {
			pixels.Bits = PixelBits(bits.Reverse8(u.buffer))
		}
		c.output.Pixels = append(c.output.Pixels, pixels)
	}
}

func (u *usart) finish(at uint64) {
	status := &u.chip.data[u.spec.A]
	if u.spiMode() && u.chip.data[u.spec.B]&usartReceiver != 0 {
		*status |= usartReceived
	}
	if *status&usartEmpty == 0 {
		u.shift(at)
		return
	}
	*status |= usartSent
	u.claimPin(at)
}

func (u *usart) bitCycles() uint64 {
	divisor := uint64(u.baudHigh)<<8 + uint64(u.chip.data[u.spec.BaudLow]) + 1
	switch {
	case u.format&usartSynchronous != 0:
		return 2 * divisor
	case u.chip.data[u.spec.A]&usartDouble != 0:
		return 8 * divisor
	}
	return 16 * divisor
}

func (u *usart) frameBits() uint64 {
	if u.spiMode() {
		return 8
	}
	const startAndStop, fewestDataBits = 2, 5
	extras := u.format&(usartParity|usartTwoStops) | u.chip.data[u.spec.B]&usartNineBits
	return startAndStop + fewestDataBits + uint64(u.format&usartEightBits>>1) + uint64(bits.OnesCount8(extras))
}
