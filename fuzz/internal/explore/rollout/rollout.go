// Package rollout plays stretches of input from saved states, and reports what they reached.
package rollout

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// maxOverrunFrames is how far a rollout's cost may exceed its length. It is long enough to show a hang.
const maxOverrunFrames = 2048

// A Rollout is a stretch of play from a state.
type Rollout struct {
	From *State
	Runs replay.Runs
	// IsGiven says that the input is the user's, and not generated.
	IsGiven bool
	// IsScenario says that it only sets a scene, so that no violation ends it.
	IsScenario bool
	// AfterFrame, if not nil, is called after each frame that does not stop the rollout.
	AfterFrame func()
	// IsOver lets AfterFrame end it.
	IsOver bool

	Result
	segment *segment
}

// Result is the part of a [Rollout] that a [Worker] fills in.
type Result struct {
	PlayedFrames int
	// CostFrames adds up [feedback.CostFrames].
	CostFrames int
	// SavedBytes is the memory that its states hold.
	SavedBytes   int64
	Observations []Observation
	FlashReads   []FlashRead
	// Violations has the first of each failure, and StoppedBy names the one that ended the rollout.
	Violations []core.Violation
	StoppedBy  string
}

// An Observation is the best that a rollout did on one key.
type Observation struct {
	core.Landmark
	// State is nil unless it improves on what was known.
	State *State
}

// A FlashRead is the first reading of some data.
type FlashRead struct {
	Address uint16
	State   *State
}

// IsStaged reports whether the rollout is a scenario, or follows one or a state that was staged.
func (r *Rollout) IsStaged() bool { return r.IsScenario || r.From.segment.isStaged }

// PlayUpTo returns the play that ends in one of the rollout's violations.
func (r *Rollout) PlayUpTo(v core.Violation) Play {
	whole := &segment{setup: r.segment.setup, from: r.segment.from, runs: r.Runs}
	return position{whole, v.Frame + 1 - r.From.DepthFrames}.Play()
}
