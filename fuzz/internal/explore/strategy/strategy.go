// Package strategy holds the ways in which a search chooses where to play from, and what to press.
package strategy

import (
	"context"
	"math/rand/v2"

	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/odds"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/replay"
)

// MaxRolloutFrames is the longest that any strategy's rollouts are.
const MaxRolloutFrames = 1024

// A Strategy is a source of work for the search.
type Strategy interface {
	// HasWork reports whether it needs a share of the next round.
	HasWork() bool
	// Plan returns the jobs of a round, which play at most so many frames between them.
	Plan(frames int) []Job
	// Count adds the states that the strategy holds to a census.
	Count(census *rollout.Census)
}

// A Job is what one worker does at a time.
type Job struct {
	Frames int
	// Play may run beside the round's other jobs, so it changes nothing that they can see.
	Play func(ctx context.Context, w *rollout.Worker, random *rand.Rand) []Played
}

// Played is a rollout that a job has played.
type Played struct {
	*rollout.Rollout
	// Cell is the one that it started from, or nil.
	Cell *archive.Cell
	// Learn, if not nil, is told after the round what the rollout added to the archive.
	Learn func(archive.Gain)
}

// Env is what a search gives each of its strategies.
type Env struct {
	Archive   *archive.Archive
	Generator inputgen.Generator
	// Random is for planning and learning. Each job has its own.
	Random *rand.Rand
	// Frames counts the frames of generated input so far, and RoundFrames is the usual length of a round.
	Frames      int64
	RoundFrames int

	// lastWalked is where one of the latest walks has got to, or nil.
	lastWalked *rollout.State
}

// RecentDiscovery returns one at random, most likely one of the last few.
func (e *Env) RecentDiscovery() *archive.Discovery {
	return odds.Recent(e.Random, e.Archive.Discoveries)
}

// WithRoom returns a state, or the root if a recording could not hold a rollout from it.
func (e *Env) WithRoom(from *rollout.State) *rollout.State {
	if from.DepthFrames > replay.MaxFrames-MaxRolloutFrames {
		return e.Archive.Root
	}
	return from
}
