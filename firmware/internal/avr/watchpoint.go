package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/internal/probe"
)

// TrapAccesses has the chip call a function before each load or store that
// matches a watchpoint. Uses of the stack are left out: trapping those would
// slow every call, and LowestStack tells how far they went.
func (c *Chip) TrapAccesses(watchpoints []probe.Access, call func()) {
	for pc := range uint16(len(c.program.instructions)) {
		in := &c.program.at(pc).Instruction
		reach := c.nextAccess(in).Access()
		switch in.Op {
		case isa.LDS, isa.IN, isa.SBIC, isa.SBIS, isa.STS, isa.OUT, isa.SBI, isa.CBI:
		case isa.LDD, isa.LDInc, isa.LDDec, isa.STD, isa.STInc, isa.STDec:
			reach.Span = probe.Span{SizeBytes: len(c.data)}
		default:
			continue
		}
		if !slices.ContainsFunc(watchpoints, reach.Matches) {
			continue
		}
		c.Trap(byteAddress(pc), func() {
			if slices.ContainsFunc(watchpoints, c.nextAccess(in).Access().Matches) {
				call()
			}
		})
	}
}

// nextAccess returns what an instruction would do to the data space if it executed now.
func (c *Chip) nextAccess(in *isa.Instruction) probe.Step {
	switch in.Op {
	case isa.LDS, isa.IN, isa.SBIC, isa.SBIS:
		return reading(in.K, 1)
	case isa.LDD, isa.LDInc:
		return reading(c.word(uint16(in.R))+in.K, 1)
	case isa.LDDec:
		return reading(c.word(uint16(in.R))-1, 1)
	case isa.POP:
		return reading(c.sp+1, 1)
	case isa.RET, isa.RETI:
		return reading(c.sp+1, 2)
	case isa.STS, isa.OUT:
		return c.storing(in.K, in.D)
	case isa.STD, isa.STInc:
		return c.storing(c.word(uint16(in.R))+in.K, in.D)
	case isa.STDec:
		return c.storing(c.word(uint16(in.R))-1, in.D)
	case isa.PUSH:
		return c.storing(c.sp, in.D)
	case isa.SBI, isa.CBI:
		return probe.Step{DataAddress: in.K, SizeBytes: 1, Use: probe.Write, ChangedBits: in.R}
	case isa.CALL, isa.RCALL, isa.ICALL:
		return probe.Step{DataAddress: c.sp - 1, SizeBytes: 2, Use: probe.Write, ChangedBits: 0xFF}
	}
	return probe.Step{}
}

func reading(address uint16, sizeBytes uint8) probe.Step {
	return probe.Step{DataAddress: address, SizeBytes: sizeBytes, Use: probe.Read}
}

func (c *Chip) storing(address uint16, register uint8) probe.Step {
	return probe.Step{DataAddress: address, SizeBytes: 1, Use: probe.Write, ChangedBits: c.data[address] ^ c.data[register]}
}
