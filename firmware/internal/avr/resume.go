package avr

import "github.com/vblank/vblank/firmware/internal/avr/ir"

// openResume lets blocks return to the main program, if that needs nothing but the same blocks.
func (t *translation) openResume() bool {
	c := t.chip
	tracesAlike := c.feedback == nil || t.options.Hits != 0
	suitsMain := tracesAlike && c.handlers[0].spin == notSpinning && c.steady == nil
	if !suitsMain || t.state.Shifter.Limit != 0 || c.isAnyPending() {
		return false
	}
	t.state.Resume.StackCeiling = min(c.mainReturnGuard(), c.ramEnd)
	return true
}

// closeResume ends the handler in the ledger, if blocks have. The caller then sets the time.
func (c *Chip) closeResume(resume *ir.Resume, budgetEnd uint64) {
	if resume.StackCeiling == 0 {
		c.cycle = budgetEnd + uint64(resume.At)
		c.leaveHandler()
	}
	resume.StackCeiling = 0
}
