package asteroids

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
	return oracle.Expect("the screen", t.After.screen, next)
}

func screenDue(t *transition, shownFrames int) screen {
	s := t.After
	pressed := s.buttons.Pressed
	switch from := t.Before.screen; {
	case from == titleScreen && pressed.Has(Fire):
		return playScreen
	case from == titleScreen && (pressed.Has(Down) || shownFrames == 480):
		return scoresScreen
	case from == playScreen && s.ships == 0 && s.ship.status != wrecked:
		return gameOverScreen
	case from == gameOverScreen && shownFrames == 120 && s.scoreTens > s.table[9].Points:
		return initialsScreen
	case from == gameOverScreen && shownFrames == 120:
		return scoresScreen
	case from == initialsScreen && pressed.Has(Fire) && t.Before.initials.Cursor == 2:
		return scoresScreen
	case from == scoresScreen && (pressed.Has(Fire) || shownFrames == 360):
		return titleScreen
	}
	return t.Before.screen
}

// checkLevel requires a new level on the tick that empties the field, and its asteroids 40 ticks later.
func checkLevel(t *transition) error {
	level := t.Before.level
	waitTicks := t.Before.levelDelayTicks
	switch {
	case startsGame(t):
		level = 1
		waitTicks = 40
	case !inGame(t):
		return nil
	case t.After.screen != playScreen:
		waitTicks = 0
	case ticked(t) && waitTicks > 0:
		waitTicks--
	case ticked(t) && countBySize(t.After)[none] == 16:
		level = min(level+1, 99)
		waitTicks = 40
	}
	return cmp.Or(oracle.Expect("the level", t.After.level, level), oracle.Expect("the wait for its asteroids", t.After.levelDelayTicks, waitTicks))
}

func asteroidsArrive(t *transition) bool { return ticked(t) && t.Before.levelDelayTicks == 1 }

// checkNewPlace requires the table to mark the line that a new entry took.
func checkNewPlace(t *transition) error {
	place := uint8(1)
	for _, old := range t.Before.table {
		if old.Points >= t.Before.scoreTens {
			place++
		}
	}
	return oracle.Expect("the marked line of the table", t.After.newPlace, place)
}
