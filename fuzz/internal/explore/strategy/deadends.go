package strategy

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/internal/feedback"
	"github.com/vblank/vblank/replay"
)

// The first question comes after any logo, and need not wait long for its answer.
const afterLogoFrames, firstSeconds = 600, 30

// DeadEnds asks firmware whether it still responds, at new discoveries and where walks have got to.
// Most states answer within a few frames. One that takes long is paid for out of later rounds.
type DeadEnds struct {
	*Env

	creditFrames int64
	// unasked has the latest discoveries last, and newest is the last that it has taken in.
	unasked []*rollout.State
	newest  *archive.Discovery
	// A program that takes no input, such as a demo, is not stuck. So the first question is whether this one ever responds.
	isInteractive, isOver bool
}

// HasWork implements [Strategy].
func (s *DeadEnds) HasWork() bool { return !s.isOver && s.Frames >= 4*afterLogoFrames }

// Plan implements [Strategy]. The frames that an answer takes are the machine's own, and do not count as explored.
func (s *DeadEnds) Plan(frames int) []Job {
	s.creditFrames += int64(frames)
	if s.creditFrames <= 0 {
		return nil
	}
	s.queue()
	return []Job{{Play: func(ctx context.Context, w *rollout.Worker, _ *rand.Rand) (played []Played) {
		if !s.isInteractive {
			s.isInteractive = !isStuck(s.ask(ctx, w, s.Archive.Root, afterLogoFrames, firstSeconds))
			s.isOver = !s.isInteractive
		}
		for ; len(s.unasked) > 0 && s.creditFrames > 0 && !s.isOver; s.unasked = s.unasked[:len(s.unasked)-1] {
			r := s.ask(ctx, w, s.WithRoom(s.unasked[len(s.unasked)-1]), 0, feedback.StuckSeconds)
			// The fault has no place, so a second one would be no new finding.
			if s.isOver = isStuck(r); s.isOver {
				played = []Played{{Rollout: r}}
			}
		}
		return played
	}}}
}

// queue adds the new discoveries and, now and then, the end of a walk.
func (s *DeadEnds) queue() {
	all := s.Archive.Discoveries
	for _, d := range all[slices.Index(all, s.newest)+1:] {
		if d.IsCoverage {
			s.unasked, s.newest = append(s.unasked, d.Last), d
		}
	}
	if s.lastWalked != nil && (len(s.unasked) == 0 || s.Random.IntN(4) == 0) {
		s.unasked, s.lastWalked = append(s.unasked, s.lastWalked), nil
	}
}

func (s *DeadEnds) ask(ctx context.Context, w *rollout.Worker, from *rollout.State, idleFrames, seconds int) *rollout.Rollout {
	question := from.LastInput
	question.Expect = core.ListOf(feedback.Responds(seconds))
	r := &rollout.Rollout{From: from, Runs: replay.Runs{}.Append(idleFrames, from.LastInput).Append(1, question)}
	if m := w.Restore(from); m != nil {
		before := m.Firmware.StuckTestFrames()
		w.Play(ctx, r)
		s.creditFrames -= m.Firmware.StuckTestFrames() - before + int64(r.CostFrames)
	}
	return r
}

func isStuck(r *rollout.Rollout) bool {
	return slices.ContainsFunc(r.Violations, func(v core.Violation) bool { return v.Name == feedback.Stuck })
}

// Count implements [Strategy].
func (s *DeadEnds) Count(census *rollout.Census) {
	for _, each := range s.unasked {
		census.Add(each)
	}
}
