package fighter

import (
	"errors"
	"fmt"
	"image"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// The invariants restate the rules' figures, so that a wrong constant is a violation.

// The keypad's bits.
const fireKey, dKey core.Buttons = 1, 2

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariant("movement", "no object moves more than a pixel a frame, or through a wall", inPlay(checkMovement)),
		core.NewInvariantWithMemory("pace", "an asteroid moves every sixth frame, and a monster at most every fourth", checkPace),
		core.NewInvariantWithMemory("steering", "the fighter moves the way that the sensor was last read to tilt, and as fast", checkSteering),
		core.NewInvariant("bullets", "bullets in flight and in hand make three", inPlay(checkBullets)),
		core.NewInvariant("picture", "the incrementally drawn picture equals a redraw from scratch", checkPicture),
		core.NewInvariant("separation", "no asteroid or monster shares a pixel with another, a bullet or the fighter", inPlay(checkSeparation)),
		core.NewInvariant("crash", "the fighter crashes exactly when it touches an asteroid or a monster", inPlay(checkCrash)),
		core.NewInvariant("score", "the score rises by one for each monster that a bullet hit, and not otherwise", checkScore),
		core.NewInvariant("lives", "lives stay in 0..3, and each crash costs one", checkLives),
		core.NewInvariant("gun", "the gun fires when it is held, loaded and ready, and a bullet ends exactly when it touches something", inPlay(checkGun)),
		core.NewInvariantWithMemory("monsters", "on its turn a monster chases, climbs, ducks or leaves, as far as it has room", checkMonsters),
		core.NewInvariant("spawns", "a slot is filled exactly when the frame's draw names it and there is room", inPlay(checkSpawns)),
		core.NewInvariantWithMemory("screens", "D starts a game, each stage of a crash lasts its time, and a life starts on an empty field", checkScreens),
		core.NewInvariant("best-score", "the best score is that of the best finished game", checkBest),
	}
}

// inPlay applies a check to the frames that run the field, that of a crash included.
func inPlay(check func(*transition) error) func(*transition) error {
	return func(t *transition) error {
		if t.Before.screen != playing {
			return nil
		}
		return check(t)
	}
}

func distance(p, q point) int16 { return max(fixed.Abs(p.x-q.x), fixed.Abs(p.y-q.y)) }

func checkMovement(t *transition) error {
	before, after := t.Before, t.After
	if distance(before.fighter.point, after.fighter.point) > 1 || !fighterRect(after).In(fieldRect) {
		return fmt.Errorf("the fighter went from %v to %v", before.fighter.point, after.fighter.point)
	}
	for i := range after.bullets {
		from, to := &before.bullets[i], &after.bullets[i]
		if from.live && to.live && to.point != (point{from.x, from.y - 1}) {
			return fmt.Errorf("bullet %d went from %v to %v", i, from.point, to.point)
		}
	}
	for i := range after.monsters {
		from, to := &before.monsters[i], &after.monsters[i]
		if to.live && (!monsterRect(*to).In(fieldRect) || from.live && distance(from.point, to.point) > 1) {
			return fmt.Errorf("monster %d went from %v to %v", i, from.point, to.point)
		}
	}
	for i := range after.asteroids {
		from, to := &before.asteroids[i], &after.asteroids[i]
		if from.live && (to.x != from.x || to.y < from.y || to.y-from.y > 1 || to.live != (int(to.y) < fieldRect.Max.Y)) {
			return fmt.Errorf("asteroid %d went from %v to %v", i, from.point, to.point)
		}
	}
	return nil
}

func (s *State) bulletsInFlight() int {
	flying := 0
	for i := range s.bullets {
		if s.bullets[i].live {
			flying++
		}
	}
	return flying
}

func checkBullets(t *transition) error {
	flying := t.After.bulletsInFlight()
	ammo := int(t.After.fighter.ammo)
	if flying+ammo != 3 {
		return fmt.Errorf("%d bullets are in flight and %d in hand", flying, ammo)
	}
	return nil
}

func checkSeparation(t *transition) error {
	placed := make([]image.Rectangle, 0, 1+maxBullets+maxAsteroids+maxMonsters)
	placed = append(placed, fighterRect(t.After))
	for _, b := range t.After.bullets {
		if b.live {
			placed = append(placed, bulletRect(b))
		}
	}
	for hazard := range t.After.hazardRects {
		for _, other := range placed {
			if hazard.Overlaps(other) {
				return fmt.Errorf("the square %v overlaps %v", hazard, other)
			}
		}
		placed = append(placed, hazard)
	}
	return nil
}

func checkCrash(t *transition) error {
	crashed := t.After.screen != playing
	ship := fighterRect(t.After)
	for hazard := range t.After.hazardRects {
		if !within(1, ship, hazard) {
			continue
		}
		if !crashed {
			return fmt.Errorf("the fighter at (%d, %d) touches the square at (%d, %d) but flies on", ship.Min.X, ship.Min.Y, hazard.Min.X, hazard.Min.Y)
		}
		return nil
	}
	if crashed {
		return fmt.Errorf("the fighter crashed at (%d, %d) with nothing next to it", ship.Min.X, ship.Min.Y)
	}
	return nil
}

func startsGame(t *transition) bool {
	return (t.Before.screen == title || t.Before.screen == gameOver) && t.After.screen != t.Before.screen
}

func checkScore(t *transition) error {
	want := int(t.Before.score)
	if startsGame(t) {
		want = 0
	}
	for slot := range t.Before.monsters {
		switch outcomeOf(t, slot) {
		case shot, shotPointBlank:
			if t.After.monsters[slot].live {
				return fmt.Errorf("monster %d survived a bullet", slot)
			}
			want = min(want+1, 9999)
		case vanished:
			return fmt.Errorf("monster %d vanished without cause", slot)
		}
	}
	if int(t.After.score) != want {
		return fmt.Errorf("the score went from %d to %d, not %d", t.Before.score, t.After.score, want)
	}
	return nil
}

func checkLives(t *transition) error {
	want := int(t.Before.lives)
	if startsGame(t) {
		want = 3
	} else if t.Before.screen == whitening && t.After.screen != whitening {
		want--
	}
	switch lives := int(t.After.lives); {
	case lives != want || lives > 3:
		return fmt.Errorf("lives went from %d to %d", t.Before.lives, lives)
	case lives == 0 && t.After.screen == playing:
		return errors.New("play goes on with no lives")
	case lives > 0 && t.After.screen == gameOver:
		return fmt.Errorf("the game is over with %d lives left", lives)
	}
	return nil
}
