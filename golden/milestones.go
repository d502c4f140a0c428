package golden

import (
	"context"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/route"
)

// A milestoneCheck ticks off the recorded milestones, once the replay's state has left the recorded one.
type milestoneCheck struct {
	route.Milestone
	// test is nil if the machine cannot show it.
	test      func(*core.Frame) bool
	isReached bool
}

// followMilestones must be given every frame from the first that differs.
func (c *comparison) followMilestones(n int, frame *core.Frame) error {
	if c.milestones == nil {
		all, err := route.Milestones(c.recording)
		if err != nil {
			return err
		}
		index := route.IndexOf(frame.State.Layout)
		c.milestones = []milestoneCheck{}
		for _, m := range all {
			isReached := m.Frame < n && m.Goal == "" || slices.Contains(c.Goals, m.Goal)
			c.milestones = append(c.milestones, milestoneCheck{m, m.Watch(index, n), isReached})
		}
	}
	for i, m := range c.milestones {
		c.milestones[i].isReached = m.isReached || m.test != nil && m.test(frame)
	}
	return nil
}

// showingFrames is how long a new screen or level may take to show in the pictures.
const showingFrames = 120

// lostMilestones gives the benefit of the doubt to one that the pictures show under
// another number, and to one that cannot be told if a later one is reached.
func (c *comparison) lostMilestones() (lost []string) {
	isLaterReached := false
	for _, m := range slices.Backward(c.milestones) {
		isRenumbered := c.State != nil && slices.ContainsFunc(m.Values, func(v route.Value) bool {
			return slices.ContainsFunc(c.State.Renumbered, func(d StateDifference) bool { return d.Name == v.Name })
		})
		isDropped := m.Goal != "" && !slices.Contains(core.Names(c.machine.Spec().Goals), m.Goal)
		switch {
		case m.isReached:
			isLaterReached = true
		case isDropped, m.Goal == "" && c.SamePlayBefore(min(m.Frame+showingFrames, c.ComparedFrames)), isLaterReached && (m.test == nil || isRenumbered):
		case m.test == nil:
			lost = append(lost, m.String()+" (which this build cannot show)")
		default:
			lost = append(lost, m.String())
		}
	}
	slices.Reverse(lost)
	return lost
}

// maxShiftedFrames is an hour, since re-timing holds a recording's events in memory.
const maxShiftedFrames = 216_000

// findShift sees, in a few replays at most, whether the play is only earlier or later than recorded.
func (c *comparison) findShift(ctx context.Context) error {
	if _, matchesAgain := c.MatchesAgain(); c.SamePlay() || matchesAgain && len(c.Lost) == 0 || c.Frames > maxShiftedFrames {
		return nil
	}
	take, err := route.Start(c.recording, c.Open)
	if err == nil {
		err = take.Retime(ctx, route.Effort{Replays: 6})
	}
	if err == nil && take.PlaysAlike(c.Frames) {
		c.Shift = take.Edits()
	}
	return err
}
