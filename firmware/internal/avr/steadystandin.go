package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

func (c *Chip) runPlainStandIn(uint64) uint64 { return 0 }

func (c *Chip) forgetTranslationsStandIn() { c.translations = [2][2]translation{} }

type delayLoop struct {
	first, bytes uint8
	lapCycles    uint64
}

func (c *Chip) countdownAtStandIn(pc uint16) (delayLoop, bool) {
	in := c.program.at(pc)
	loop := delayLoop{first: in.D, bytes: 1, lapCycles: uint64(in.Cycles) + 2}
	next := pc + 1
	switch {
	case in.Op == isa.DEC:
	case in.Op == isa.SBIW && in.K == 1:
		loop.bytes = 2
	case in.Op == isa.SUBI && in.K == 1:
		for in = c.program.at(next); in.Op == isa.SBCI && in.K == 0 && in.D == loop.first+loop.bytes; in = c.program.at(next) {
			loop.bytes++
			loop.lapCycles++
			next++
		}
	default:
		return loop, false
	}
	in = c.program.at(next)
	return loop, in.Op == isa.BRBC && in.R == isa.FlagZ && in.K == pc
}

func (c *Chip) spareLapsStandIn(loop delayLoop) (count uint64) {
	for i := range loop.bytes {
		count |= uint64(c.data[loop.first+i]) << (8 * i)
	}
	return (count - 1) & (1<<(8*loop.bytes) - 1)
}

func (c *Chip) skipLapsStandIn(loop delayLoop, budgetCycles uint64) uint64 {
	spare := c.spareLapsStandIn(loop)
	laps := min(spare, budgetCycles/loop.lapCycles)
	for i := range loop.bytes {
		c.data[loop.first+i] = byte((spare + 1 - laps) >> (8 * i))
	}
	return laps * loop.lapCycles
}
