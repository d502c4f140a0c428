package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A poll is the shortest spin loop, which waits for one bit of an I/O register.
// It comes with every byte on a bus, and is over too soon for closeLap to skip anything.
type poll struct {
	address    uint8
	to         ir.Number // the register that is read into, if any
	mask, want byte
	readCycles uint64 // up to the end of the read
	lapCycles  uint64
	next       uint16
}

func findPoll(r cursor) shortcut {
	head := r.pc
	read := r.take()
	test := read
	var to ir.Number
	switch read.Op {
	case isa.IN, isa.LDS:
		test = r.take()
		if test.Op != isa.SBRC && test.Op != isa.SBRS || test.D != read.D {
			return nil
		}
		to = ir.Number{ir.Byte(read.D)}
	case isa.SBIC, isa.SBIS:
	default:
		return nil
	}
	closer := r.pc
	jump := r.take()
	if jump.Op != isa.RJMP || jump.K != head || !r.chip.program.at(closer).closesSpin || !r.chip.inIO(read.K) {
		return nil
	}
	if r.options.Hits != 0 && ir.CountsEdges(r, closer-1) {
		return nil
	}
	return &poll{
		address: uint8(read.K), to: to,
		mask: test.R, want: withBits(0, test.R, test.Op == isa.SBRS || test.Op == isa.SBIS),
		readCycles: uint64(read.Cycles), lapCycles: uint64(r.cycles), next: r.pc,
	}
}

// take leaves the loop, or does all the laps that must read the same.
func (p *poll) take(c *Chip, budgetCycles uint64) bool {
	if p.lapCycles > budgetCycles {
		return false
	}
	start := c.cycle
	value, unchangedCycles := p.read(c, start+budgetCycles)
	p.to.Write((*ir.Data)(&c.data), uint32(value))
	if value&p.mask == p.want {
		c.cycle = start + p.lapCycles - 1 // skipping the jump is a cycle quicker than taking it
		c.pc = p.next
		return true
	}
	c.cycle = start
	laps := min(unchangedCycles+p.lapCycles, budgetCycles) / p.lapCycles
	for ; laps > 0 && c.spin != spinning; laps-- {
		c.cycle += p.lapCycles
		c.countLap()
	}
	c.cycle += laps * p.lapCycles
	return true
}

// read returns the register, and for how many more cycles before a limit it will read the same.
func (p *poll) read(c *Chip, limit uint64) (value byte, unchangedCycles uint64) {
	c.cycle += p.readCycles
	c.catchUp(c.cycle - 1)
	c.lap.unchangedUntil = limit
	value = c.readRegister(p.address)
	unchangedCycles = max(c.lap.unchangedUntil, c.cycle) - c.cycle
	c.changesAt(0)
	return value, unchangedCycles
}
