package profile

import "github.com/vblank/vblank/core"

// Report is all that was measured of a recording.
type Report struct {
	Recording string
	Build
	// Baseline is another build on the same recording, or the zero value.
	Baseline Build
}

// Build is a profile with one frame broken down.
type Build struct {
	*Profile
	Breakdown *Breakdown
}

// Compares reports whether there is a baseline.
func (r Report) Compares() bool { return r.Baseline.Profile != nil }

// Figure is one of the numbers that sum a profile up.
type Figure struct {
	Name   string
	Cycles int
}

// Figures returns them in the order in which they are shown.
func (p *Profile) Figures() []Figure {
	return []Figure{
		{"budget", p.BudgetCycles}, {"median", p.MedianCycles}, {"99th percentile", p.P99Cycles},
		{"worst", p.MaxCycles}, {"headroom", p.HeadroomCycles()},
	}
}

// BasisInWords says how far the figures can be trusted.
func (p *Profile) BasisInWords() string {
	switch p.Basis {
	case core.Counted:
		return "cycles are counted on the emulator"
	case core.Estimated:
		return "cycles are estimated from the cost table"
	}
	return "the work is unknown, since it cannot be told from waiting"
}
