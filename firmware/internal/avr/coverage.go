package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/internal/probe"
)

// Coverage is an [Observer] that counts the runs of each instruction, and which way each branch went.
type Coverage struct {
	chip *Chip
	// By word address, for the whole of flash, since a lost program leaves its image.
	runs, taken []int64
	// branch is the last instruction if that was a branch or a skip, whose outcome the next address shows.
	branch    uint16
	hasBranch bool
}

// Cover starts counting. That slows the chip to the reference path.
func (c *Chip) Cover() *Coverage {
	words := int(c.program.pcMask) + 1
	coverage := &Coverage{chip: c, runs: make([]int64, words), taken: make([]int64, words)}
	c.Observe(coverage)
	return coverage
}

func decides(op isa.Op) bool { return op.Branches() || op.Skips() }

// Instruction implements [Observer].
func (v *Coverage) Instruction(address uint32, in *isa.Instruction) {
	pc := uint16(address / 2)
	v.arrive(pc)
	v.runs[pc]++
	v.branch = pc
	v.hasBranch = decides(in.Op)
}

// Interrupt implements [Observer].
func (v *Coverage) Interrupt(int) { v.arrive(v.chip.handlers[v.chip.depth-1].pc) }

// Reset implements [Observer]. A branch whose outcome is lost counts as not run.
func (v *Coverage) Reset() {
	if v.hasBranch {
		v.runs[v.branch]--
	}
	v.hasBranch = false
}

func (v *Coverage) arrive(pc uint16) {
	if v.hasBranch && pc != v.chip.program.after(v.branch) {
		v.taken[v.branch]++
	}
	v.hasBranch = false
}

// Instructions lists the program's code with the counts so far.
func (v *Coverage) Instructions() (all []probe.Instruction) {
	v.arrive(v.chip.pc)
	p := v.chip.program
	start, end := p.code()
	for pc := start; pc < end; pc += int(p.instructions[pc].Words) {
		in := &p.instructions[pc]
		all = append(all, probe.Instruction{
			Address: byteAddress(uint16(pc)), SizeBytes: 2 * int(in.Words), IsBranch: decides(in.Op), Runs: v.runs[pc], Taken: v.taken[pc],
		})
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
