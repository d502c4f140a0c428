package breakout

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core/coretest"
	"github.com/vblank/vblank/games/internal/fixed"
)

func TestConforms(t *testing.T) {
	require.NoError(t, coretest.CheckGame(Game()))
}

func TestStateLeavesTheChipAStack(t *testing.T) {
	assert.LessOrEqual(t, int(unsafe.Sizeof(State{}))-len(State{}.pixels), 300)
}

func TestExpertWins(t *testing.T) {
	if testing.Short() {
		t.Skip("plays a whole game")
	}
	c := powerOn(t, "", 7)
	c.PlayUntil("expert", 50_000, on(verdict))
	assert.Equal(t, won, c.State().outcome)
}

func TestInvariantsFire(t *testing.T) {
	for _, test := range []struct {
		invariant, fault string
		mode             mode
		sabotage         func(*State)
	}{
		{"brick-count", "total", solo, func(s *State) { s.bricks-- }},
		{"brick-count", "a player's", knockout, func(s *State) { s.guarded[1]-- }},
		{"picture", "stray pixel", solo, func(s *State) { s.pixels[70*16+12] = 1 }},
		{"picture", "chipped brick", knockout, func(s *State) { s.pixels[92*16+2]-- }},
		{"brick-touched", "vanished", knockout, func(s *State) { s.grid[0][3] = empty }},
		{"brick-touched", "appeared", solo, func(s *State) { s.grid[0][3] = plain }},
		{"ball-free", "in a brick", knockout, func(s *State) { s.balls[0] = flying(11, 21, 0, 0) }},
		{"ball-free", "in a wall", solo, func(s *State) { s.balls[0] = flying(127, 50, 0, 0) }},
		{"paddle-solid", "through", solo, func(s *State) { s.balls[0].y += fixed.One }},
		{"ball-limits", "too fast", solo, func(s *State) { s.balls[0].vx = fixed.One + 1 }},
		{"ball-limits", "from nowhere", solo, func(s *State) { s.balls[1] = parked }},
		{"lives", "gained", solo, func(s *State) { s.lives[0]++ }},
		{"lives", "lost", competitive, func(s *State) { s.lives[1]-- }},
		{"flight", "a slip", solo, func(s *State) { s.balls[0].x += fixed.One }},
		{"drops", "from nowhere", solo, func(s *State) {
			s.drops[0] = drop{y: fixed.FromInt(60), x: 44, kind: doubler}
			s.dropCount++
		}},
		{"paddles", "a drift", cooperative, func(s *State) { s.paddles[1].x++ }},
		{"paddles", "longer for nothing", solo, func(s *State) { s.paddles[0].fullWidth = longPaddle }},
		{"level", "unearned", solo, func(s *State) { s.level++ }},
		{"mode", "changed in play", solo, func(s *State) { s.mode = cooperative }},
		{"outcome", "an early win", knockout, func(s *State) { s.outcome = wonByPlayer1 }},
		{"screens", "a pause for nothing", solo, func(s *State) { s.screen = paused }},
		{"status", "stale", competitive, func(s *State) { s.lives[1]-- }},
		{"score", "unearned", solo, func(s *State) { s.scoreTens++ }},
		{"score", "in a duel", knockout, func(s *State) { s.scoreTens++ }},
	} {
		t.Run(test.invariant+" "+test.fault, func(t *testing.T) {
			c := begin(t, test.mode, "")
			c.Fires(test.invariant, c.Spec().Idle(), test.sabotage)
		})
	}
	t.Run("layout with a second ball", func(t *testing.T) {
		c := powerOn(t, "", 1)
		c.Wait(titleFrames + menuFrames)
		c.Fires("layout", c.Spec().Idle(), func(s *State) { s.balls[1] = parked })
	})
	t.Run("score wrapped", func(t *testing.T) {
		c := begin(t, solo, "")
		c.State().scoreTens = 65_535
		c.Fires("score", c.Spec().Idle(), func(s *State) { s.scoreTens++ })
	})
}

// playUntilViolation lets the expert play a variant, seed after seed, until an invariant fails.
func playUntilViolation(t *testing.T, variant, invariant string, alsoAllowed ...string) *State {
	t.Helper()
	const (
		seeds         = 10
		framesPerSeed = 20_000
	)
	for seed := uint64(1); seed <= seeds; seed++ {
		c := powerOn(t, variant, seed)
		frames := 0
		c.Allow(append(alsoAllowed, invariant)...)
		c.PlayUntil("expert", framesPerSeed, func(*State) bool {
			frames++
			return frames == framesPerSeed || c.Frame != nil && len(c.Frame.Violations) > 0
		})
		for _, violation := range c.Frame.Violations {
			if violation.Name == invariant {
				return c.State()
			}
		}
	}
	require.FailNow(t, "no violation", "%s never broke %s", variant, invariant)
	return nil
}

func TestRandomLevelsOverrunWhenManyDropsFall(t *testing.T) {
	assert.Greater(t, int(playUntilViolation(t, "random-levels", "cpu-budget").dropCount), maxSpecials)
}

func TestUnclampedPaddleDrawsPastTheEdge(t *testing.T) {
	s := playUntilViolation(t, "unclamped-paddle", "draw-bounds", "picture")
	assert.Greater(t, paddleBox(s.paddles[0]).Max.X, width)
}
