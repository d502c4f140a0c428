package checkpoint

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
)

// play fires from one frame up to another. The game counts shots in its EEPROM, from 0xFF.
func play(trail *Trail, m core.Machine, from, to int) {
	for frame := from; frame < to; frame++ {
		trail.Step(m, frame, core.Input{Buttons: testgame.Fire})
	}
}

func start(t *testing.T, limitBytes int) (*Trail, core.Machine) {
	m, err := testgame.Open(core.Setup{})
	require.NoError(t, err)
	trail := NewTrail(m, Spacing{Frames: 10, LimitBytes: limitBytes})
	play(trail, m, 0, 100)
	return trail, m
}

func TestApproachTakesTheShorterWay(t *testing.T) {
	trail, m := start(t, 1<<20)
	current := 100
	for _, seek := range []struct{ frame, next int }{{37, 30}, {39, 37}, {40, 40}, {0, 0}, {105, 100}} {
		next, err := trail.Approach(m, current, seek.frame)
		require.NoError(t, err)
		assert.Equal(t, seek.next, next)
		play(trail, m, next, seek.frame)
		assert.Equal(t, byte(seek.frame-1), m.EEPROM()[0])
		current = seek.frame
	}
}

func TestATrailStaysWithinItsMemory(t *testing.T) {
	trail, m := start(t, 150)
	assert.LessOrEqual(t, trail.Bytes(), 150)
	next, err := trail.Restore(m, 99)
	require.NoError(t, err)
	assert.Positive(t, next)
	assert.Equal(t, byte(next-1), m.EEPROM()[0])
}

func TestABranchLeavesItsTrailAlone(t *testing.T) {
	trail, m := start(t, 1<<20)
	branch := trail.Branch(25)
	next, err := branch.Restore(m, 99)
	require.NoError(t, err)
	assert.Equal(t, 20, next)
	for frame := next; frame < 40; frame++ {
		branch.Step(m, frame, core.Input{})
	}

	_, err = trail.Restore(m, 30)
	require.NoError(t, err)
	assert.Equal(t, byte(29), m.EEPROM()[0])
	_, err = branch.Restore(m, 30)
	require.NoError(t, err)
	assert.Equal(t, byte(19), m.EEPROM()[0])
}
