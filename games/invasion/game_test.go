package invasion

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
)

func TestGameKeepsTheContract(t *testing.T) { require.NoError(t, coretest.CheckGame(Game())) }

func TestArtFillsItsBoxes(t *testing.T) {
	size := func(s core.Sprite) [2]int { return [2]int{s.Width(), s.Height()} }
	for _, poses := range cellArt[glass:] {
		for _, pose := range poses {
			assert.Equal(t, [2]int{objectWidth, objectHeight}, size(pose))
		}
	}
	assert.Equal(t, [2]int{shipWidth, objectHeight}, size(shipArt))
	assert.Equal(t, [2]int{shotWidth, shotHeight}, size(bulletArt))
	assert.Equal(t, [2]int{shotWidth, shotHeight}, size(rocketArt))
}

func TestExpertReachesTheFastestPaceUnharmed(t *testing.T) {
	c := powerOn(t, "")
	c.PlayUntil("expert", 6000, func(s *State) bool { return s.paceFrames == fastestPaceFrames })
	assert.EqualValues(t, startingLives, c.State().lives)
	assert.Greater(t, c.State().score, uint16(1000))
}

// Three rows of seven descend while every shot rises and the ship moves into a crash.
func TestTheBusiestFrameFitsTheBudget(t *testing.T) {
	c := newGame(t, "")
	c.Wait(slowestPaceFrames - samplesPerMean)
	c.sample = sampleFor(shipXIn(3))
	c.hold(samplesPerMean-2, 0)
	for r := 1; r < shipRow; r += descentsPerRandomRow {
		for lane := 1; lane < laneCount; lane++ {
			c.put(stone, r, lane)
		}
	}
	for slot := range maxShots {
		w := weapon(slot / maxBullets)
		c.State().shots[slot] = shot{true, w, 7, shipTop - shotHeight, risePeriodFrames[w] - 2}
	}
	c.hold(2, 0)
	require.Equal(t, crashed, c.State().screen)
	require.Equal(t, maxShots, shotsFlying(c.State()))
	t.Logf("%d cycles of %d", c.Frame.Work.Cycles, c.Frame.Work.BudgetCycles)
	assert.LessOrEqual(t, c.Frame.Work.Cycles, c.Frame.Work.BudgetCycles)
}

func TestLandmarksFollowProgressAndPreferLives(t *testing.T) {
	c := newGame(t, "")
	start := c.Landmarks(nil)[0]
	c.State().lives = 2
	c.State().score = 1000
	assert.Equal(t, start.Key, c.Landmarks(nil)[0].Key)
	assert.Less(t, c.Landmarks(nil)[0].Score, start.Score)
	c.Wait(descentsPerRandomRow * slowestPaceFrames)
	assert.NotEqual(t, start.Key, c.Landmarks(nil)[0].Key)
}

func TestTimedCollisionsMissSomeShotsAndNotOthers(t *testing.T) {
	outcomes := map[cell]int{}
	for delay := range slowestPaceFrames {
		c := newGame(t, "timed-collisions")
		c.Allow("no-pass-through")
		c.put(glass, 4, restLane)
		c.Wait(delay)
		c.press(Fire)
		c.WaitUntil(200, func(s *State) bool { return noShots(s) || len(c.Frame.Violations) > 0 })
		left := c.State().rows[c.State().descents][restLane]
		assert.Equal(t, left == glass, len(c.Frame.Violations) > 0, "delay %d", delay)
		outcomes[left]++
	}
	assert.Positive(t, outcomes[glass])
	assert.Positive(t, outcomes[gap])
}

func TestWrappingSensorThrowsAFarHandToTheRight(t *testing.T) {
	c := newGame(t, "wrapping-sensor")
	c.moveTo(0)
	assert.Zero(t, c.State().shipX)
	c.Allow("ship-position")
	c.sample--
	c.hold(samplesPerMean, 0)
	assert.EqualValues(t, maxShipX, c.State().shipX)
	assert.Len(t, c.Frame.Violations, 1)
}
