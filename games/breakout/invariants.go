package breakout

import (
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// The invariants restate the rules' figures, so that a wrong constant is a violation.

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariant("brick-count", "the brick counts equal a recount of the grid", onField(checkBrickCount)),
		core.NewInvariant("picture", "the field shows its walls, bricks, paddles and balls, and nothing else", onField(checkPicture)),
		core.NewInvariant("brick-touched", "a brick goes exactly when a ball runs into it, and a spent middle row is renewed", inPlay(checkBricksTouched)),
		core.NewInvariant("ball-free", "no ball is inside a brick or beyond a wall", onField(checkBallsFree)),
		core.NewInvariant("paddle-solid", "no ball crosses a paddle from the front", inPlay(checkPaddlesSolid)),
		core.NewInvariant("ball-limits", "balls keep to the speed cap, and come and go only by a second-ball brick or the bottom wall", inPlay(checkBallLimits)),
		core.NewInvariant("lives", "lives change only by a lost ball or a caught extra life", checkLives),
		core.NewInvariant("score", "the score is the sum of what was broken and caught, and never wraps", checkScore),
		core.NewInvariant("flight", "a ball moves by its velocity, turns only at a wall, brick or paddle, and is served again when idle", inPlay(checkFlight)),
		core.NewInvariant("drops", "a power-up falls from its brick until it is caught or reaches the bottom", inPlay(checkDrops)),
		core.NewInvariantWithMemory("paddles", "a paddle moves as its sensor tilts, and grows only for a lengthener", checkPaddles),
		core.NewInvariant("layout", "a level starts with bricks, short paddles in the middle and one ball to serve", checkLayout),
		core.NewInvariant("level", "the level rises by one when it is cleared, and at no other time", checkLevel),
		core.NewInvariant("mode", "the game is the one chosen in the menu", checkMode),
		core.NewInvariant("outcome", "a game is won or lost exactly when its lives or bricks say so", onField(checkOutcome)),
		core.NewInvariantWithMemory("screens", "each screen lasts its time, and play lasts until the round is over", checkScreens),
		core.NewInvariant("status", "the status line shows the lives, level and score, or the duellists' counts", checkStatus),
	}
}

// onField limits a check to frames that show the field.
func onField(check func(*State) error) func(*transition) error {
	return func(t *transition) error {
		if t.After.screen != playing && t.After.screen != paused {
			return nil
		}
		return check(t.After)
	}
}

// inPlay limits a check to frames in which things move.
func inPlay(check func(*transition) error) func(*transition) error {
	return func(t *transition) error {
		if t.Before.screen != playing {
			return nil
		}
		return check(t)
	}
}

// startsGame reports whether a frame leaves the menu, and so resets lives and score.
func startsGame(t *transition) bool { return t.Before.screen == menu && t.After.screen != menu }

func checkLives(t *transition) error {
	if want := livesDue(t); t.After.lives != want {
		return fmt.Errorf("lives went from %v to %v, but the rules give %v", t.Before.lives, t.After.lives, want)
	}
	return nil
}

func livesDue(t *transition) [2]uint8 {
	before := t.Before
	after := t.After
	lives := t.Before.lives
	switch {
	case startsGame(t) && dueling(after):
		return [2]uint8{3, 3}
	case startsGame(t):
		return [2]uint8{10}
	case before.screen != playing || before.mode == knockout:
	case before.mode == competitive:
		for player, wall := range [2]int{fieldBox.Max.Y, fieldBox.Min.Y - 1} {
			if reaches(before.balls[0], wall) {
				lives[player]--
			}
		}
	default:
		lives[0] = min(lives[0]+countDrops(t, extraLife, caught), 99)
		if after.ballCount() == 0 {
			lives[0]--
		}
	}
	return lives
}

func checkScore(t *transition) error {
	want := 10 * int(t.Before.scoreTens)
	switch {
	case startsGame(t):
		want = 0
	case t.Before.screen == playing && !dueling(t.Before):
		want = afterCatches(t, want) + brickPoints(t)
	}
	return oracle.Expect("the score", 10*int(t.After.scoreTens), min(want, 655_350))
}

func afterCatches(t *transition, points int) int {
	for _, d := range dropsOf(t.Before) {
		switch {
		case resultOf(d, t.After) != caught:
		case d.kind == doubler:
			points *= 2
		default:
			points += 1000
		}
	}
	return points
}

func brickPoints(t *transition) (points int) {
	for row, column := range brokenBricks(t).all {
		if t.Before.grid[row][column] == plain {
			points += 10
		} else {
			points += 50
		}
	}
	return points
}
