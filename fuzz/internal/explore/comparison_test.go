package explore

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/feedback"
)

// A timedCourse has one branch, which goes the other way when its clock gets to the alarm.
type timedCourse struct{ *course }

const alarmFrames = 9000

const early, late = 0, 1

func (c timedCourse) Landmarks(dst []core.Landmark) []core.Landmark {
	gap := alarmFrames - int64(c.runner.Clock)
	if gap <= 0 {
		return append(dst, feedback.Landmark(feedback.Branch, late, 0, 0))
	}
	return append(dst, feedback.Landmark(feedback.Branch, early, 0, 0), feedback.Landmark(feedback.Comparison, 0, 0, -gap))
}

func (timedCourse) BranchesAfter(core.Landmark) []int { return []int{early, late} }

func TestAComparisonIsFollowedInFewStepsAndThenRetired(t *testing.T) {
	open := func(setup core.Setup) (core.Machine, error) {
		m, err := openCourse(setup)
		m.(*course).Port = feedback.NewPort(func() feedback.Source { return timedCourse{m.(*course)} })
		return m, err
	}
	s := search(t, open, 60_000, 1<<30)
	require.Equal(t, 2, s.Archive.Branches())

	steps := 0
	for _, d := range s.Archive.Discoveries {
		if !d.IsCoverage {
			steps++
		}
	}
	assert.Positive(t, steps)
	assert.Less(t, steps, 70, "each closes an eighth of what is left of 9,000 frames")
	assert.NotContains(t, s.Archive.Cells, s.Archive.Cell(feedback.Landmark(feedback.Comparison, 0, 0, 0).Key))
}
