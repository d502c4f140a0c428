package explore

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// maxOverrunFrames is how far a rollout's cost may exceed its plan. It is long enough to show a hang.
const maxOverrunFrames = 2048

// A rollout is a stretch of play from a state. The search fills in the plan, and
// a worker the result.
type rollout struct {
	// It starts from a cell, or continues a walk or a climb, or else replays a recording of the corpus.
	cell  *cell
	walk  *walk
	climb *climb

	from   *state
	frames int
	arms   [2]*arm // of the choices that picked the cell and the length
	seed   uint64
	runs   replay.Runs // generated from the seed, unless they are the corpus's

	segment      *segment
	playedFrames int
	// costFrames counts a frame that timed out as the many that would have fitted its time.
	costFrames   int
	observations []observation
	alternate    *state           // a state of the cell, if the rollout was in it
	end          *state           // of a walk that can go on
	violations   []core.Violation // the first of each failure
	stoppedBy    string
	flashReads   []flashRead // that were new when the round began
	aim          aim         // of a try in a climb
}

func (r *rollout) isFromCorpus() bool { return r.cell == nil && r.walk == nil && r.climb == nil }

// count adds a frame. A game that has stopped drawing, as in a safe mode, must not use up the search's time.
func (r *rollout) count(frame *core.Frame) {
	const (
		usualFrameCycles = core.ClockHz / 60
		stuckFrameCycles = core.ClockHz / 5
	)
	r.playedFrames++
	r.costFrames++
	if frame.DurationCycles >= stuckFrameCycles {
		r.costFrames += frame.DurationCycles / usualFrameCycles
	}
}

func (r *rollout) hasOverrun() bool {
	return r.costFrames > r.frames+maxOverrunFrames && !r.isFromCorpus()
}

type flashRead struct {
	address uint16
	state   *state
}

// An observation is the best that a rollout did on one key.
type observation struct {
	core.Landmark
	state  *state // nil unless it beats the archive
	pinned bool
}

// failure returns the rollout's play up to one of its violations.
func (r *rollout) failure(v core.Violation) Failure {
	whole := &segment{setup: r.segment.setup, from: r.segment.from, runs: r.runs}
	return Failure{Play: position{whole, v.Frame + 1 - r.from.depthFrames}.play(), Violation: v}
}
