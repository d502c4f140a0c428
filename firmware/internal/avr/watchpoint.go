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
	c.refuseStores(watchpoints)
	for pc := range uint16(len(c.program.instructions)) {
		in := c.program.at(pc)
		if !slices.ContainsFunc(watchpoints, c.reach(&in.Instruction).Matches) {
			continue
		}
		wasAlone := in.alone
		c.Trap(byteAddress(pc), func() {
			if slices.ContainsFunc(watchpoints, c.nextAccess(&in.Instruction).Access().Matches) {
				call()
			}
		})
		if storesThroughPointer(in.Op) && c.follower == nil {
			in.alone = wasAlone // translated code refuses just the stores that matter
		}
	}
}

func storesThroughPointer(op isa.Op) bool { return op == isa.STD || op == isa.STInc || op == isa.STDec }

// refuseStores has translated code leave to the reference path each store
// through a pointer that lands on a watchpoint, or between two.
func (c *Chip) refuseStores(watchpoints []probe.Access) {
	start, end := len(c.RAM()), 0
	for _, watched := range watchpoints {
		start = min(start, watched.Address)
		end = max(end, min(watched.Address+watched.SizeBytes, len(c.RAM())))
	}
	c.policy.watchedStart = uint16(start)
	c.policy.watchedBytes = uint16(max(end-start, 0))
}

// reach returns all that a load or a store could ever touch.
func (c *Chip) reach(in *isa.Instruction) probe.Access {
	access := c.nextAccess(in).Access()
	switch in.Op {
	case isa.LDS, isa.IN, isa.SBIC, isa.SBIS, isa.STS, isa.OUT, isa.SBI, isa.CBI:
		return access
	case isa.LDD, isa.LDInc, isa.LDDec, isa.STD, isa.STInc, isa.STDec:
		return probe.Access{Span: probe.Span{SizeBytes: len(c.data)}, Use: access.Use}
	}
	return probe.Access{}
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
