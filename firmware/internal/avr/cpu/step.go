package cpu

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/output"
)

// Step executes one instruction.
func (c *CPU) Step() {
	in := c.Program.At(c.PC)
	if in.Trapped || len(c.observers) > 0 {
		c.announce(in)
	}

	if in.EntersWait || in.BordersWait || c.Spin != NotSpinning && !in.Idle {
		c.enter(in)
	}
	c.Now += uint64(in.Cycles)
	next := c.PC + uint16(in.Words)
	switch {
	case in.Op.Computes():
		c.Compute(&in.Instruction)
	case in.Op.Transfers():
		c.transfer(&in.Instruction)
	default:
		next = c.control(&in.Instruction, next)
	}
	next &= c.Program.PCMask
	if next == 0 || !c.Program.Contains(next) {
		c.checkJump(in.Op, next)
	}
	if in.ClosesSpin && next == in.K {
		c.CountIteration()
	}
	c.PC = next
}

// control executes an instruction that steers the CPU, and returns where it goes.
func (c *CPU) control(in *isa.Instruction, next uint16) uint16 {
	switch in.Op {
	case isa.RJMP, isa.JMP:
		return in.K
	case isa.IJMP:
		return c.Data.Word(isa.Z)
	case isa.RCALL, isa.CALL:
		c.pushAddress(next)
		return in.K
	case isa.ICALL:
		c.pushAddress(next)
		return c.Data.Word(isa.Z)
	case isa.RET:
		next = c.popAddress()
		c.unwind()
	case isa.RETI:
		next = c.popAddress()
		c.enableInterrupts()
		c.LeaveHandler()
	case isa.BRBS, isa.BRBC:
		if c.decide((c.SREG&in.R != 0) == (in.Op == isa.BRBS)) {
			c.Now++
			return in.K
		}
	case isa.CPSE, isa.SBRC, isa.SBRS, isa.SBIC, isa.SBIS:
		if c.decide(c.skips(in)) {
			words := c.Program.At(next & c.Program.PCMask).Words
			c.Now += uint64(words)
			return next + uint16(words)
		}
	case isa.SLEEP:
		c.sleep()
	case isa.WDR:
		c.System.RestartWatchdog()
	case isa.SPM:
		c.Output.Warn("writing to flash (SPM)")
	case isa.Illegal:
		c.Report(output.IllegalOpcode, uint32(in.K), func() string {
			return fmt.Sprintf("illegal opcode 0x%04X", in.K)
		})
	}
	return next
}

func (c *CPU) decide(taken bool) bool {
	if c.OnBranch != nil {
		c.OnBranch(c.PC, taken)
	}
	return taken
}

func (c *CPU) skips(in *isa.Instruction) bool {
	switch in.Op {
	case isa.CPSE:
		return c.Data[in.D] == c.Data[in.R]
	case isa.SBRC, isa.SBRS:
		return (c.Data[in.D]&in.R != 0) == (in.Op == isa.SBRS)
	default:
		return (c.load(in.K)&in.R != 0) == (in.Op == isa.SBIS)
	}
}

// mapRegisters maps the status register and the stack pointer into data space.
func (c *CPU) mapRegisters() {
	c.IO[isa.SREG].Read = func(uint64) byte { return c.SREG }
	c.IO[isa.SREG].Write = func(value byte, _ uint64) {
		if value&^c.SREG&isa.FlagI != 0 {
			c.enableInterrupts()
		}
		c.SREG = value
	}
	c.IO[isa.SPH].Read = func(uint64) byte { return byte(c.SP >> 8) }
	c.IO[isa.SPH].Write = func(value byte, _ uint64) { c.SP = c.SP&0x00FF | uint16(value)<<8 }
	c.IO[isa.SPL].Read = func(uint64) byte { return byte(c.SP) }
	c.IO[isa.SPL].Write = func(value byte, _ uint64) {
		c.SP = c.SP&0xFF00 | uint16(value)
		// Compilers write the low byte last, so only now is the pointer whole.
		if c.InSRAM(c.SP) {
			c.checkStack()
		}
	}
}
