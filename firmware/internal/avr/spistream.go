package avr

import "github.com/vblank/vblank/firmware/internal/avr/ir"

// While a display has promised to take bytes without answering, blocks do the SPI
// master's work themselves, on an [ir.Stream]. So a whole transfer is one burst,
// whatever loop sends it, and the display gets its bytes in one call.

// streamOrigin is how a stream stood when it was opened.
type streamOrigin struct {
	cycle  uint64 // at which the stream's time is zero
	count  int64
	flagAt int64
	seen   byte
}

// StreamSPI is [Chip.DeferSPI] with one more promise: that those bytes are all
// answered with 0xFF. The chip may then hand any of them to receive in place of
// OnSPI, in runs, with the cycle at which the last one was out.
func (c *Chip) StreamSPI(count int, receive func(out []byte, lastCycle uint64)) {
	c.DeferSPI(count)
	c.spi.receiveRun = receive
}

func (s *spi) canStream() bool {
	const mode = spiInterrupt | spiEnable | spiLSBFirst | spiMaster
	return s.receiveRun != nil && s.chip.spin == notSpinning &&
		*s.control&mode == spiEnable|spiMaster && (*s.status|s.seenDone)&spiCollision == 0 && s.in == ir.SPIReply
}

// openStream hands the master over to blocks, if it can, for a burst whose budget ends at a cycle.
func (s *spi) openStream(stream *ir.Stream, budgetEnd uint64) {
	if !s.canStream() {
		return
	}
	c := s.chip
	stream.Limit = int64(min(c.deferredSPI, ir.StreamBytes))
	stream.Count = 0
	stream.ByteCycles = int64(s.byteCycles())
	stream.EndAt = int64(s.safeAt-budgetEnd) - ir.SPIPauseCycles
	stream.FlagAt = ir.Never
	stream.Status = *s.status &^ spiDone
	stream.Seen = s.seenDone
	if c.isBooked(s.shifted) {
		stream.Bytes[0] = s.out
		stream.Count = 1
		stream.FlagAt = stream.EndAt
	}
	if *s.status&spiDone != 0 {
		stream.FlagAt = int64(c.cycle - budgetEnd)
	}
	s.origin = streamOrigin{budgetEnd, stream.Count, stream.FlagAt, stream.Seen}
}

// closeStream takes the master back after a burst.
func (s *spi) closeStream(stream *ir.Stream) {
	stream.Limit = 0
	spinCycles := uint64(stream.SpinCycles)
	stream.SpinCycles = 0
	if s.origin == (streamOrigin{s.origin.cycle, stream.Count, stream.FlagAt, stream.Seen}) {
		return
	}
	c := s.chip
	*s.status = withBits(stream.Status, spiDone, stream.FlagAt <= int64(c.cycle-s.origin.cycle))
	s.seenDone = stream.Seen
	c.bookSpin(spinCycles)
	if stream.Count > 0 {
		s.deliver(stream.Bytes[:stream.Count], s.origin.cycle+uint64(stream.EndAt), s.origin.cycle+uint64(stream.EarlierEndAt))
	}
}

// deliver hands over the bytes of a stream that are out, given when the last two end.
func (s *spi) deliver(sent []byte, end, earlierEnd uint64) {
	c := s.chip
	s.out = sent[len(sent)-1]
	s.safeAt = end + ir.SPIPauseCycles
	c.book(s.shifted, never)
	if end > c.cycle {
		c.bookAs(s.shifted, end, true)
		sent = sent[:len(sent)-1]
		end = earlierEnd
	}
	if len(sent) > 0 {
		c.deferredSPI -= len(sent)
		s.receiveRun(sent, end)
	}
}

// bookSpin moves cycles that blocks spent in polls to where the reference path counts them.
func (c *Chip) bookSpin(cycles uint64) {
	c.charge()
	*c.account() -= cycles
	c.spin = spinning
	*c.account() += cycles
	c.spin = notSpinning
}
