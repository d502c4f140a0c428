package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// ioStart is the address of the first I/O register.
const ioStart = 0x20

// A hook is told the cycle of the access that calls it.
type hook func(at uint64)

// A register says how an I/O address differs from a byte of memory.
type register struct {
	read  func(at uint64) byte        // replaces loading the byte
	write func(value byte, at uint64) // replaces storing it

	beforeRead  []hook
	beforeWrite []hook
	afterWrite  []hook

	readOnly byte // bits that a write leaves alone
	flags    byte // bits that are cleared by writing a one
	strobes  byte // bits that act when written with a one, and read as zero
	port     *port

	// noInterrupt marks a register whose writes request none, unless they say so.
	noInterrupt bool

	// Unless zero, these are the one byte that read or write touches.
	readsFrom, writesTo uint8

	isForecast bool
	counter    *counter // whose count is forecast here
}

// readsPlainly reports whether reading an address only loads a byte.
func (c *Chip) readsPlainly(address uint16) bool {
	if !c.inIO(address) {
		return address <= c.ramEnd
	}
	return c.io[address].read == nil && c.io[address].beforeRead == nil
}

// writesPlainly reports whether writing to an address only stores a byte.
func (c *Chip) writesPlainly(address uint16) bool {
	if !c.inIO(address) {
		return address <= c.ramEnd
	}
	r := &c.io[address]
	return r.write == nil && r.beforeWrite == nil && r.afterWrite == nil && r.readOnly|r.flags|r.strobes == 0
}

// readRegister reads in the last cycle of the current instruction.
func (c *Chip) readRegister(address uint8) byte {
	if c.untimed {
		c.steady.beforeRead(address)
	}
	at := c.cycle - 1
	c.catchUp(at)
	if c.io[address].isForecast {
		return c.readAndForecast(address, at)
	}
	return c.readAt(address, at)
}

func (c *Chip) readAt(address uint8, at uint64) byte {
	r := &c.io[address]
	r.announceRead(at)
	if r.read != nil {
		return r.read(at)
	}
	return c.data[address]
}

func (r *register) announceRead(at uint64) {
	for _, before := range r.beforeRead {
		before(at)
	}
}

// redirectRead has an address read another's byte.
func (c *Chip) redirectRead(address, from uint8) {
	c.io[address].readsFrom = from
	c.io[address].read = func(uint64) byte { return c.data[from] }
}

// redirectWrite has an address write to another's byte.
func (c *Chip) redirectWrite(address, to uint8) {
	c.io[address].writesTo = to
	c.io[address].write = func(value byte, _ uint64) { c.data[to] = value }
}

// writeRegister writes as the current instruction ends.
func (c *Chip) writeRegister(address uint8, value byte) {
	if c.untimed {
		c.steady.beforeWrite(address)
	}
	r := &c.io[address]
	at := c.cycle
	if c.writesPlainly(uint16(address)) {
		c.catchUp(at - 1) // as on the fast path, an event at this very cycle comes after
		c.data[address] = value
		return
	}
	c.catchUp(at)
	c.dropForecasts()
	for _, before := range r.beforeWrite {
		before(at)
	}
	if r.write != nil {
		r.write(value, at)
	} else {
		c.storeRegister(address, value)
	}
	for _, after := range r.afterWrite {
		after(at)
	}
	c.data[address] &^= r.strobes
	c.unsure |= c.requested
	if !r.noInterrupt {
		c.unsure = allVectors
	}
}

// storeRegister stores the bits of a register that a write can change.
func (c *Chip) storeRegister(address uint8, value byte) {
	r := &c.io[address]
	old := c.data[address]
	c.data[address] = value&^(r.readOnly|r.flags) | old&r.readOnly | old&r.flags&^value
}

// writeBit does SBI and CBI.
func (c *Chip) writeBit(address, mask uint8, set bool) {
	r := &c.io[address]
	if r.port != nil {
		if c.untimed {
			c.steady.beforeWrite(address)
		}
		r.port.writeBit(address, mask, set, c.cycle)
		return
	}
	value := c.readRegister(address)
	if !c.model.Classic {
		value &^= r.flags
	}
	c.writeRegister(address, withBits(value, mask, set))
}

// afterWrite calls a hook after each write to any register that holds one of fields.
func (c *Chip) afterWrite(h hook, fields ...mcu.Bits) {
	for _, r := range c.registersOf(fields) {
		r.afterWrite = append(r.afterWrite, h)
	}
}

func (c *Chip) beforeWrite(h hook, fields ...mcu.Bits) {
	for _, r := range c.registersOf(fields) {
		r.beforeWrite = append(r.beforeWrite, h)
	}
}

func (c *Chip) beforeRead(h hook, fields ...mcu.Bits) {
	for _, r := range c.registersOf(fields) {
		r.beforeRead = append(r.beforeRead, h)
	}
}

// registersOf returns each register that holds one of fields, once.
func (c *Chip) registersOf(fields []mcu.Bits) []*register {
	var registers []*register
	var seen [len(c.io)]bool
	for _, field := range fields {
		if field.Mask != 0 && !seen[field.Address] {
			seen[field.Address] = true
			registers = append(registers, &c.io[field.Address])
		}
	}
	return registers
}

func bitsAt(address uint8, mask byte) mcu.Bits { return mcu.Bits{Address: address, Mask: mask} }

func (c *Chip) field(b mcu.Bits) byte { return b.Of(c.data[b.Address]) }

func (c *Chip) isSet(b mcu.Bits) bool { return c.data[b.Address]&b.Mask != 0 }

func (c *Chip) set(b mcu.Bits) { c.data[b.Address] |= b.Mask }

func (c *Chip) unset(b mcu.Bits) { c.data[b.Address] &^= b.Mask }
