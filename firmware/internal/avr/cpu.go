package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// step executes one instruction. This is the reference path.
func (c *Chip) step() {
	in := c.program.at(c.pc)
	if in.trapped || len(c.observers) > 0 {
		c.announce(in)
	}
	if in.alone && c.steady != nil {
		c.steady.beforeAlone(in)
	}
	if in.entersWait || in.bordersWait || c.spin != notSpinning && !in.idle {
		c.enter(in)
	}
	c.cycle += uint64(in.Cycles)
	next := c.pc + uint16(in.Words)
	switch {
	case in.Op.Computes():
		c.compute(in.Instruction)
	case in.Op.Transfers():
		c.transfer(in.Instruction)
	default:
		next = c.control(in.Instruction, next)
	}
	next &= c.program.pcMask
	if next == 0 || !c.program.contains(next) {
		c.checkJump(in.Op, next)
	}
	if in.closesSpin && next == in.K {
		c.closeLap()
	}
	c.pc = next
}

// control executes an instruction that steers the CPU, and returns where it goes.
func (c *Chip) control(in isa.Instruction, next uint16) uint16 {
	switch in.Op {
	case isa.RJMP, isa.JMP:
		return in.K
	case isa.IJMP:
		return c.word(isa.Z)
	case isa.RCALL, isa.CALL:
		c.pushAddress(next)
		return in.K
	case isa.ICALL:
		c.pushAddress(next)
		return c.word(isa.Z)
	case isa.RET:
		next = c.popAddress()
		c.unwind()
	case isa.RETI:
		next = c.popAddress()
		c.enableInterrupts()
		c.leaveHandler()
	case isa.BRBS, isa.BRBC:
		if (c.sreg&in.R != 0) == (in.Op == isa.BRBS) {
			c.cycle++
			return in.K
		}
	case isa.CPSE, isa.SBRC, isa.SBRS, isa.SBIC, isa.SBIS:
		if c.skips(in) {
			words := c.program.at(next & c.program.pcMask).Words
			c.cycle += uint64(words)
			return next + uint16(words)
		}
	case isa.SLEEP:
		c.sleep()
	case isa.WDR:
		c.dog.restart(c.cycle)
	case isa.SPM:
		c.warn("writing to flash (SPM)")
	case isa.Illegal:
		if c.firstFault(IllegalOpcode) {
			c.fault(IllegalOpcode, uint32(in.K), "illegal opcode 0x%04X", in.K)
		}
	}
	return next
}

func (c *Chip) skips(in isa.Instruction) bool {
	switch in.Op {
	case isa.CPSE:
		return c.data[in.D] == c.data[in.R]
	case isa.SBRC, isa.SBRS:
		return (c.data[in.D]&in.R != 0) == (in.Op == isa.SBRS)
	default:
		return (c.load(in.K)&in.R != 0) == (in.Op == isa.SBIS)
	}
}

// wireCore maps the status register and the stack pointer into data space.
func (c *Chip) wireCore() {
	c.io[isa.SREG].read = func(uint64) byte { return c.sreg }
	c.io[isa.SREG].write = func(value byte, _ uint64) {
		if value&^c.sreg&isa.FlagI != 0 {
			c.enableInterrupts()
		}
		c.sreg = value
	}
	c.io[isa.SPH].read = func(uint64) byte { return byte(c.sp >> 8) }
	c.io[isa.SPH].write = func(value byte, _ uint64) { c.sp = c.sp&0x00FF | uint16(value)<<8 }
	c.io[isa.SPL].read = func(uint64) byte { return byte(c.sp) }
	c.io[isa.SPL].write = func(value byte, _ uint64) {
		c.sp = c.sp&0xFF00 | uint16(value)
		// Compilers write the low byte last, so only now is the pointer whole.
		if c.inSRAM(c.sp) {
			c.checkStack()
		}
	}
}
