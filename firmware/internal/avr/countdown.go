package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A countdown is a loop that only counts down, as delays do. All its laps but the
// last can be skipped; that one is executed, and leaves the flags as they should be.
type countdown struct {
	registers [4]uint8 // of the counter, lowest first
	size      uint8
	step      uint32 // what a lap takes from the counter
	lastCount uint32 // the lowest on which a lap starts
	lapCycles uint64
}

// countdownAt returns the countdown that starts at an address, if one does.
func (c *Chip) countdownAt(head uint16) (loop countdown, found bool) {
	first := c.program.at(head)
	if first.Op != isa.DEC && first.Op != isa.SBIW && first.Op != isa.SUBI {
		return loop, false
	}
	loop = countdown{step: uint32(first.K), lapCycles: 2}
	loop.add(first.D)
	switch first.Op {
	case isa.DEC:
		loop.step = 1
	case isa.SBIW:
		loop.add(first.D + 1)
	}
	pc := head + 1
	for in := c.program.at(pc); first.Op != isa.DEC && in.Op == isa.SBCI && in.K == 0; in = c.program.at(pc) {
		if int(loop.size) == len(loop.registers) || slices.Contains(loop.counter(), in.D) {
			return loop, false
		}
		loop.add(in.D)
		pc++
	}
	branch := c.program.at(pc)
	untilZero := branch.R == isa.FlagZ && loop.step == 1
	untilBorrow := branch.R == isa.FlagC && loop.step != 0 && first.Op != isa.DEC
	loop.lastCount = uint32(oneIf(untilZero))
	return loop, branch.Op == isa.BRBC && branch.K == head && (untilZero || untilBorrow)
}

// add widens the counter. Each of its bytes costs a cycle a lap.
func (loop *countdown) add(register uint8) {
	loop.registers[loop.size] = register
	loop.size++
	loop.lapCycles++
}

func (loop *countdown) counter() []uint8 { return loop.registers[:loop.size] }

func (loop *countdown) count(c *Chip) (count uint32) {
	for i, register := range loop.counter() {
		count |= uint32(c.data[register]) << (8 * i)
	}
	return count
}

// spareLaps returns the laps that a countdown has to go before its last.
func (c *Chip) spareLaps(loop countdown) uint64 {
	return uint64((loop.count(c) - loop.lastCount) & (1<<(8*loop.size) - 1) / loop.step)
}

// skipLaps skips the spare laps that fit a budget, and returns their cycles. It
// leaves the time and the flags alone.
func (c *Chip) skipLaps(loop countdown, budgetCycles uint64) uint64 {
	laps := c.spareLaps(loop)
	if laps*loop.lapCycles > budgetCycles {
		laps = budgetCycles / loop.lapCycles
	}
	count := loop.count(c) - uint32(laps)*loop.step
	for i, register := range loop.counter() {
		c.data[register] = byte(count >> (8 * i))
	}
	return laps * loop.lapCycles
}

func findCountdown(r cursor) shortcut {
	loop, found := r.chip.countdownAt(r.pc)
	if !found {
		return nil
	}
	for uint64(r.cycles) < loop.lapCycles-1 {
		if r.take().Op == isa.Illegal {
			return nil
		}
	}
	return new(loop)
}

// take leaves time for a whole lap, which brings the flags up to date.
func (loop *countdown) take(c *Chip, budgetCycles uint64) bool {
	if budgetCycles >= 2*loop.lapCycles {
		c.cycle += c.skipLaps(*loop, budgetCycles-loop.lapCycles)
	}
	return false
}
