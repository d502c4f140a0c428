package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// What an access takes on the steady clock. A recording's frames depend on
// these, so changing one is a new behaviour revision.
const (
	writeCycles = 2
	// A read is worth about a lap of a loop that polls it.
	readCycles      = 16
	countReadCycles = 200
	// A read right after a write is not yet polling, and must fit in the four
	// cycles for which the EEPROM and the watchdog are unlocked.
	quickReadCycles = 2
)

// An accessKind says what the instruction under way has done besides computing.
type accessKind uint8

const (
	noAccess accessKind = iota
	freeRead            // of a shared byte that is not yet being polled
	timedRead
	timedWrite
	spiWrite
)

// priceReads finds the registers whose value can change without a write. Reading
// the others takes no time, since builds differ in how they change a port's bit.
func (s *steadyClock) priceReads() {
	c := s.chip
	for address := uint16(ioStart); address < c.ramStart; address++ {
		r := &c.io[address]
		changesByItself := !c.readsPlainly(address) || !c.writesPlainly(address) && r.port == nil
		if changesByItself && !isCPURegister(uint8(address)) {
			s.readCycles[address] = readCycles
			r.beforeRead = append(r.beforeRead, func(uint64) {}) // to keep it off the fast path
		}
	}
	s.readCycles[c.model.SPI.Control+1] = 0
	s.readCycles[c.model.SPI.Control+2] = 0
	for _, timer := range c.model.Timers {
		s.readCycles[timer.Count] = countReadCycles
	}
	if timer := c.model.HighSpeedTimer; timer != nil {
		s.readCycles[timer.Count] = countReadCycles
	}
}

func isCPURegister(address uint8) bool { return isa.SPL <= address && address <= isa.SREG }

// beforeRead sets the time for a read of an I/O register, which is made in the cycle before.
func (s *steadyClock) beforeRead(address uint8) {
	c := s.chip
	cycles := uint64(s.readCycles[address])
	if cycles == 0 {
		c.setTime(s.now + 1)
		return
	}
	if cycles == countReadCycles {
		s.waitedLately = true
		if !s.started {
			s.giveHeadStart(s.spend)
		}
	}
	if s.justWrote {
		cycles = quickReadCycles
	}
	// A poll ends at the event that it waits for, and keeps no handler waiting.
	s.spend(max(min(cycles-1, s.cyclesToEvent())+1, quickReadCycles))
	c.setTime(max(s.now, s.startedAt+quickReadCycles)) // even when time stands still, past the lag of the pins
	c.lap.unchangedUntil = never
	s.access = timedRead
	s.justWrote = false
}

func (s *steadyClock) cyclesToEvent() uint64 { return max(s.chip.nextDue, s.now) - s.now }

// beforeWrite sets the time for a write to an I/O register.
func (s *steadyClock) beforeWrite(address uint8) {
	c := s.chip
	switch {
	case isCPURegister(address):
		c.setTime(s.now)
	case c.writesPlainly(uint16(address)):
		c.setTime(s.now + 1)
	case s.sendsOnSPI(address):
		c.setTime(s.now + writeCycles)
		s.spendOnSPI(s.spiPeriodCycles())
		s.access = spiWrite
	default:
		s.write(c.io[address].port)
		c.setTime(max(s.now, s.startedAt+1))
	}
}

// write spends the time of a write to a peripheral, which may be a port.
func (s *steadyClock) write(p *port) {
	s.spend(writeCycles)
	s.access = timedWrite
	s.writtenPort = p
	s.speakerLevels = s.levelsOfSpeakers(p)
}

// levelsOfSpeakers returns those of the speakers' pins that are high and in a port, which may be nil.
func (s *steadyClock) levelsOfSpeakers(p *port) (levels byte) {
	for _, pin := range s.Speakers {
		if p != nil && s.chip.portOf(pin) == p {
			levels |= p.levels() & pin.Mask()
		}
	}
	return levels
}

// finishAccess is called after an instruction that did more than compute.
func (s *steadyClock) finishAccess() {
	if s.access == spiWrite {
		s.finishSPIWrite()
		return
	}
	if s.access == timedWrite {
		s.finishWrite()
	}
	if !s.started && s.timersInterrupt() {
		s.giveHeadStart(s.pause)
	}
}

func (s *steadyClock) finishWrite() {
	c := s.chip
	s.justWrote = true
	s.poll.forget()
	if c.depth == 0 && s.levelsOfSpeakers(s.writtenPort) != s.speakerLevels {
		s.speakerEdges = min(s.speakerEdges+1, toneEdges)
	}
}
