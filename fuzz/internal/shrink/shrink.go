// Package shrink makes a failing input shorter and simpler.
package shrink

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/distinct"
	"github.com/vblank/vblank/internal/checkpoint"
	"github.com/vblank/vblank/internal/feedback"
	"github.com/vblank/vblank/replay"
)

const (
	maxCheckpoints       = 256
	minCheckpointFrames  = 16
	checkpointLimitBytes = 16 << 20
)

// Shrink returns the simplest input that it finds, within a budget of frames
// played, on which a machine at frame 0 has a failure. One without a place stands
// for the first violation of its invariant. The input ends at the failure, and has
// no other on the way that the original does not have. If the context ends, Shrink
// returns the best so far.
func Shrink(ctx context.Context, m core.Machine, runs replay.Runs, failure core.Violation, budgetFrames int64) (shrunk replay.Runs, outOfBudget bool, err error) {
	spacing := checkpoint.Spacing{Frames: max(minCheckpointFrames, runs.Frames()/maxCheckpoints), LimitBytes: checkpointLimitBytes}
	s := &shrinker{ctx: ctx, machine: m, idle: m.Spec().Idle(), failure: failure, trail: checkpoint.NewTrail(m, spacing)}
	s.changed = changedVariables(runs)
	original := runs
	if failure.Name != core.ExpectInvariant {
		runs = runs.WithoutExpectations()
	}
	if failure.Name == feedback.Stuck && slices.ContainsFunc(original, asksIfStuck) {
		return s.shrinkStuck(original, budgetFrames)
	}
	return s.shrink(runs, budgetFrames)
}

func (s *shrinker) shrink(runs replay.Runs, budgetFrames int64) (shrunk replay.Runs, outOfBudget bool, err error) {
	if !s.fails(runs, 0) {
		return nil, false, cmp.Or(s.err, fmt.Errorf("the input does not break %s on %s", s.failure.Name, s.machine.Setup()))
	}
	s.leftFrames = budgetFrames
	s.dropChanges()
	s.dropStart()
	for before := replay.Runs(nil); !slices.Equal(before, s.best) && !s.mustStop(); {
		before = s.best
		s.simplify()
	}
	return s.best, s.leftFrames <= 0, s.err
}

func changedVariables(runs replay.Runs) (names []string) {
	for _, run := range runs {
		for _, a := range slices.Concat(run.Input.Set.Items(), run.Input.Frozen.Items()) {
			if !slices.Contains(names, a.Name) {
				names = append(names, a.Name)
			}
		}
	}
	return names
}

type shrinker struct {
	ctx        context.Context
	machine    core.Machine
	idle       core.Input
	changed    []string // the variables that the original sets or freezes
	failure    core.Violation
	question   core.List[string] // that the last frame of each candidate asks
	leftFrames int64
	err        error

	best  replay.Runs
	trail *checkpoint.Trail // along best
	// tolerated holds the other failures of the original input.
	tolerated []core.Violation
}

func (s *shrinker) mustStop() bool { return s.leftFrames <= 0 || s.err != nil || s.ctx.Err() != nil }

// try puts other runs in the place of best[from:to], and keeps the result if it
// is simpler and still fails.
func (s *shrinker) try(from, to int, with ...replay.Run) bool {
	if to > len(s.best) {
		return false
	}
	return s.tryInput(slices.Concat(s.best[:from], with, s.best[to:]), s.best[:from].Frames())
}

// tryInput is like try for a whole input, whose first frames are best's.
func (s *shrinker) tryInput(runs replay.Runs, sameFrames int) bool {
	if s.mustStop() {
		return false
	}
	var candidate replay.Runs
	for _, run := range runs {
		candidate = candidate.Append(run.Frames, run.Input)
	}
	if slices.Compare(s.cost(candidate), s.cost(s.best)) >= 0 {
		return false
	}
	// With frames taken out, the failure may come a little after the new end.
	last := s.best[len(s.best)-1].Input.Held()
	if s.question.IsZero() {
		candidate = candidate.Append(min(s.best.Frames()-1-candidate.Frames(), candidate.Frames()/4+16), last)
	}
	return s.fails(candidate, sameFrames)
}

// cost orders inputs: by length, then by changes, then by what is held.
func (s *shrinker) cost(runs replay.Runs) []int {
	held := 0
	for _, run := range runs {
		held += bits.OnesCount32(uint32(run.Input.Buttons))
		for channel, sample := range run.Input.ADC {
			if sample != s.idle.ADC[channel] {
				held++
			}
		}
		if run.Input.PowerCycle {
			held++
		}
		held += len(run.Input.Set.Items()) + len(run.Input.Frozen.Items())
	}
	return []int{runs.Frames(), len(runs), held}
}

// fails plays a candidate whose first frames are best's, and makes it the best if it fails.
func (s *shrinker) fails(candidate replay.Runs, sameFrames int) bool {
	trail := s.trail.Branch(sameFrames)
	frame, err := trail.Restore(s.machine, sameFrames)
	if err != nil {
		s.err = err
		return false
	}
	frames := candidate.Frames()
	for in := range candidate.Between(frame, frames).Inputs() {
		if frame == frames-1 && !s.question.IsZero() {
			in.Expect = s.question
			s.leftFrames -= questionFrames
		}
		played := trail.Step(s.machine, frame, in)
		s.leftFrames -= int64(feedback.CostFrames(played))
		failed, failedOtherwise := s.judge(played.Violations)
		frame++
		if failed {
			s.best = candidate.Between(0, frame)
			s.trail = trail.Branch(frame - 1)
		}
		if failed || failedOtherwise {
			return failed
		}
	}
	return false
}

// judge says whether a frame has the failure sought, or else one that is not tolerated.
func (s *shrinker) judge(violations []core.Violation) (failed, failedOtherwise bool) {
	if s.best == nil {
		s.learnFromOriginal(violations)
	}
	if distinct.Contains(violations, s.failure) {
		return true, false
	}
	return false, slices.ContainsFunc(violations, func(v core.Violation) bool { return !distinct.Contains(s.tolerated, v) })
}

func (s *shrinker) learnFromOriginal(violations []core.Violation) {
	s.tolerated = distinct.Append(s.tolerated, violations)
	if i := slices.IndexFunc(violations, func(v core.Violation) bool { return v.Name == s.failure.Name }); i >= 0 {
		s.failure.Place = cmp.Or(s.failure.Place, violations[i].Place)
	}
}
