package breakout

import "github.com/vblank/vblank/core"

func goals() []core.Goal[State] {
	return []core.Goal[State]{
		ending(solo, won, "one player wins"),
		ending(solo, lost, "one player runs out of lives"),
		ending(cooperative, won, "two players win together"),
		ending(cooperative, lost, "two players run out of lives"),
		ending(competitive, wonByPlayer1, "player 1 outlives player 2"),
		ending(competitive, wonByPlayer2, "player 2 outlives player 1"),
		ending(knockout, wonByPlayer1, "player 1 empties player 2's row"),
		ending(knockout, wonByPlayer2, "player 2 empties player 1's row"),
		dropEnding("lengthener-caught", "a lengthener is caught", lengthener, caught),
		dropEnding("lengthener-missed", "a lengthener is missed", lengthener, missed),
		dropEnding("doubler-caught", "a doubler is caught", doubler, caught),
		dropEnding("doubler-missed", "a doubler is missed", doubler, missed),
		dropEnding("extra-life-caught", "an extra life is caught", extraLife, caught),
		dropEnding("extra-life-missed", "an extra life is missed", extraLife, missed),
		core.NewGoal("two-balls", "a second ball comes into play", func(t *transition) bool {
			return t.After.ballCount() == 2 && t.Before.ballCount() < 2
		}),
		core.NewGoal("lengthener-at-wall", "a lengthener is caught with no room to grow", caughtAtWall),
		core.NewGoal("level-10-won", "the last level is cleared", func(t *transition) bool {
			return t.Before.bricks > 0 && t.After.bricks == 0 && t.After.level == 9
		}),
	}
}

func ending(m mode, o outcome, about string) core.Goal[State] {
	return core.NewGoal(m.String()+"-"+o.String(), about, func(t *transition) bool {
		return t.After.outcome == o && t.Before.outcome != o && t.After.mode == m
	})
}

func dropEnding(name, about string, k kind, end dropResult) core.Goal[State] {
	return core.NewGoal(name, about, func(t *transition) bool { return countDrops(t, k, end) > 0 })
}

func caughtAtWall(t *transition) bool {
	for player, p := range t.After.activePaddles() {
		if p.fullWidth > t.Before.paddles[player].fullWidth && p.x.Int()+int(p.fullWidth) > rightWall {
			return true
		}
	}
	return false
}

func (s *State) ballCount() (n int) {
	for i := range s.balls {
		if s.balls[i].inPlay {
			n++
		}
	}
	return n
}
