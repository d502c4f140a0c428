package avr

import "github.com/vblank/vblank/firmware/internal/avr/ir"

// Display drivers count cycles rather than poll, so on the steady clock a write
// to SPI takes the whole time of its byte. The status then has nothing to wait
// for, and reading it is free.

// An earlierReply is what SPDR would still hold on the chip while the next byte is
// on its way. Drivers of flash chips fetch it right after starting that byte.
type earlierReply struct {
	untilTrueCycle uint64
	value          byte
}

func (s *steadyClock) wireEarlierReply() {
	c := s.chip
	data := &c.io[c.model.SPI.Control+2]
	readLatest := data.read
	data.read = func(at uint64) byte {
		early := c.spi.seenDone == 0 && s.holdsEarlierReply()
		latest := readLatest(at)
		if early {
			return s.earlierReply.value
		}
		return latest
	}
}

func (s *steadyClock) holdsEarlierReply() bool {
	return s.chip.TrueCycles() <= s.earlierReply.untilTrueCycle
}

// finishSPIWrite lets the byte go out, and keeps the reply that its own replaces.
func (s *steadyClock) finishSPIWrite() {
	c := s.chip
	earlier := c.spi.in
	c.setTime(s.now)
	c.catchUp(s.now)
	s.earlierReply = earlierReply{}
	if c.spi.in != earlier {
		s.earlierReply.value = earlier
		s.earlierReply.untilTrueCycle = c.TrueCycles() + c.spi.byteCycles()
	}
}

// sendsOnSPI reports whether a write to an address would start a byte.
func (s *steadyClock) sendsOnSPI(address uint8) bool {
	const mode = spiEnable | spiMaster
	return address == s.chip.model.SPI.Control+2 && *s.chip.spi.control&mode == mode
}

func (s *steadyClock) spiPeriodCycles() uint64 { return s.chip.spi.byteCycles() + writeCycles }

// spendOnSPI puts off making up for computing, which so comes out the same for
// bytes that are sent one by one and in a stream.
func (s *steadyClock) spendOnSPI(cycles uint64) {
	s.spiCycles += cycles
	s.speakerEdges = 0
	s.justWrote = true
	s.poll.forget()
	if !s.turn.absorb(cycles) {
		s.now += cycles
	}
}

// runPlain is [Chip.runPlain], which also sends the bytes that fit before the next event.
func (s *steadyClock) runPlain(budgetCycles uint64) {
	c := s.chip
	master := c.spi
	if c.follower != nil || !master.canStream() || s.turn.open || c.isBooked(master.shifted) || s.holdsEarlierReply() {
		s.computed(c.runPlain(budgetCycles))
		return
	}
	t := c.translation()
	if !c.program.contains(c.pc) || !t.canEnter(budgetCycles) {
		return
	}
	periodCycles := s.spiPeriodCycles()
	stream := &t.state.Stream
	s.openStream(stream, (min(c.nextDue, c.until)-c.cycle-1)/periodCycles)
	s.computed(t.run(min(budgetCycles, maxBurstCycles)))
	stream.Limit = 0
	*master.status = withBits(stream.Status, spiDone, stream.FlagAt != ir.Never)
	master.seenDone = stream.Seen
	if stream.Count > 0 {
		s.now = c.cycle
		s.earlierReply = earlierReply{}
		s.spendOnSPI(uint64(stream.Count) * periodCycles)
		c.setTime(s.now)
		master.deliver(stream.Bytes[:stream.Count], s.now, 0)
	}
}

// openStream offers blocks a bus on which a byte is out as soon as it is written.
func (s *steadyClock) openStream(stream *ir.Stream, maxBytes uint64) {
	const longAgo = -2 * maxBurstCycles
	master := s.chip.spi
	stream.Limit = int64(min(maxBytes, uint64(s.chip.deferredSPI), ir.StreamBytes))
	stream.Count = 0
	stream.ByteCycles = 0
	stream.EndAt = longAgo
	stream.FlagAt = ir.Never
	if *master.status&spiDone != 0 {
		stream.FlagAt = longAgo
	}
	stream.Status = *master.status &^ spiDone
	stream.Seen = master.seenDone
}
