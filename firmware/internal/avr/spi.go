package avr

import (
	"math/bits"

	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Bits of SPCR.
const (
	spiInterrupt = 1 << 7
	spiEnable    = 1 << 6
	spiLSBFirst  = 1 << 5
	spiMaster    = 1 << 4
	spiRate      = 3
)

// Bits of SPSR.
const (
	spiDone      = 1 << 7
	spiCollision = 1 << 6
	spiDouble    = 1 << 0
)

var spiBitCycles = [4]uint64{4, 16, 64, 128}

// spi is the SPI master. It hands whole bytes to the board and leaves its pins alone.
type spi struct {
	*spiState
	chip            *Chip
	control, status *byte
	shifted         event

	receiveRun func(out []byte, lastCycle uint64) // nil unless StreamSPI made the promise
	origin     streamOrigin
}

type spiState struct {
	safeAt   uint64 // the first cycle at which a write is sent intact
	out, in  byte
	seenDone byte // the flags that a read of SPSR showed, which touching SPDR clears
}

func (c *Chip) wireSPI(spec mcu.SPI) {
	status, data := spec.Control+1, spec.Control+2
	s := &spi{spiState: &c.spiState, chip: c, control: &c.data[spec.Control], status: &c.data[status]}
	c.spi = s
	s.shifted = c.newEvent(s.finish)
	c.wireSource(source{Interrupt: mcu.Interrupt{Vector: spec.Vector, Flag: bitsAt(status, spiDone), Enable: bitsAt(spec.Control, spiInterrupt)}})
	c.io[status].readOnly = ^byte(spiDouble)
	c.io[status].read = s.readStatus
	c.io[data] = register{read: s.receive, write: s.send, noInterrupt: true}
	c.afterWrite(c.undefer(s.shifted), bitsAt(spec.Control, spiInterrupt))
	c.wireSPISelect(spec)
}

// DeferSPI lets OnSPI promise that its next calls, up to some number, will not
// stop the run. The chip is then faster, for it may make them late, though
// still before any pin changes and before Run returns. OnEdge may withdraw the
// promise with zero.
func (c *Chip) DeferSPI(calls int) {
	c.deferredSPI = calls
	c.spi.receiveRun = nil
	if e := c.spi.shifted; calls == 0 && c.isBooked(e) {
		c.book(e, c.dueAt(e))
	}
}

func (s *spi) readStatus(uint64) byte {
	s.chip.changesAt(s.chip.dueAt(s.shifted))
	s.seenDone = *s.status & (spiDone | spiCollision)
	return *s.status
}

func (s *spi) clearSeenFlags() {
	*s.status &^= s.seenDone
	s.seenDone = 0
}

func (s *spi) receive(uint64) byte {
	s.chip.changesAt(s.chip.dueAt(s.shifted))
	if s.seenDone != 0 {
		s.clearSeenFlags()
		s.chip.disturb()
	}
	return s.in
}

func (s *spi) send(value byte, at uint64) {
	s.clearSeenFlags()
	switch {
	case *s.control&spiEnable == 0:
		return
	case *s.control&spiMaster == 0:
		s.chip.warn("SPI slave mode")
		return
	case s.chip.isBooked(s.shifted) || at+1 < s.safeAt:
		*s.status |= spiCollision
		return
	case at < s.safeAt:
		// The flag is up, but the shift register is not free for a cycle more.
		value = 0
	}
	s.out = s.onTheWire(value)
	end := at + s.byteCycles()
	s.safeAt = end + ir.SPIPauseCycles
	s.chip.bookAs(s.shifted, end, s.chip.deferredSPI > 0 && *s.control&spiInterrupt == 0)
}

func (s *spi) byteCycles() uint64 {
	return 8 * spiBitCycles[*s.control&spiRate] >> (*s.status & spiDouble)
}

// onTheWire converts between a register's byte and one whose first bit is the highest.
func (s *spi) onTheWire(value byte) byte {
	if *s.control&spiLSBFirst != 0 {
		return bits.Reverse8(value)
	}
	return value
}

func (s *spi) finish(at uint64) {
	s.in = 0xFF
	s.chip.deferredSPI = max(s.chip.deferredSPI-1, 0)
	*s.status |= spiDone
	if exchange := s.chip.config.OnSPI; exchange != nil {
		s.in = s.onTheWire(exchange(s.out, at))
	}
}
