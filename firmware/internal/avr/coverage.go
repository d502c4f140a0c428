package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/internal/probe"
)

// Coverage counts the runs of each instruction, and which way each branch went,
// up to [probe.MaxHits]. It traps only what is still to be counted, so on a new
// chip the busy parts of the program run at full speed again.
type Coverage struct {
	chip         *Chip
	instructions []probe.Instruction
	// ioSkips has, for each depth of handlers, the skip on an I/O bit that has just
	// executed. Reading the bit here could change the chip, so the next address must tell.
	ioSkips [maxNesting + 1]*probe.Instruction
	// NeedlessTraps counts those on this chip whose instruction had been counted in full.
	NeedlessTraps int
}

// MoveTo goes on counting on another chip with the same program, before its first Run.
func (v *Coverage) MoveTo(c *Chip) {
	v.chip = c
	v.NeedlessTraps = 0
	if v.instructions == nil {
		v.instructions = c.program.list()
	}
	for i := range v.instructions {
		counted := &v.instructions[i]
		if counted.IsCountedInFull() {
			continue
		}
		pc := uint16(counted.Address / 2)
		in := &c.program.at(pc).Instruction
		c.Trap(counted.Address, func() { v.count(counted, in) })
		if skipsOnIO(in.Op) {
			next := c.program.after(pc)
			c.Trap(byteAddress(next), func() { v.endIOSkip(counted, false) })
			c.Trap(byteAddress(c.program.after(next)), func() { v.endIOSkip(counted, true) })
		}
	}
}

func skipsOnIO(op isa.Op) bool { return op == isa.SBIC || op == isa.SBIS }

func (v *Coverage) count(counted *probe.Instruction, in *isa.Instruction) {
	c := v.chip
	if counted.IsCountedInFull() {
		v.NeedlessTraps++
		return
	}
	counted.Runs = min(counted.Runs+1, probe.MaxHits)
	switch {
	case in.Op.Branches():
		countOutcome(counted, (c.sreg&in.R != 0) == (in.Op == isa.BRBS))
	case skipsOnIO(in.Op):
		v.ioSkips[c.depth] = counted
	case in.Op.Skips():
		countOutcome(counted, c.skips(*in))
	}
}

func (v *Coverage) endIOSkip(skip *probe.Instruction, isTaken bool) {
	if pending := &v.ioSkips[v.chip.depth]; *pending == skip {
		*pending = nil
		countOutcome(skip, isTaken)
	}
}

func countOutcome(branch *probe.Instruction, isTaken bool) {
	if isTaken {
		branch.Taken = min(branch.Taken+1, probe.MaxHits)
	} else {
		branch.NotTaken = min(branch.NotTaken+1, probe.MaxHits)
	}
}

// Instructions lists the program's code with the counts so far.
func (v *Coverage) Instructions() []probe.Instruction { return slices.Clone(v.instructions) }

func (p *program) list() (all []probe.Instruction) {
	start, end := p.code()
	for pc := start; pc < end; pc += int(p.instructions[pc].Words) {
		in := &p.instructions[pc]
		all = append(all, probe.Instruction{Address: byteAddress(uint16(pc)), SizeBytes: 2 * int(in.Words), IsBranch: in.Op.Branches() || in.Op.Skips()})
	}
	return all
}

// code returns the word addresses between which the program has instructions
// and no data. It needs no symbols: the linker puts tables before the start-up
// code, and the initial values of variables after the endless loop that ends exit.
func (p *program) code() (start, end int) {
	if reset := p.at(0); reset.Op.Jumps() {
		start = int(reset.K)
	}
	for pc := len(p.instructions) - 1; pc > start; pc-- {
		before, in := &p.instructions[pc-1], &p.instructions[pc]
		if before.Op == isa.BCLR && before.R == isa.FlagI && in.Op == isa.RJMP && int(in.K) == pc {
			return start, pc + 1
		}
	}
	return start, len(p.instructions)
}
