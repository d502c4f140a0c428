package rollout

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// Play is input from the search's beginning, which is usually power-on.
type Play struct {
	Setup core.Setup
	Runs  replay.Runs
}

// A State is a point in some play, with the snapshot that returns a machine to it.
type State struct {
	position
	// DepthFrames is the length of its play.
	DepthFrames int
	// LastInput is what stays held after its last frame.
	LastInput core.Input
	snapshot  []byte
	countedBy *Census
}

// Root returns a machine's present state, as the beginning of plays.
func Root(m core.Machine, setup core.Setup) *State {
	return &State{position: position{segment: &segment{setup: &setup, isGiven: true}}, snapshot: m.Snapshot(nil), LastInput: m.Spec().Idle()}
}

// Stage marks a root as no part of plain play.
func (s *State) Stage() { s.segment.isStaged = true }

// ByDepth orders states by the length of their plays.
func ByDepth(a, b *State) int { return cmp.Compare(a.DepthFrames, b.DepthFrames) }

// A segment is the input of one rollout. Segments form a tree, so that a deep
// state costs no more memory than a shallow one.
type segment struct {
	setup     *core.Setup
	from      position
	runs      replay.Runs
	isGiven   bool
	isStaged  bool
	countedBy *Census
}

// A position is a number of frames into a segment.
type position struct {
	segment *segment
	frames  int
}

// Play returns the input that leads here.
func (p position) Play() Play {
	play := Play{Setup: *p.segment.setup}
	var parts []replay.Runs
	for ; p.segment != nil; p = p.segment.from {
		parts = append(parts, p.segment.runs.Between(0, p.frames))
	}
	for _, part := range slices.Backward(parts) {
		for _, run := range part {
			play.Runs = play.Runs.Append(run.Frames, run.Input)
		}
	}
	return play
}

// A Census adds up the memory that states hold. Its sizes are rounded up, and
// are constants so that every architecture evicts alike.
type Census struct{ Bytes int64 }

// Add counts a state and the segments that lead to it. It reports whether the state is new to the census.
func (c *Census) Add(s *State) bool {
	if s == nil || s.countedBy == c {
		return false
	}
	s.countedBy = c
	c.Bytes += s.sizeBytes()
	for each := s.segment; each != nil && each.countedBy != c; each = each.from.segment {
		each.countedBy = c
		c.Bytes += each.sizeBytes()
	}
	return true
}

func (s *State) sizeBytes() int64   { return 112 + int64(len(s.snapshot))*9/8 }
func (s *segment) sizeBytes() int64 { return 80 + 56*int64(len(s.runs)) }

// A Cover gathers the fewest plays that pass through some states. It leaves out those that were given.
type Cover struct {
	Ends   []*State
	Frames int64

	passed    map[*segment]int  // how far into each segment the plays go
	continued map[position]bool // by one of the plays, in another segment
}

// NewCover returns a cover of no states.
func NewCover() *Cover { return &Cover{passed: map[*segment]int{}, continued: map[position]bool{}} }

// Add makes the plays pass through a state.
func (c *Cover) Add(s *State) {
	if s.segment.isGiven || c.passed[s.segment] >= s.frames {
		return
	}
	c.Ends = append(c.Ends, s)
	c.Frames += int64(s.DepthFrames)
	for p := s.position; p.segment != nil; p = p.segment.from {
		c.passed[p.segment] = max(c.passed[p.segment], p.frames)
		c.continued[p.segment.from] = true
	}
}

// Plays returns those that are not the beginning of another.
func (c *Cover) Plays() (plays []Play) {
	for _, end := range c.Ends {
		if c.passed[end.segment] == end.frames && !c.continued[end.position] {
			plays = append(plays, end.Play())
		}
	}
	return plays
}
