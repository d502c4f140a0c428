package fighter

import (
	"bytes"
	"cmp"

	"github.com/vblank/vblank/games/internal/oracle"
)

// checkScreens remembers for how many frames the screen has shown.
func checkScreens(shownFrames *int, t *transition) error {
	*shownFrames++
	next := screenDue(t, *shownFrames)
	if err := oracle.Expect("the screen", t.After.screen, next); err != nil {
		return err
	}
	if next == t.Before.screen {
		return checkPrompt(t, *shownFrames)
	}
	*shownFrames = 0
	switch {
	case next == playing:
		return checkNewLife(t.After)
	case t.Before.screen == whitening:
		return oracle.Expect("the count of white bytes after a crash", bytes.Count(t.After.pixels[:], []byte{0xFF}), 1600)
	}
	return nil
}

func screenDue(t *transition, shownFrames int) screen {
	starting := t.After.keys.Held.Has(dKey)
	switch from := t.Before.screen; {
	case starting && awaitsStart(from, shownFrames):
		return clearing
	case from == playing && t.After.screen != playing: // which checkCrash judges
		return exploding
	case from == exploding && shownFrames == 33:
		return whitening
	case from == whitening && shownFrames == 20:
		return clearing
	case from == clearing && shownFrames == 21 && t.Before.lives > 0:
		return playing
	case from == clearing && shownFrames == 21:
		return gameOver
	}
	return t.Before.screen
}

// awaitsStart leaves the title its first frames for calibration.
func awaitsStart(s screen, shownFrames int) bool {
	return s == gameOver || s == title && shownFrames > 3
}

// checkPrompt requires a screen that waits for D to blink every 32 frames, and else to stand still.
func checkPrompt(t *transition, shownFrames int) error {
	if !awaitsStart(t.After.screen, shownFrames) {
		return nil
	}
	return oracle.Expect("whether the prompt blinks", t.After.pixels != t.Before.pixels, shownFrames%32 == 1)
}

func checkNewLife(s *State) error {
	field := objectsOf(s)
	return cmp.Or(
		oracle.Expect("the new fighter", s.fighter, fighter{point: point{60, 80}, ammo: 3}),
		oracle.Expect("whether anything is left from the last life", field.anyWithin(16, fieldRect), false),
	)
}

func checkBest(t *transition) error {
	best := t.Before.best
	if t.After.screen == gameOver {
		best = max(best, t.After.score)
	}
	return oracle.Expect("the best score", t.After.best, best)
}
