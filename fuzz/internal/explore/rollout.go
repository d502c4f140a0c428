package explore

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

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
	observations []observation
	alternate    *state           // a state of the cell, if the rollout was in it
	end          *state           // of a walk that can go on
	violations   []core.Violation // the first of each failure
	stoppedBy    string
	flashReads   []flashRead // that were new when the round began
	aim          aim         // of a try in a climb
}

func (r *rollout) isFromCorpus() bool { return r.cell == nil && r.walk == nil && r.climb == nil }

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
