package firmware

import (
	"context"
	"io"
	"slices"

	"github.com/vblank/vblank/core"
)

// RunResult is how a bare run ended.
type RunResult struct {
	// Cycles is how long it lasted. A halt is noticed within a millisecond.
	Cycles uint64
	// Halted is set if the firmware stopped for good, with interrupts off.
	Halted bool
	// Violations holds the first of each fault of the chip, all in frame 0.
	Violations []core.Violation
}

// Run powers the chip on and runs it bare: with no input, no frames and no
// checks of video. It copies serial output to w, and ends after so many cycles,
// when the firmware halts, or when ctx is done. Afterwards the machine's
// variables and EEPROM can be read, and the next Step powers it on again.
func (m *Machine) Run(ctx context.Context, cycles uint64, w io.Writer) (result RunResult, err error) {
	const sliceCycles = core.ClockHz / 1000
	m.frameNumber = 0

	m.begin(m.spec.Idle())
	for result.Cycles < cycles && !result.Halted && err == nil {
		m.ended = false
		m.run(min(result.Cycles+sliceCycles, cycles))
		result.Cycles = m.chip.Cycle()
		result.Halted = m.chip.Halted()
		m.reportChipFaults()
		if s := m.faults.sanitizer; s != nil {
			s.EndFrame() // or all writes to EEPROM would fall in one frame
		}
		result.addViolations(m.frame.Violations)
		err = ctx.Err()
		if err == nil && len(m.Serial()) > 0 {
			_, err = w.Write(m.Serial())
		}
		m.frame.Violations = m.frame.Violations[:0]
		m.chip.Output().Clear()
	}
	return result, err
}

func (r *RunResult) addViolations(violations []core.Violation) {
	for _, v := range violations {
		if !slices.ContainsFunc(r.Violations, func(seen core.Violation) bool { return seen.Name == v.Name }) {
			r.Violations = append(r.Violations, v)
		}
	}
}
