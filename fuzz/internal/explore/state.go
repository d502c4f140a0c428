package explore

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// Play is input from power-on.
type Play struct {
	Setup core.Setup
	Runs  replay.Runs
}

// A segment is the input of one rollout. Segments form a tree, so that a deep
// state costs no more memory than a shallow one.
type segment struct {
	setup *core.Setup
	from  position
	runs  replay.Runs
	// fromCorpus says that the runs were given, and not generated.
	fromCorpus bool
	countedIn  int // an epoch of the memory estimate
}

// A position is a number of frames into a segment. The zero position is power-on.
type position struct {
	segment *segment
	frames  int
}

func (p position) play() Play {
	play := Play{Setup: *p.segment.setup}
	var parts []replay.Runs
	for ; p.segment != nil; p = p.segment.from {
		parts = append(parts, head(p.segment.runs, p.frames))
	}
	for _, part := range slices.Backward(parts) {
		for _, run := range part {
			play.Runs = play.Runs.Append(run.Frames, run.Input)
		}
	}
	return play
}

// head returns a copy of the first frames of some runs.
func head(runs replay.Runs, frames int) replay.Runs {
	n := 0
	for ; n < len(runs) && frames > 0; n++ {
		frames -= runs[n].Frames
	}
	runs = slices.Clone(runs[:n])
	if frames < 0 {
		runs[n-1].Frames += frames
	}
	return runs
}

// A state is a position with the snapshot that returns a machine to it.
type state struct {
	position
	depthFrames int // since power-on
	snapshot    []byte
	lastInput   core.Input
	countedIn   int // an epoch of the memory estimate
}

func byDepth(a, b *state) int { return cmp.Compare(a.depthFrames, b.depthFrames) }
