package cpu

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// Compute executes an instruction that involves only registers and flags.
func (c *CPU) Compute(in *isa.Instruction) {
	d := &c.Data[in.D]
	r, k, carry := c.Data[in.R], byte(in.K), c.SREG&isa.FlagC
	switch in.Op {
	case isa.ADD:
		*d = c.add(*d, r, 0)
	case isa.ADC:
		*d = c.add(*d, r, carry)
	case isa.SUB:
		*d = c.subtract(*d, r, 0)
	case isa.SUBI:
		*d = c.subtract(*d, k, 0)
	case isa.SBC:
		*d = c.subtractMore(*d, r)
	case isa.SBCI:
		*d = c.subtractMore(*d, k)
	case isa.CP:
		c.subtract(*d, r, 0)
	case isa.CPI:
		c.subtract(*d, k, 0)
	case isa.CPC:
		c.subtractMore(*d, r)
	case isa.NEG:
		*d = c.subtract(0, *d, 0)
	case isa.AND:
		*d = c.result(*d&r, false)
	case isa.ANDI:
		*d = c.result(*d&k, false)
	case isa.OR:
		*d = c.result(*d|r, false)
	case isa.ORI:
		*d = c.result(*d|k, false)
	case isa.EOR:
		*d = c.result(*d^r, false)
	case isa.COM:
		*d = c.result(^*d, false)
		c.SREG |= isa.FlagC
	case isa.INC:
		*d = c.result(*d+1, *d == 0x7F)
	case isa.DEC:
		*d = c.result(*d-1, *d == 0x80)
	case isa.ASR:
		*d = c.shiftRight(*d, *d>>7)
	case isa.LSR:
		*d = c.shiftRight(*d, 0)
	case isa.ROR:
		*d = c.shiftRight(*d, carry)
	case isa.SWAP:
		*d = *d<<4 | *d>>4
	case isa.ADIW:
		c.addToPair(in.D, int(in.K))
	case isa.SBIW:
		c.addToPair(in.D, -int(in.K))
	case isa.MUL, isa.MULS, isa.MULSU, isa.FMUL, isa.FMULS, isa.FMULSU:
		c.multiply(in.Op, *d, r)
	case isa.BSET:
		c.SREG |= in.R
		if in.R == isa.FlagI {
			c.enableInterrupts()
		}
	case isa.BCLR:
		c.SREG &^= in.R
	case isa.BST:
		c.setFlag(isa.FlagT, *d&in.R != 0)
	case isa.BLD:
		*d = isa.WithBits(*d, in.R, c.SREG&isa.FlagT != 0)
	case isa.MOV:
		*d = r
	case isa.MOVW:
		c.Data.SetWord(uint16(in.D), c.Data.Word(uint16(in.R)))
	case isa.LDI:
		*d = k
	}
}

func (c *CPU) setFlag(flag byte, set bool) { c.SREG = isa.WithBits(c.SREG, flag, set) }

// result sets the Z, N, V and S flags for a result, and returns it.
func (c *CPU) result(value byte, overflow bool) byte {
	flags := isa.WithBits(0, isa.FlagZ, value == 0) | value>>7*(isa.FlagN|isa.FlagS)
	flags ^= isa.WithBits(0, isa.FlagV|isa.FlagS, overflow)
	c.SREG = c.SREG&^(isa.FlagZ|isa.FlagN|isa.FlagV|isa.FlagS) | flags
	return value
}

// setCarries sets H and C from the carries out of each bit.
func (c *CPU) setCarries(carries byte) {
	c.SREG = c.SREG&^(isa.FlagH|isa.FlagC) | carries&0x08<<2 | carries>>7
}

func (c *CPU) add(a, b, carry byte) byte {
	sum := a + b + carry
	c.setCarries(a&b | (a|b)&^sum)
	return c.result(sum, (a^sum)&(b^sum) >= 0x80)
}

func (c *CPU) subtract(a, b, borrow byte) byte {
	difference := a - b - borrow
	c.setCarries(^a&b | (^a|b)&difference)
	return c.result(difference, (a^b)&(a^difference) >= 0x80)
}

// subtractMore subtracts a higher byte: Z stays set only if all bytes were zero.
func (c *CPU) subtractMore(a, b byte) byte {
	before := c.SREG
	difference := c.subtract(a, b, before&isa.FlagC)
	c.SREG &= before | ^byte(isa.FlagZ)
	return difference
}

func (c *CPU) shiftRight(value, topBit byte) byte {
	c.setFlag(isa.FlagC, value&1 != 0)
	return c.result(value>>1|topBit<<7, topBit != value&1)
}

func (c *CPU) addToPair(pair uint8, amount int) {
	before := c.Data.Word(uint16(pair))
	unsigned, signed := int(before)+amount, int(int16(before))+amount
	after := uint16(unsigned)
	c.Data.SetWord(uint16(pair), after)
	c.result(byte(after>>8), signed != int(int16(after)))
	c.setFlag(isa.FlagZ, after == 0)
	c.setFlag(isa.FlagC, unsigned != int(after))
}

func (c *CPU) multiply(op isa.Op, a, b byte) {
	product := uint16(a) * uint16(b)
	switch op {
	case isa.MULS, isa.FMULS:
		product = uint16(int16(int8(a)) * int16(int8(b)))
	case isa.MULSU, isa.FMULSU:
		product = uint16(int16(int8(a)) * int16(b))
	}
	c.setFlag(isa.FlagC, product >= 0x8000)
	if op == isa.FMUL || op == isa.FMULS || op == isa.FMULSU {
		product <<= 1
	}
	c.setFlag(isa.FlagZ, product == 0)
	c.Data.SetWord(0, product)
}
