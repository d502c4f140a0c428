package breakout

import (
	"cmp"

	"github.com/vblank/vblank/games/internal/oracle"
)

// checkScreens remembers for how many frames the screen has shown.
func checkScreens(shownFrames *int, t *transition) error {
	if t.Input.PowerCycle {
		return nil
	}
	*shownFrames++
	next := screenDue(t, *shownFrames)
	if next != t.Before.screen {
		*shownFrames = 0
	}
	laysBricks := next == playing && t.Before.screen != playing || renewsRow(t)
	return cmp.Or(
		oracle.Expect("the screen", t.After.screen, next),
		oracle.Expect("whether video is off", t.Output.Blank, laysBricks),
	)
}

func screenDue(t *transition, shownFrames int) screen {
	switch from := t.Before.screen; {
	case from == title && shownFrames == 120:
		return menu
	case from == menu && shownFrames == 420:
		return playing
	case from == playing && roundIsOver(t.After):
		return paused
	case from == paused && shownFrames == 70 && t.Before.outcome == undecided:
		return playing
	case from == paused && shownFrames == 70:
		return verdict
	case from == verdict && shownFrames == 240:
		return title
	}
	return t.Before.screen
}

func roundIsOver(s *State) bool {
	if dueling(s) {
		return outcomeDue(s) != undecided
	}
	return s.bricks == 0 || s.ballCount() == 0
}

// outcomeDue says who has won, from what is left on the field.
func outcomeDue(s *State) outcome {
	switch {
	case s.mode == competitive && s.lives[0] == 0, s.mode == knockout && s.guarded[0] == 0:
		return wonByPlayer2
	case s.mode == competitive && s.lives[1] == 0, s.mode == knockout && s.guarded[1] == 0:
		return wonByPlayer1
	case dueling(s):
		return undecided
	case s.lives[0] == 0:
		return lost
	case s.level == 9 && s.bricks == 0:
		return won
	}
	return undecided
}

func checkOutcome(s *State) error { return oracle.Expect("the outcome", s.outcome, outcomeDue(s)) }

func checkLevel(t *transition) error {
	level := t.Before.level
	switch {
	case startsGame(t):
		level = 0
	case t.Before.screen == paused && t.After.screen == playing && t.Before.bricks == 0:
		level++
	}
	return oracle.Expect("the level, counted from 0,", t.After.level, level)
}

// checkMode requires the game that is played to be the one that the menu showed.
func checkMode(t *transition) error {
	chosen := t.Before.mode
	switch {
	case startsGame(t) && t.Before.twoPlayers:
		chosen = t.Before.duoMode
	case startsGame(t):
		chosen = solo
	}
	return oracle.Expect("the mode", t.After.mode, chosen)
}
