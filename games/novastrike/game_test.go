package novastrike

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
)

func TestGameKeepsItsPromises(t *testing.T) {
	require.NoError(t, coretest.CheckGame(Game()))
}

func TestTheExpertReachesTheHardestLevel(t *testing.T) {
	c := atMenu(t, "")
	c.PlayUntil("expert", 15_000, func(s *State) bool { return s.battle.level == hardestLevel })
	assert.Zero(t, c.State().best, "in its first game")
}

func TestVariantsFailInPlay(t *testing.T) {
	for variant, invariant := range map[string]string{
		"slow-sprites": "cpu-budget",
		"blank-erase":  "cpu-budget",
		"diver-wipes":  "enemies-whole",
	} {
		t.Run(variant, func(t *testing.T) {
			c := atMenu(t, variant)
			c.Allow(invariant)
			c.PlayUntil("expert", 3000, func(*State) bool { return len(c.Frame.Violations) > 0 })
			assert.Equal(t, invariant, c.Frame.Violations[0].Name)
		})
	}
}

func TestOverrunningVariantsDrawTheSamePictures(t *testing.T) {
	for _, variant := range []string{"slow-sprites", "blank-erase"} {
		clean := atMenu(t, "")
		faulty := atMenu(t, variant)
		play, err := core.NewBot(clean.GameMachine, "tourist")
		require.NoError(t, err)
		for n := range 1500 {
			in := play()
			require.True(t, clean.Step(in).Picture.Equal(faulty.Step(in).Picture), "%s, frame %d", variant, n)
		}
	}
}

func TestLandmarksRewardProgress(t *testing.T) {
	c := inBattle(t)
	before := c.Landmarks(nil)[1]
	c.shootDown(1)
	after := c.Landmarks(nil)[1]
	assert.Equal(t, before.Key, after.Key)
	assert.Greater(t, after.Score, before.Score)
	c.shootDown(4)
	assert.NotEqual(t, before.Key, c.Landmarks(nil)[1].Key)

	c = inVersus(t)
	before = c.Landmarks(nil)[1]
	c.Hold(10, Left)
	assert.Less(t, c.Landmarks(nil)[1].Score, before.Score)
}
