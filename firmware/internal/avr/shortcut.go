package avr

import (
	"math"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A shortcut does in one step, in Go, a loop or a run of instructions that blocks
// cannot do, or would do slowly.
type shortcut interface {
	// take uses at most a budget of cycles, and reports whether the CPU has moved
	// on. If not, a cycle is left at least, and the instruction there is next.
	take(c *Chip, budgetCycles uint64) bool
}

// shortcutAt returns the shortcut that starts at an address in the program, or nil.
func (t *translation) shortcutAt(pc uint16) shortcut {
	site := &t.sites[pc]
	if !site.searched {
		site.searched = true
		if found := t.findShortcut(pc); found != nil && len(t.shortcuts) <= math.MaxUint16 {
			site.shortcut = uint16(len(t.shortcuts))
			t.shortcuts = append(t.shortcuts, found)
		}
	}
	return t.shortcuts[site.shortcut]
}

func (t *translation) findShortcut(pc uint16) shortcut {
	start := cursor{translation: t, pc: pc}
	for _, find := range [...]func(cursor) shortcut{findCountdown, findPoll, findClockWait, findScan, findPixels} {
		if found := find(start); found != nil {
			return found
		}
	}
	return nil
}

// A cursor reads on through the program, and counts the cycles.
type cursor struct {
	*translation
	pc     uint16
	cycles uint8
}

// peek returns the next instruction, or an illegal one if the fast path must not execute it.
func (r *cursor) peek() isa.Instruction {
	if !r.permits(r.pc) {
		return isa.Instruction{}
	}
	return r.Instruction(r.pc)
}

func (r *cursor) take() isa.Instruction {
	in := r.peek()
	r.pc += uint16(in.Words)
	r.cycles += in.Cycles
	return in
}
