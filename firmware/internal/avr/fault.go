package avr

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A FaultKind is a way in which firmware can go wrong. Recordings hold its name.
type FaultKind string

// The kinds of fault that the chip finds, each with the meaning of its Address.
const (
	StackOverflow      FaultKind = "stack-overflow"      // the stack pointer
	BadAccess          FaultKind = "bad-access"          // the data address
	NullPointer        FaultKind = "null-pointer"        // the data address, or zero for a call
	IllegalOpcode      FaultKind = "illegal-opcode"      // the opcode
	WildJump           FaultKind = "wild-jump"           // the target
	UnhandledInterrupt FaultKind = "unhandled-interrupt" // the vector
	WatchdogReset      FaultKind = "watchdog-reset"      // none
)

// A Fault is something that no healthy firmware does. The chip carries on, as
// silicon would.
type Fault struct {
	Kind    FaultKind
	Cycle   uint64
	PC      uint32 // the instruction at fault, or the one that an interrupt or reset displaced
	Caller  uint32 // the program's own call, if PC is in a library routine and that is known
	Address uint32
	Message string
	Moment  Moment
}

// faultHooks decide what counts as a fault. No snapshot holds them.
type faultHooks struct {
	allows        func(kind FaultKind, pc uint32) bool
	hasBootloader bool
	following
}

// AllowFaults has the chip ask before it lists a fault, so that one which is
// allowed cannot hide the next of its kind.
func (c *Chip) AllowFaults(allows func(kind FaultKind, pc uint32) bool) { c.allows = allows }

// WouldList reports whether a fault at an instruction would be the first of its
// kind in the output, and is not allowed there. Asking first spares a crashed
// program the cost of wording the same fault at every step.
func (c *Chip) WouldList(kind FaultKind, pc uint32) bool {
	for i := range c.output.Faults {
		if c.output.Faults[i].Kind == kind {
			return false
		}
	}
	return c.allows == nil || !c.allows(kind, pc)
}

// List adds a fault that happens now to the output. It is how a trap or an
// observer reports one.
func (c *Chip) List(f Fault) {
	f.Cycle = c.cycle
	f.Moment = c.Moment()
	c.output.Faults = append(c.output.Faults, f)
}

func (c *Chip) firstFault(kind FaultKind) bool { return c.WouldList(kind, c.PC()) }

func (c *Chip) fault(kind FaultKind, address uint32, format string, args ...any) {
	c.List(Fault{Kind: kind, PC: c.PC(), Address: address, Message: fmt.Sprintf(format, args...)})
}

func (c *Chip) badAccess(access string, address uint16) {
	if c.firstFault(BadAccess) {
		c.fault(BadAccess, uint32(address), "%s 0x%04X, outside RAM", access, address)
	}
}

// CallerAt returns the call that pushed the return address which lies at a place in RAM.
func (c *Chip) CallerAt(address uint16) uint32 {
	next := uint16(c.data[address])<<8 | uint16(c.data[address+1])
	if c.program.at(next-2).Op == isa.CALL {
		return byteAddress(next - 2)
	}
	return byteAddress(next - 1)
}

// MainPC returns where the main program is, or was when a handler broke in.
func (c *Chip) MainPC() uint32 {
	if c.depth > 0 {
		return byteAddress(c.handlers[0].pc)
	}
	return c.PC()
}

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

// LowestStack returns the lowest stack pointer since power-on or ResetLowestStack.
func (c *Chip) LowestStack() uint16 { return c.lowestSP }

// ResetLowestStack forgets the lowest stack pointer. The stack is compared with
// the heap at each new low, so call this every frame.
func (c *Chip) ResetLowestStack() {
	c.lowestSP = c.ramEnd
	if c.inSRAM(c.sp) {
		c.lowestSP = c.sp
	}
}

// checkStack notes a new low of the stack, and a fault if it is too low.
func (c *Chip) checkStack() {
	if c.sp >= c.lowestSP {
		return
	}
	c.lowestSP = c.sp
	limit := max(c.config.StackLimit, c.ramStart)
	victim := "static data"
	if limit == c.ramStart {
		victim = "the I/O registers"
	}
	if c.config.HeapTop != 0 && c.word(c.config.HeapTop) > limit {
		limit = c.word(c.config.HeapTop)
		victim = "the heap"
	}
	// The pointer is one below the last byte pushed.
	if c.sp+1 < limit && c.firstFault(StackOverflow) {
		c.fault(StackOverflow, uint32(c.sp), "the stack ran into %s: it reached 0x%04X, and must stay at or above 0x%04X", victim, c.sp+1, limit)
	}
}
