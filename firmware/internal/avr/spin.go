package avr

// A spinPhase says how sure it is that the CPU is in a spin loop.
type spinPhase uint8

const (
	notSpinning spinPhase = iota
	firstLap              // it jumped back to the start of one
	spinning              // and again, with only idle instructions between
)

// A lap is the CPU as it last closed a spin loop. It only serves to skip, so it
// is no part of the chip's state.
type lap struct {
	cycle      uint64
	cpu        lapState
	otherJumps int // that have closed a loop since

	// unchangedUntil is the cycle before which all that the lap has read is sure
	// to read the same.
	unchangedUntil uint64
}

// maxOtherJumps lets a lap hold more backward jumps than the one that ends it.
const maxOtherJumps = 3

type lapState struct {
	registers        [32]byte
	pc, sp, lastLoad uint16
	sreg             byte
}

// changesAt tells spin loops when a value that was just read will change, if
// no event marks that moment.
func (c *Chip) changesAt(cycle uint64) {
	c.lap.unchangedUntil = min(c.lap.unchangedUntil, cycle)
}

// startSpin notes that blocks have closed a spin loop's first lap, of which they kept no record.
func (c *Chip) startSpin() {
	c.spin = firstLap
	c.lap.unchangedUntil = 0
}

func (c *Chip) countLap() {
	if c.spin != spinning {
		c.charge()
		c.spin++
	}
}

// closeLap is called as the CPU jumps back to the start of a spin loop. If the
// lap changed nothing, neither will the next ones, and they are skipped.
func (c *Chip) closeLap() {
	whole := c.spin != notSpinning
	c.countLap()
	if c.onReferencePath() {
		return
	}
	cpu := lapState{[32]byte(c.data[:32]), c.pc, c.sp, c.lastLoad, c.sreg}
	end := min(c.horizon(), c.lap.unchangedUntil)
	switch {
	case !whole || end <= c.cycle:
	case cpu == c.lap.cpu:
		lapCycles := c.cycle - c.lap.cycle
		c.cycle += (end - c.cycle) / lapCycles * lapCycles
	case cpu.pc != c.lap.cpu.pc && c.lap.otherJumps < maxOtherJumps:
		c.lap.otherJumps++
		return
	}
	c.lap = lap{cycle: c.cycle, cpu: cpu, unchangedUntil: never}
}
