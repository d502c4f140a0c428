package repair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/route"
	"github.com/vblank/vblank/replay"
)

// A waypoint is a milestone, an expectation or a violation of the recording.
type waypoint struct {
	name  string
	frame int // of the route
	// holds is nil for a milestone that the build cannot show.
	holds func(core.Machine, *core.Frame) bool
	// isOptional lets a later waypoint stand in for it.
	isOptional  bool
	isScore     bool
	expectation string
	violation   *core.Violation
	// holdsAtStart says that the build begins with a milestone's value, which then counts only in its turn.
	holdsAtStart bool
	// reachedAt counts the take's steps up to it, and is 0 until it is reached.
	reachedAt int
	// relapses is [route.Take.Relapses] from here to the next waypoint.
	relapses func(*core.Frame) bool
}

// violationsAtStake returns the recorded violations that new input could lose.
func violationsAtStake(verdict *golden.Verdict) (violations []core.Violation) {
	for _, o := range verdict.Recorded {
		isAtStake := o.Fate == golden.Diverged || o.Fate == golden.Reproduced && !verdict.SamePlayBefore(o.Frame)
		if isAtStake && o.Name != core.ExpectInvariant {
			violations = append(violations, o.Violation)
		}
	}
	return violations
}

func (j *job) listWaypoints(violations []core.Violation) error {
	expectations := j.recording.Expectations()
	milestones, err := route.Milestones(j.recording)
	for i, milestone := range milestones {
		w := &waypoint{name: milestone.String(), frame: milestone.Frame, isScore: milestone.IsScore()}
		if test := milestone.Test(j.Index()); test != nil {
			w.holds = func(_ core.Machine, frame *core.Frame) bool { return test(frame) }
		}
		isLast := i == len(milestones)-1
		w.isOptional = len(expectations) > 0 || !isLast && (j.DropUnreached || w.holds == nil)
		j.waypoints = append(j.waypoints, w)
	}
	for _, e := range expectations {
		hadFailed := func(v core.Violation) bool { return v.Name == core.ExpectInvariant && v.Frame == e.Frame }
		if slices.ContainsFunc(j.recording.Violations, hadFailed) {
			continue
		}
		// The take checks it where it belongs by then.
		j.Inputs[e.Frame].Expect = core.List[string]{}
		j.waypoints = append(j.waypoints, &waypoint{
			name: "the expectation " + e.Condition, frame: e.Frame, expectation: e.Condition,
			holds: func(m core.Machine, _ *core.Frame) bool {
				evaluator, canCheck := m.(core.Evaluator)
				return canCheck && evaluator.Check(e.Condition) == nil
			},
		})
	}
	for _, v := range violations {
		j.waypoints = append(j.waypoints, &waypoint{
			name: "the violation " + v.Failure(), frame: v.Frame, violation: &v, isOptional: j.DropUnreached,
			holds: func(_ core.Machine, frame *core.Frame) bool {
				return slices.ContainsFunc(frame.Violations, func(found core.Violation) bool { return golden.MayBeRebuilt(v, found) })
			},
		})
	}
	slices.SortStableFunc(j.waypoints, func(a, b *waypoint) int { return cmp.Compare(a.frame, b.frame) })
	j.Watch, j.Unwatch = j.noteReached, j.forgetReached
	return err
}

// noteReached takes an expectation only at its own place, where it means what its author meant.
func (j *job) noteReached(step route.Step, frame *core.Frame) {
	j.spots = append(j.spots, j.chart.SpotOf(frame))
	if j.hasRelapsed(frame) {
		return
	}
	for i, w := range j.waypoints {
		isDue := w.expectation == "" || step.Source == w.frame || step.Kind == route.Searched && step.Source > w.frame
		if w.reachedAt > 0 || !isDue || w.holds == nil || !w.holds(j.Machine, frame) {
			continue
		}
		w.holdsAtStart = w.holdsAtStart || len(j.Steps) == 1
		if !w.holdsAtStart || i == 0 || j.waypoints[i-1].reachedAt > 0 || w.expectation != "" {
			w.reachedAt = len(j.Steps)
		}
	}
}

// hasRelapsed reports whether the take has gone back to the title or the like since its last waypoint.
// What blind input reaches from there, it reaches by a menu.
func (j *job) hasRelapsed(frame *core.Frame) bool {
	last := len(j.waypoints) - 2 // nothing follows the very last
	for last >= 0 && j.waypoints[last].reachedAt == 0 {
		last--
	}
	if last < 0 || !j.hasLost || j.relapsedAt > 0 {
		return j.relapsedAt > 0
	}
	w := j.waypoints[last]
	if w.relapses == nil {
		w.relapses = j.Relapses(frame, w.frame, j.waypoints[last+1].frame)
	}
	if w.relapses(frame) {
		j.relapsedAt = len(j.Steps)
	}
	return j.relapsedAt > 0
}

func (j *job) forgetReached(steps int) {
	j.spots = j.spots[:steps]
	if j.relapsedAt > steps {
		j.relapsedAt = 0
	}
	for _, w := range j.waypoints {
		if w.reachedAt > steps {
			w.reachedAt = 0
		}
	}
}

// missing returns the waypoints that are still to be reached, up to the first that must be.
func (j *job) missing() (waypoints []*waypoint) {
	for _, w := range j.waypoints {
		switch {
		case w.reachedAt > 0:
			waypoints = nil // optional ones are passed
		case w.violation != nil && j.PlaysAlike(w.frame):
		case w.isOptional:
			waypoints = append(waypoints, w)
		default:
			return append(waypoints, w)
		}
	}
	return nil
}

func (j *job) changes() []string {
	if !j.hasLost && (!j.PlaysAlike(len(j.Inputs)) || len(j.missing()) > 0) {
		return nil
	}
	changes := j.Edits()
	for _, w := range j.waypoints {
		switch {
		case w.reachedAt > 0 || len(changes) == 0:
		case w.violation != nil && j.PlaysAlike(w.frame):
			changes = append(changes, fmt.Sprintf("%s is gone, though the play is the same", w.name))
		case j.DropUnreached:
			changes = append(changes, "gave up "+w.name)
		}
	}
	return changes
}

// splices returns the take with its expectations back in, and drops the violations that are gone.
func (j *job) splices() []replay.Splice {
	splices := j.Splices()
	for _, w := range j.waypoints {
		if w.expectation != "" {
			in := &splices[w.reachedAt-1].Input
			in.Expect = in.Expect.With(w.expectation)
		}
		if w.violation != nil && w.reachedAt == 0 && j.PlaysAlike(w.frame) {
			j.recording.Violations = slices.DeleteFunc(j.recording.Violations, w.violation.Same)
		}
	}
	return splices
}
