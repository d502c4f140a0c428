// Package feedback is what the fuzzer needs of a machine that runs machine code.
// Firmware offers it and the fuzzer uses it, so neither imports the other.
package feedback

import "github.com/vblank/vblank/core"

// The families of a [Source]'s landmarks. They keep clear of the low numbers that Go games use.
const (
	// Branch marks an outcome of a branch, skip or indirect jump, which is its [Place].
	Branch = 240 + iota
	// Comparison has for its score the gap between two operands, negated.
	Comparison
	// Memory marks a pair of small values in RAM.
	Memory
	// Maximum has for its score the value of an expression, whose index in [Source.Maximized] is its [Place].
	Maximum
	// Ascent marks a step on the way to a Maximum, in case that is a dead end.
	Ascent
	// Explored marks a situation that the user has said is worth visiting. A new one is a discovery.
	Explored
)

// A Source reports on each frame of one machine.
type Source interface {
	core.Guide
	// BranchesAfter returns the outcomes of the branches that decide on a [Comparison].
	BranchesAfter(comparison core.Landmark) (outcomes []int)
	// AllBranches returns the outcomes of all the branches and skips in the program.
	AllBranches() (outcomes []int)
	// Maximized returns the expressions whose values are to be raised.
	Maximized() []string
	// FlashReads returns the addresses of the data read from flash since the last Restore, in order.
	FlashReads() []uint16
	// SharedEEPROM returns the addresses between which other games may have left their data.
	SharedEEPROM() (start, end int)
	// IsFatal reports whether a violation may leave the program in a state that means nothing.
	IsFatal(invariant string) bool
	// StuckTestFrames counts the frames that the machine has played aside, to answer [Responds].
	StuckTestFrames() int64
}

// Landmark returns the landmark of a family at one of its places. Each detail has a key of its own.
func Landmark(family uint8, place, detail int, score int64) core.Landmark {
	return core.Landmark{Key: uint64(family)<<56 | uint64(place)<<32 | uint64(uint32(detail)), Score: score, Family: family}
}

// Place returns the place that [Landmark] was given.
func Place(l core.Landmark) int { return int(l.Key >> 32 & 0xFFFFFF) }

// CostFrames counts a frame that timed out, or computed for as long, as the many that would have
// fitted its time. A game that has stopped drawing must not use up a search or a shrinker's budget.
func CostFrames(frame *core.Frame) int {
	const usualFrameCycles, timedOutCycles = core.ClockHz / 60, core.ClockHz / 5
	if cycles := max(frame.DurationCycles, frame.Work.Cycles); cycles >= timedOutCycles {
		return 1 + cycles/usualFrameCycles
	}
	return 1
}

// A Port is embedded by a machine that has a [Source]. It adds nothing to the machine's public API.
type Port struct{ start func() Source }

// NewPort returns a port that calls a function to start the source.
func NewPort(start func() Source) Port { return Port{start} }

func (p Port) startFeedback() Source { return p.start() }

// Start returns a machine's source, or nil if it has none. It must come before the first Step, and
// changes no frame. From then on, the machine exchanges snapshots only with others that were started.
func Start(m core.Machine) Source {
	if port, ok := m.(interface{ startFeedback() Source }); ok {
		return port.startFeedback()
	}
	return nil
}
