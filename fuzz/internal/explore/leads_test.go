package explore

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

// A timedCourse has one branch, which goes the other way when its clock gets to the alarm.
type timedCourse struct{ *course }

const (
	alarmFrames = 9000

	earlyKey, lateKey, gapKey = 0, 1, 2
)

func (c timedCourse) Landmarks(dst []core.Landmark) []core.Landmark {
	gap := alarmFrames - int64(c.runner.Clock)
	if gap <= 0 {
		return append(dst, core.Landmark{Key: lateKey})
	}
	return append(dst, core.Landmark{Key: earlyKey}, core.Landmark{Key: gapKey, Score: -gap})
}

func (timedCourse) BranchOf(key uint64) (int, bool) { return int(key), key <= lateKey }

func (timedCourse) BranchesAfter(key uint64) []int {
	return map[uint64][]int{gapKey: {earlyKey, lateKey}}[key]
}

func TestALeadIsFollowedInFewStepsAndThenRetired(t *testing.T) {
	open := func(setup core.Setup) (core.Machine, error) {
		m, err := openCourse(setup)
		return timedCourse{m.(*course)}, err
	}
	s := search(t, open, 60_000, 1<<30)
	require.Equal(t, 2, s.Branches())

	steps := 0
	for _, d := range s.coverage.discoveries {
		if !d.isCoverage {
			steps++
		}
	}
	assert.InDelta(t, 20, steps, 15, "discoveries on the way")
	assert.NotContains(t, s.cells, s.byKey[gapKey])
}
