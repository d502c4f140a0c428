package breakout

import (
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariant("brick-count", "the brick counts equal a recount of the grid", onField(checkBrickCount)),
		core.NewInvariant("picture", "the field shows its walls, bricks, paddles and balls, and nothing else", onField(checkPicture)),
		core.NewInvariant("brick-touched", "a brick goes only when a ball's path touched it", inPlay(checkBricksTouched)),
		core.NewInvariant("ball-free", "no ball is inside a brick or beyond a wall", onField(checkBallsFree)),
		core.NewInvariant("paddle-solid", "no ball crosses a paddle from the front", inPlay(checkPaddlesSolid)),
		core.NewInvariant("ball-limits", "balls keep to the speed cap, and a second comes only from its brick", inPlay(checkBallLimits)),
		core.NewInvariant("lives", "lives change only by a lost ball or a caught extra life", checkLives),
		core.NewInvariant("score", "the score never falls or wraps", checkScore),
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
func inPlay(check func(before, after *State) error) func(*transition) error {
	return func(t *transition) error {
		if t.Before.screen != playing {
			return nil
		}
		return check(t.Before, t.After)
	}
}

// startsGame reports whether a frame leaves the menu, and so resets lives and score.
func startsGame(t *transition) bool { return t.Before.screen == menu && t.After.screen != menu }

func checkBrickCount(s *State) error {
	var inRow [rows]uint8
	for row := range s.grid {
		for _, k := range &s.grid[row] {
			if k != empty && k != unbreakable {
				inRow[row]++
			}
		}
	}
	if total := inRow[0] + inRow[1] + inRow[2] + inRow[3]; s.bricks != total {
		return fmt.Errorf("the count is %d, but %d bricks stand", s.bricks, total)
	}
	if s.mode == knockout && s.guarded != [2]uint8{inRow[1], inRow[0]} {
		return fmt.Errorf("the players' counts are %v, but %d and %d bricks stand", s.guarded, inRow[1], inRow[0])
	}
	return nil
}

func checkBricksTouched(before, after *State) error {
	if before.grid == after.grid || before.mode == competitive && before.bricks == 0 {
		return nil
	}
	for row := range rows {
		for column, was := range before.grid[row] {
			now := after.grid[row][column]
			if now == was {
				continue
			}
			if now != empty || was == unbreakable {
				return fmt.Errorf("cell (%d, %d) changed from kind %d to %d", row, column, was, now)
			}
			where := cellBox(before.mode, row, column)
			if !pathTouches(before.balls[0], where) && !pathTouches(before.balls[1], where) {
				return fmt.Errorf("the brick at (%d, %d) went untouched", row, column)
			}
		}
	}
	return nil
}

func checkBallsFree(s *State) error {
	for _, b := range s.balls {
		if !b.inPlay {
			continue
		}
		at := ballBox(b)
		if !at.In(fieldBox) {
			return fmt.Errorf("a ball at %v is beyond a wall", at.Min)
		}
		for row := range rows {
			if band := cellBox(s.mode, row, 0); at.Min.Y < band.Min.Y || at.Min.Y >= band.Max.Y {
				continue
			}
			for column, k := range &s.grid[row] {
				if k != empty && at.In(cellBox(s.mode, row, column)) {
					return fmt.Errorf("a ball at %v is inside the brick at (%d, %d)", at.Min, row, column)
				}
			}
		}
	}
	return nil
}

func checkPaddlesSolid(before, after *State) error {
	for i, b := range after.balls {
		if !flew(before.balls[i], b) {
			continue
		}
		fromY := before.balls[i].y.Int()
		for player, p := range after.activePaddles() {
			box := paddleBox(p)
			fromFront := fromY < box.Min.Y
			if player == 1 && after.mode.isDuel() {
				fromFront = fromY >= box.Max.Y
			}
			if fromFront && ballBox(b).In(box) {
				return fmt.Errorf("a ball entered paddle %d from the front at %v", player+1, ballBox(b).Min)
			}
		}
	}
	return nil
}

func checkBallLimits(before, after *State) error {
	for i, b := range after.balls {
		was := before.balls[i]
		switch {
		case !b.inPlay:
		case max(fixed.Abs(b.vx), fixed.Abs(b.vy)) > fixed.One:
			return fmt.Errorf("a ball's velocity is (%v, %v)", b.vx, b.vy)
		case was.inPlay && (b.heldFrames > 0 || was.heldFrames > 0), flew(was, b):
		case countOf(after, secondBall) == countOf(before, secondBall):
			return fmt.Errorf("a ball appeared at %v, though no second-ball brick broke", ballBox(b).Min)
		}
	}
	return nil
}

func countOf(s *State, k kind) (n int) {
	for row := range s.grid {
		for _, held := range &s.grid[row] {
			if held == k {
				n++
			}
		}
	}
	return n
}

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
	case startsGame(t) && after.mode.isDuel():
		return [2]uint8{3, 3}
	case startsGame(t):
		return [2]uint8{10}
	case before.screen != playing || before.mode == knockout:
	case before.mode == competitive:
		for player, wall := range [2]int{bottomWall, topWall} {
			if reaches(before.balls[0], wall) {
				lives[player]--
			}
		}
	default:
		lives[0] = min(lives[0]+countDrops(t, extraLife, caught), 99)
		if isOut(before.balls[0]) && isOut(before.balls[1]) {
			lives[0]--
		}
	}
	return lives
}

func checkScore(t *transition) error {
	switch before, after := int(t.Before.scoreTens), int(t.After.scoreTens); {
	case after < before && !startsGame(t):
		return fmt.Errorf("the score fell from %d to %d", 10*before, 10*after)
	case after != 0 && t.After.mode.isDuel():
		return errors.New("points were scored in a duel")
	}
	return nil
}
