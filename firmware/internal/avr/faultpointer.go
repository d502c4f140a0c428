package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// checkNull is for an access through X, Y or Z. The lowest addresses are the
// CPU's registers, which compiled code reaches only through a null pointer.
func (c *Chip) checkNull(access string, address, displacement uint16) {
	if (address < ioStart || address == displacement) && !c.readsEEPROMIntoRegister(address) && c.firstFault(NullPointer) {
		c.fault(NullPointer, uint32(address), "%s 0x%04X, through a null pointer", access, address)
	}
}

// readsEEPROMIntoRegister finds the one exception: avr-libc's eeprom_read_word and
// its kin copy a block to the addresses of the registers that hold their result.
func (c *Chip) readsEEPROMIntoRegister(address uint16) bool {
	const firstResult, lastResult = 18, 25
	before := c.program.at(c.pc - 1)
	dataRegister := uint16(c.model.EEPROM.Control) + 1
	return firstResult <= address && address <= lastResult && before.Op == isa.IN && before.K == dataRegister
}

// checkJump is for an instruction that leads to address 0 or out of the program.
// A plain jump to 0 is how a program restarts itself.
func (c *Chip) checkJump(op isa.Op, target uint16) {
	switch {
	case !c.program.contains(c.pc):
		// The program was lost before.
	case c.entersBootloader(op, target):
		c.leaveForBootloader()
	case target != 0:
		if c.firstFault(WildJump) {
			c.fault(WildJump, byteAddress(target), "jump to 0x%04X, outside the program", byteAddress(target))
		}
	case op == isa.ICALL || op == isa.IJMP:
		if c.firstFault(NullPointer) {
			c.fault(NullPointer, 0, "call through a null pointer")
		}
	case op == isa.RET || op == isa.RETI:
		if c.firstFault(WildJump) {
			c.fault(WildJump, 0, "return to address 0, which restarts the program")
		}
	}
}
