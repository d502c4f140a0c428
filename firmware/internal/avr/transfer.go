package avr

import (
	"encoding/binary"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// transfer executes an instruction that moves data to or from a memory.
func (c *Chip) transfer(in isa.Instruction) {
	d := &c.data[in.D]
	switch in.Op {
	case isa.LDS, isa.IN:
		*d = c.load(in.K)
	case isa.STS, isa.OUT:
		c.store(in.K, *d)
	case isa.LDD, isa.LDInc, isa.LDDec:
		address := c.usePointer(in)
		if c.inSRAM(address) {
			c.lastLoad = address
		} else {
			c.checkNull("read of", address, in.K)
		}
		*d = c.load(address)
	case isa.STD, isa.STInc, isa.STDec:
		value := *d
		address := c.usePointer(in)
		if !c.inSRAM(address) {
			c.checkNull("write to", address, in.K)
		}
		c.store(address, value)
	case isa.LPM, isa.LPMInc:
		*d = c.loadFlash(uint32(c.usePointer(in)))
	case isa.ELPM, isa.ELPMInc:
		page := &c.data[c.model.RAMPZ]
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
		c.writeBit(uint8(in.K), in.R, in.Op == isa.SBI)
	}
}

// usePointer returns the address that an instruction names through X, Y or Z,
// and steps the pointer if it should.
func (c *Chip) usePointer(in isa.Instruction) uint16 {
	pointer := uint16(in.R)
	address := c.word(pointer) + in.K
	switch in.Op {
	case isa.LDInc, isa.STInc, isa.LPMInc, isa.ELPMInc:
		c.setWord(pointer, address+1)
	case isa.LDDec, isa.STDec:
		address--
		c.setWord(pointer, address)
	}
	return address
}

func (c *Chip) word(address uint16) uint16 {
	i := int(address)
	return binary.LittleEndian.Uint16(c.data[i : i+2])
}

func (c *Chip) setWord(address, value uint16) {
	i := int(address)
	binary.LittleEndian.PutUint16(c.data[i:i+2], value)
}

func (c *Chip) inSRAM(address uint16) bool { return c.ramStart <= address && address <= c.ramEnd }

func (c *Chip) inIO(address uint16) bool { return ioStart <= address && address < c.ramStart }

func (c *Chip) load(address uint16) byte {
	switch {
	case c.inIO(address):
		return c.readRegister(uint8(address))
	case address > c.ramEnd:
		c.badAccess("read of", address)
		return 0
	}
	return c.data[address]
}

func (c *Chip) store(address uint16, value byte) {
	switch {
	case c.inIO(address):
		c.writeRegister(uint8(address), value)
	case address > c.ramEnd:
		c.badAccess("write to", address)
	default:
		c.data[address] = value
	}
}

func (c *Chip) loadFlash(address uint32) byte {
	if value, ok := c.loadSignature(address); ok {
		return value
	}
	return c.program.flash[address&uint32(len(c.program.flash)-1)]
}

func (c *Chip) push(value byte) {
	address := c.sp
	c.sp--
	c.checkStack()
	c.storeOnStack(address, value)
}

// storeOnStack lets no overflowing stack reach the peripherals: after that
// fault, what they would make of its bytes is of no use to anyone.
func (c *Chip) storeOnStack(address uint16, value byte) {
	if c.inSRAM(address) {
		c.data[address] = value
	} else {
		c.badAccess("push to", address)
	}
}

func (c *Chip) pop() byte {
	c.sp++
	if !c.inSRAM(c.sp) {
		c.badAccess("pop from", c.sp)
		return 0
	}
	return c.data[c.sp]
}

func (c *Chip) pushAddress(pc uint16) {
	c.push(byte(pc))
	c.push(byte(pc >> 8))
}

func (c *Chip) popAddress() uint16 {
	high := c.pop()
	return uint16(high)<<8 | uint16(c.pop())
}
