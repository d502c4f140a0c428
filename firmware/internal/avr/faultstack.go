package avr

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
