package novastrike

import (
	"cmp"

	"github.com/vblank/vblank/games/internal/oracle"
)

// screenLog is an oracle's own record of the screen that shows.
type screenLog struct {
	shownFrames int
	// resetting says that B has been held since C went down in a pause.
	resetting bool
}

func checkScreens(log *screenLog, t *transition) error {
	if t.Input.PowerCycle {
		log.shownFrames = 1
		return oracle.Expect("the first screen", t.After.screen, menuScreen)
	}
	pads := t.After.pads
	log.shownFrames++
	log.resetting = t.Before.paused && pads.Held.Has(B) && (log.resetting || pads.Pressed.Has(C))
	want := t.Before.screen
	next, leaves := screenDue(t, log)
	switch {
	case t.Before.screen == wipeScreen && log.shownFrames == 20:
		want = t.Before.nextScreen
	case leaves && t.After.nextScreen != next:
		return oracle.Expect("the screen after the wipe", t.After.nextScreen, next)
	case leaves:
		want = wipeScreen
	}
	if want != t.Before.screen {
		log.shownFrames = 0
	}
	toggled := t.Before.screen == battleScreen && pads.Released.Has(C)
	return cmp.Or(
		oracle.Expect("the screen", t.After.screen, want),
		oracle.Expect("whether the game is paused", t.After.paused, want == battleScreen && t.Before.paused != toggled),
		checkOpening(t),
	)
}

// screenDue says whether the rules leave a screen in this frame, and for which.
func screenDue(t *transition, log *screenLog) (next screen, leaves bool) {
	s := t.After
	released := s.pads.Released
	switch t.Before.screen {
	case menuScreen:
		if released.Has(C) {
			return battleScreen, true
		}
		return scoresScreen, released.Has(B)
	case battleScreen:
		if t.Before.paused {
			return menuScreen, log.resetting && released.Has(C)
		}
		return gameOverScreen, s.battle.ships[0].phase == lost || s.battle.ships[1].phase == lost
	case gameOverScreen:
		// The title takes 90 frames to fall, and the verdict one to draw.
		return screenAfterGame(s), log.shownFrames == 241 || log.shownFrames > 91 && released.Has(C)
	case initialsScreen:
		return scoresScreen, released.Has(C)
	case scoresScreen:
		return menuScreen, released.Has(B | C)
	}
	return 0, false
}

func screenAfterGame(s *State) screen {
	switch {
	case s.versus:
		return menuScreen
	case s.battle.score > s.best[4].Points:
		return initialsScreen
	}
	return scoresScreen
}

// checkOpening requires a battle to start afresh, with 3 lives for each player.
func checkOpening(t *transition) error {
	if t.Before.screen == battleScreen || t.After.screen != battleScreen {
		return nil
	}
	newShip := ship{x: ruleMiddleX, lives: 3}
	want := battle{ships: [2]ship{newShip}, level: 1, restFrames: 90}
	if t.After.versus {
		want = battle{ships: [2]ship{newShip, newShip}}
	}
	return oracle.Expect("the new battle", t.After.battle, want)
}
