package invasion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// The oracles write the rules' figures out again, so that a slip in one of the
// game's constants is not shared.

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariantWithMemory("ship-position", "the ship's x is the clamped mean of 8 samples, recomputed in signed arithmetic", checkShipPosition),
		core.NewInvariantWithMemory("debounce", "a press or release counts on its second frame in a row, and at no other time", checkDebounce),
		core.NewInvariant("no-pass-through", "no shot passes through an object, judged by the boxes that both sweep", checkNoPassThrough),
		core.NewInvariant("breakage", "an object goes only to a shot that can break it: never stone, nor a strong monster to a bullet", checkBreakage),
		core.NewInvariant("shot-flight", "a shot rises on time, and ends only on an object or at the top", checkShotFlight),
		core.NewInvariantWithMemory("weapons", "switch and fire do what they should: rockets at least 60 frames apart, 6 bullets at most", checkWeapons),
		core.NewInvariant("rows", "every fourth row is random and the rest are empty, and every row has a gap", checkRows),
		core.NewInvariantWithMemory("pace", "rows descend every pace frames; pace falls from 40 to 20, by one every 8 descents", checkPace),
		core.NewInvariant("lives", "lives fall by one, only on a real overlap, and every real overlap costs one", checkLives),
		core.NewInvariantWithMemory("stand", "a crash stops the game for 40 frames and removes the row; the last one ends the game", checkFreeze),
		core.NewInvariantWithMemory("score", "the score is what was destroyed, and a point for each second survived", checkScore),
		core.NewInvariant("high-score", "the high score is the best finished game's, and is in EEPROM", checkHighScore),
		core.NewInvariant("picture", "the field on screen is what painting the state from scratch would give", checkPicture),
		core.NewInvariant("impact", "a hit shows where it landed for 12 frames, and nothing else does", checkImpact),
		core.NewInvariant("screens", "fire starts a game, switch leaves a finished one, and video is off only to paint a new screen", checkScreens),
	}
}

// played reports whether the game ran in this frame.
func played(t *transition) bool { return t.Before.screen == playing }

func changed(t *transition, from, to screen) bool {
	return t.Before.screen == from && t.After.screen == to
}

func started(t *transition) bool { return changed(t, title, playing) || changed(t, gameOver, playing) }

func checkScreens(t *transition) error {
	next := t.After.screen // in a game, checkLives and checkFreeze judge it
	switch from, pressed := t.Before.screen, t.After.buttons.Pressed; {
	case from == playing || from == crashed:
	case pressed.Has(Fire):
		next = playing
	case pressed.Has(Switch):
		next = title
	default:
		next = from
	}
	inGame := func(s screen) bool { return s == playing || s == crashed }
	staysInGame := inGame(next) && inGame(t.Before.screen)
	repainted := t.Input.PowerCycle || next != t.Before.screen && !staysInGame
	return cmp.Or(oracle.Expect("the screen", t.After.screen, next), oracle.Expect("whether video is off", t.Output.Blank, repainted))
}

// checkRandomRow requires nine draws for each random row, one descent before it enters, and none otherwise.
func checkRandomRow(t *transition) error {
	generator := t.Before.random
	if started(t) || played(t) && rowsDropped(t) == 1 && t.After.descents%4 == 3 {
		generator.Mix(uint16(t.After.shipX))
		for range 9 {
			generator.Next(new(core.Meter))
		}
	}
	return oracle.Expect("the generator", t.After.random, generator)
}

func checkRows(t *transition) error {
	s := t.After
	if t.Input.PowerCycle {
		return nil
	}
	if err := checkRandomRow(t); err != nil {
		return err
	}
	if s.rows == t.Before.rows && s.descents == t.Before.descents {
		return nil
	}
	for r, cells := range s.rows {
		if !slices.Contains(cells[:], gap) {
			return fmt.Errorf("row %d has no gap", r)
		}
		if cells != (row{}) && r%4 != int(s.descents%4) {
			return fmt.Errorf("row %d holds objects after %d descents, so it is not a fourth row", r, s.descents)
		}
	}
	return nil
}

func checkPace(waitedFrames *int, t *transition) error {
	was := int(t.Before.paceFrames)
	pace := int(t.After.paceFrames)
	if started(t) {
		*waitedFrames = 0
		return oracle.Expect("the pace of a new game", pace, 40)
	}
	if !played(t) {
		return nil
	}
	speedsUp := rowsDropped(t) > 0 && t.After.descents%8 == 0 && was > 20
	if speedsUp && pace != was-1 || !speedsUp && pace != was {
		return fmt.Errorf("the pace went from %d to %d after %d descents", was, pace, t.After.descents)
	}
	due := 0
	*waitedFrames++
	if *waitedFrames >= was {
		*waitedFrames = 0
		due = 1
	}
	return oracle.Expect("the number of descents in this frame", rowsDropped(t), due)
}

func checkLives(t *transition) error {
	lives := int(t.Before.lives)
	switch {
	case started(t):
		lives = 3
	case played(t) && shipOverlaps(t.After):
		lives--
	}
	lost := lives < int(t.Before.lives)
	if lost != changed(t, playing, crashed) {
		return fmt.Errorf("the ship at x %d overlaps an object: %t; but the screen is %v", t.After.shipX, lost, t.After.screen)
	}
	return oracle.Expect("the number of lives", int(t.After.lives), lives)
}

func shipOverlaps(s *State) bool {
	for lane, c := range s.rows[ruleShipRow] {
		if c != gap && overlap(int(s.shipX), ruleShipWidth, ruleObjectLeft(lane), ruleObjectWidth) {
			return true
		}
	}
	return false
}

func checkFreeze(frozenFrames *int, t *transition) error {
	if t.Before.screen != crashed {
		*frozenFrames = 0
		return nil
	}
	world := t.Before.round
	next := crashed
	*frozenFrames++
	if *frozenFrames >= 40 {
		world.rows[ruleShipRow] = row{}
		next = playing
		if world.lives == 0 {
			next = gameOver
		}
	}
	if t.After.round != world {
		return errors.New("the game did not stand still after a crash, or kept the row that was hit")
	}
	return oracle.Expect("the screen after a crash", t.After.screen, next)
}

func checkScore(playedFrames *int, t *transition) error {
	score := int(t.Before.score)
	switch {
	case started(t):
		*playedFrames = 0
		score = 0
	case played(t):
		*playedFrames = (*playedFrames + 1) % 60
		if *playedFrames == 0 {
			score++
		}
		for r, lane := range changedCells(t) {
			score += [cellKinds]int{glass: 5, weakMonster: 10, strongMonster: 25}[formerRow(t, r)[lane]]
		}
	}
	return oracle.Expect("the score", int(t.After.score), min(score, 65535))
}

func checkHighScore(t *transition) error {
	best := t.Before.highScore
	stored := storedHighScore(t.After)
	switch {
	case t.Input.PowerCycle:
		best = storedHighScore(t.Before)
	case changed(t, crashed, gameOver):
		best = max(best, t.After.score)
	}
	if t.After.highScore != best || stored != best {
		return fmt.Errorf("the high score is %d, and %d in EEPROM, but should be %d", t.After.highScore, stored, best)
	}
	return nil
}

func storedHighScore(s *State) uint16 {
	entry, _ := oracle.Stored(s.eeprom[:], 0)
	return entry.Points
}
