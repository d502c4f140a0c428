package clock

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/sched"
)

// What an access takes on the steady clock. A recording's frames depend on
// these, so changing one is a new behaviour revision.
const (
	writeCycles = 2
	// A read is worth about an iteration of a loop that polls it.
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
func (s *Steady) priceReads() {
	model := s.cpu.Model
	for address := isa.IOStart; address < model.RAMStart; address++ {
		r := &s.cpu.IO[address]
		isPort := r.WriteBit != nil
		changesByItself := !r.ReadsPlainly() || !r.WritesPlainly() && !isPort
		if changesByItself && !isCPURegister(uint8(address)) {
			s.readCycles[address] = readCycles
		}
	}
	s.readCycles[model.SPI.Control+1] = 0
	s.readCycles[model.SPI.Control+2] = 0
	for _, timer := range model.Timers {
		s.readCycles[timer.Count] = countReadCycles
	}
	if timer := model.HighSpeedTimer; timer != nil {
		s.readCycles[timer.Count] = countReadCycles
	}
}

func isCPURegister(address uint8) bool { return isa.SPL <= address && address <= isa.SREG }

// BeforeRead sets the time for a read of an I/O register, which is made in the cycle before.
func (s *Steady) BeforeRead(address uint8) {
	c := s.cpu
	cycles := uint64(s.readCycles[address])
	if cycles == 0 {
		c.SetTime(s.now + 1)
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
	c.SetTime(max(s.now, s.startedAt+quickReadCycles)) // even when time stands still, past the lag of the pins
	c.StableUntil = sched.Never
	s.access = timedRead
	s.register = address
	s.justWrote = false
}

func (s *Steady) cyclesToEvent() uint64 { return max(s.cpu.NextDue(), s.now) - s.now }

// BeforeWrite sets the time for a write to an I/O register.
func (s *Steady) BeforeWrite(address uint8) {
	c := s.cpu
	switch {
	case isCPURegister(address):
		c.SetTime(s.now)
	case c.IO[address].WritesPlainly():
		c.SetTime(s.now + 1)
	case s.sendsOnSPI(address):
		c.SetTime(s.now + writeCycles)
		s.spendOnSPI(s.spiPeriodCycles())
		s.access = spiWrite
	default:
		s.write(address)
		c.SetTime(max(s.now, s.startedAt+1))
	}
}

// write spends the time of a write to a peripheral's register, or with zero that of SLEEP or WDR.
func (s *Steady) write(address uint8) {
	s.spend(writeCycles)
	s.access = timedWrite
	s.register = address
	s.speakerLevels = s.levelsOfSpeakers()
}

// levelsOfSpeakers returns those of the speakers' pins that are high, and in the port that is written to.
func (s *Steady) levelsOfSpeakers() (levels byte) {
	const portRegisters = 3
	model := s.cpu.Model
	for _, pin := range s.config.Speakers {
		if model.Has(pin) && s.register-model.Ports[pin.Port()].PIN < portRegisters && s.parts.Pins.Level(pin) {
			levels |= pin.Mask()
		}
	}
	return levels
}

// finishAccess is called after an instruction that did more than compute.
func (s *Steady) finishAccess() {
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

func (s *Steady) finishWrite() {
	c := s.cpu
	s.justWrote = true
	if c.Depth > 0 {
		return
	}
	s.fast.poll.forget()
	if s.levelsOfSpeakers() != s.speakerLevels {
		s.speakerEdges = min(s.speakerEdges+1, toneEdges)
	}
}

// giveHeadStart lets the timers run ahead of the program, once, so that what it
// takes from them as a seed can be varied.
func (s *Steady) giveHeadStart(pass func(cycles uint64)) {
	const wellWithinWatchdogCycles = 16_000
	s.started = true
	if s.config.HeadStart == nil {
		return
	}
	cycles := s.config.HeadStart()
	if s.parts.Watchdog.IsRunning() {
		cycles %= wellWithinWatchdogCycles
	}
	pass(cycles)
}

// timersInterrupt reports whether handlers may be counting time for the main program.
func (s *Steady) timersInterrupt() bool {
	return s.cpu.SREG&isa.FlagI != 0 && s.cpu.Depth == 0 && s.parts.Timers.AreBooked()
}
