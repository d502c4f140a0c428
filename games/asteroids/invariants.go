package asteroids

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
	"github.com/vblank/vblank/games/internal/scores"
)

// The invariants restate the rules' figures rather than share the game's
// constants, so that a wrong constant is a violation.

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariant("asteroid-count", "the count equals a recount, and asteroids come and go only by splits and new levels", checkAsteroidCount),
		core.NewInvariant("score", "the score is the sum of what was hit", checkScore),
		core.NewInvariantWithMemory("ships", "ships equal the start, plus awards, minus deaths", checkShips),
		core.NewInvariant("collisions", "each verdict agrees with exact geometry, across the wrap too, and no shot passes through a target", checkCollisions),
		core.NewInvariant("objects-lit", "every live object's pixels are lit", checkObjectsLit),
		core.NewInvariant("score-table", "the table is sorted, loads as stored and changes only by a new entry, and EEPROM outside its slot never changes", checkScoreTable),
		core.NewInvariant("motion", "objects move by their velocity and wrap, asteroids never stop, and the ship's speed is capped", checkMotion),
		core.NewInvariantWithMemory("shots", "each press fires one shot, if one is free, which flies ahead for 16 ticks unless it hits", checkShots),
		core.NewInvariantWithMemory("pitch", "a shot's pitch falls 100 Hz a frame, and no pitch is below 100 Hz", checkPitch),
		core.NewInvariantWithMemory("ship-status", "hyperspace lasts 10 ticks and a wreck 30, and a new ship waits until the middle is clear", checkShipStatus),
		core.NewInvariantWithMemory("controls", "the ship turns and thrusts as the buttons say", checkControls),
		core.NewInvariant("pieces", "new asteroids start at their parent or far from the ship, on a slant and at their size's speed", checkPieces),
		core.NewInvariant("saucer", "the saucer stays for one crossing unless it is shot, and keeps one shot in flight", checkSaucer),
		core.NewInvariant("explosions", "each hit shows an explosion, and nothing else does", checkExplosions),
		core.NewInvariant("level", "the level rises by one when the last asteroid goes, and at no other time", checkLevel),
		core.NewInvariantWithMemory("screens", "each screen lasts its time, and exactly the top ten scores ask for initials", checkScreens),
	}
}

// inGame reports whether the frame began during a game.
func inGame(t *transition) bool { return t.Before.screen == playScreen }

func startsGame(t *transition) bool { return !inGame(t) && t.After.screen == playScreen }

// ticked reports whether the frame ran a tick of a game, as every second one does.
func ticked(t *transition) bool { return inGame(t) && t.Before.frames%2 == 1 }

// moved reports whether the frame ran a tick that was not paused.
func moved(t *transition) bool { return ticked(t) && t.Before.ship.status != wrecked }

func died(t *transition) bool {
	return t.After.ship.status == wrecked && t.Before.ship.status != wrecked
}

// countBySize counts slots by size, the free ones too.
func countBySize(s *State) (count [large + 1]int) {
	for i := range s.asteroids {
		count[s.asteroids[i].size]++
	}
	return count
}

func checkAsteroidCount(t *transition) error {
	if t.After.screen != playScreen {
		return nil
	}
	got := countBySize(t.After)
	if live := got[small] + got[medium] + got[large]; live != int(t.After.asteroidCount) {
		return fmt.Errorf("the count is %d, but there are %d asteroids", t.After.asteroidCount, live)
	}
	if got[none] == 16 && t.After.levelDelayTicks == 0 {
		return errors.New("the last asteroid is gone, but no level has started")
	}
	if !inGame(t) {
		return nil
	}
	if want := expectedCounts(t); got != want {
		return fmt.Errorf("there are %v small, medium and large asteroids, but should be %v", slices.Clone(got[small:]), slices.Clone(want[small:]))
	}
	return nil
}

func expectedCounts(t *transition) [large + 1]int {
	if asteroidsArrive(t) {
		arrivals := min(5, 3+(int(t.After.level)-1)/2)
		return [...]int{none: 16 - arrivals, large: arrivals}
	}
	count := countBySize(t.Before)
	for _, h := range t.After.hits.shots {
		if h.kind != shotAndAsteroid {
			continue
		}
		broken := t.Before.asteroids[h.asteroid].size
		count[broken]--
		count[none]++
		if broken > small {
			pieces := min(2, count[none])
			count[broken-1] += pieces
			count[none] -= pieces
		}
	}
	return count
}

func checkScore(t *transition) error {
	want := 10 * int(t.Before.scoreTens)
	if t.After.screen != t.Before.screen && t.After.screen <= playScreen {
		want = 0
	}
	for _, h := range t.After.hits.shots {
		switch h.kind {
		case shotAndAsteroid:
			want += [...]int{large: 20, medium: 50, small: 100}[t.Before.asteroids[h.asteroid].size]
		case shotAndSaucer:
			want += 500
		}
	}
	if got, want := 10*int(t.After.scoreTens), min(want, 655_350); got != want {
		return fmt.Errorf("the score is %d, but what was hit makes it %d", got, want)
	}
	return nil
}

func checkShips(deaths *int32, t *transition) error {
	if !inGame(t) {
		*deaths = 0
		return nil
	}
	if died(t) {
		*deaths++
	}
	s := t.After
	awards := 10 * int(s.scoreTens) / 10_000
	if int(s.ships) != int(s.startingShips)+awards-int(*deaths) {
		return fmt.Errorf("there are %d ships after a start of %d, %d awards and %d deaths", s.ships, s.startingShips, awards, *deaths)
	}
	over := s.screen != playScreen
	if over != (s.ships == 0 && s.ship.status != wrecked) {
		return fmt.Errorf("the screen is %q with %d ships", s.screen, s.ships)
	}
	return nil
}

func checkPitch(lastHz *uint16, t *transition) error {
	hz := t.Output.Sound.Hz
	before := *lastHz
	*lastHz = hz
	if hz != 0 && hz < 100 {
		return fmt.Errorf("the pitch is %d Hz", hz)
	}
	left := t.After.sound.shotFramesLeft
	if sameShot := left > 0 && left < t.Before.sound.shotFramesLeft; sameShot && int(hz) != max(int(before)-100, 100) {
		return fmt.Errorf("a shot's pitch went from %d to %d Hz", before, hz)
	}
	return nil
}

func checkScoreTable(t *transition) error {
	before, after := t.Before, t.After
	if !bytes.Equal(before.eeprom[:50], after.eeprom[:50]) || !bytes.Equal(before.eeprom[100:], after.eeprom[100:]) {
		return errors.New("EEPROM changed outside bytes 50 to 99")
	}
	was := oracle.Table{Entries: before.table[:], Slot: before.eeprom[50:100]}
	is := oracle.Table{Entries: after.table[:], Slot: after.eeprom[50:100]}
	switch {
	case t.Input.PowerCycle:
		return is.Loads(was)
	case enteredInitials(t):
		return cmp.Or(is.Gains(was, newEntry(before)), checkNewPlace(t))
	}
	return is.Keeps(was)
}

func enteredInitials(t *transition) bool {
	return t.Before.screen == initialsScreen && t.After.screen != initialsScreen
}

func newEntry(s *State) scores.Entry {
	return scores.Entry{Points: s.scoreTens, Initials: s.initials.Letters()}
}
