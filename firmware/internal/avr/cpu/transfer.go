package cpu

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// transfer executes an instruction that moves data to or from a memory.
func (c *CPU) transfer(in *isa.Instruction) {
	d := &c.Data[in.D]
	switch in.Op {
	case isa.LDS, isa.IN:
		c.announceDirect(in)
		*d = c.load(in.K)
	case isa.STS, isa.OUT:
		c.announceDirect(in)
		c.store(in.K, *d)
	case isa.LDD, isa.LDInc, isa.LDDec:
		address := c.usePointer(in)
		if c.InSRAM(address) {
			c.LastLoad = address
		} else {
			c.checkNull("read of", address, in.K)
		}
		*d = c.load(address)
	case isa.STD, isa.STInc, isa.STDec:
		value := *d
		address := c.usePointer(in)
		if !c.InSRAM(address) {
			c.checkNull("write to", address, in.K)
		}
		c.store(address, value)
	case isa.LPM, isa.LPMInc:
		*d = c.loadFlash(uint32(c.usePointer(in)))
	case isa.ELPM, isa.ELPMInc:
		page := &c.Data[c.Model.RAMPZ]
		address := uint32(*page)<<16 | uint32(c.usePointer(in))
		if in.Op == isa.ELPMInc {
			*page = byte((address + 1) >> 16)
		}
		*d = c.loadFlash(address)
	case isa.PUSH:
		c.push(*d)
	case isa.POP:
		*d = c.pop()
	case isa.SBI, isa.CBI:
		c.WriteBit(uint8(in.K), in.R, in.Op == isa.SBI)
	}
}

// usePointer returns the address that an instruction names through X, Y or Z, and steps the pointer if it should.
func (c *CPU) usePointer(in *isa.Instruction) uint16 {
	address, after := in.ThroughPointer(&c.Data)
	c.Data.SetWord(uint16(in.R), after)
	return address
}

func (c *CPU) load(address uint16) byte {
	switch {
	case c.InIO(address):
		return c.Read(uint8(address), c.Depth == 0)
	case address > c.RAMEnd:
		c.badAccess("read of", address)
		return 0
	}
	return c.Data[address]
}

func (c *CPU) store(address uint16, value byte) {
	switch {
	case c.InIO(address):
		c.Write(uint8(address), value)
	case address > c.RAMEnd:
		c.badAccess("write to", address)
	default:
		c.Data[address] = value
	}
}

func (c *CPU) loadFlash(address uint32) byte {
	if value, ok := c.System.ReadSignature(address); ok {
		return value
	}
	return c.Program.Flash[address&uint32(len(c.Program.Flash)-1)]
}

func (c *CPU) push(value byte) {
	address := c.SP
	c.SP--
	c.checkStack()
	c.storeOnStack(address, value)
}

// storeOnStack lets no overflowing stack reach the peripherals: after that
// fault, what they would make of its bytes is of no use to anyone.
func (c *CPU) storeOnStack(address uint16, value byte) {
	if c.InSRAM(address) {
		c.Data[address] = value
	} else {
		c.badAccess("push to", address)
	}
}

func (c *CPU) pop() byte {
	c.SP++
	if !c.InSRAM(c.SP) {
		c.badAccess("pop from", c.SP)
		return 0
	}
	return c.Data[c.SP]
}

func (c *CPU) pushAddress(pc uint16) {
	c.push(byte(pc))
	c.push(byte(pc >> 8))
}

func (c *CPU) popAddress() uint16 {
	high := c.pop()
	return uint16(high)<<8 | uint16(c.pop())
}

func (c *CPU) announceDirect(in *isa.Instruction) {
	if c.OnDirect != nil && c.InSRAM(in.K) {
		c.OnDirect(in.K, in.Op == isa.STS)
	}
}
