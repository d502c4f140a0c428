package fighter

import (
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

type transition = core.Transition[State]

func invariants() []core.Invariant[State] {
	return []core.Invariant[State]{
		core.NewInvariant("movement", "no object moves more than a pixel a frame, or through a wall", inPlay(checkMovement)),
		core.NewInvariantWithMemory("pace", "an asteroid moves every sixth frame, and a monster at most every fourth", checkPace),
		core.NewInvariantWithMemory("steering", "the fighter moves the way that the sensor was last read to tilt, and as fast", checkSteering),
		core.NewInvariant("bullets", "bullets in flight and in hand make three", inPlay(checkBullets)),
		core.NewInvariant("picture", "the incrementally drawn picture equals a redraw from scratch", checkPicture),
		core.NewInvariant("separation", "no asteroid or monster shares a pixel with another, or with a bullet", inPlay(checkSeparation)),
		core.NewInvariant("crash", "the fighter crashes exactly when it touches an asteroid or a monster", inPlay(checkCrash)),
		core.NewInvariant("score", "the score rises by one for each monster that a bullet hit, and not otherwise", checkScore),
		core.NewInvariant("lives", "lives stay in 0..3, and each crash costs one", checkLives),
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

// gap counts the pixels between two boxes, the way that a king moves: 0 if they
// touch, and less if they overlap. The game itself never measures this way.
func gap(a, b box) int16 {
	return max(a.x-b.x-b.width, b.x-a.x-a.width, a.y-b.y-b.height, b.y-a.y-a.height)
}

func distance(p, q point) int16 { return max(fixed.Abs(p.x-q.x), fixed.Abs(p.y-q.y)) }

func withinWalls(p point, size int16) bool {
	return p.x >= fieldLeft && p.x+size <= fieldRight && p.y >= fieldTop && p.y+size <= fieldBottom
}

func checkMovement(t *transition) error {
	before, after := t.Before, t.After
	if from, to := before.fighter.point, after.fighter.point; distance(from, to) > 1 || !withinWalls(to, fighterSize) {
		return fmt.Errorf("the fighter went from %v to %v", from, to)
	}
	for i := range after.bullets {
		if from, to := &before.bullets[i], &after.bullets[i]; from.live && to.live && to.point != (point{from.x, from.y - 1}) {
			return fmt.Errorf("bullet %d went from %v to %v", i, from.point, to.point)
		}
	}
	for i := range after.monsters {
		from, to := &before.monsters[i], &after.monsters[i]
		if to.live && (!withinWalls(to.point, monsterSize) || from.live && distance(from.point, to.point) > 1) {
			return fmt.Errorf("monster %d went from %v to %v", i, from.point, to.point)
		}
	}
	for i := range after.asteroids {
		from, to := &before.asteroids[i], &after.asteroids[i]
		if from.live && (to.x != from.x || to.y < from.y || to.y-from.y > 1 || to.live != (to.y < fieldBottom)) {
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

// hazards appends the squares of the live asteroids and monsters to dst.
func (s *State) hazards(dst []box) []box {
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live {
			dst = append(dst, a.box())
		}
	}
	for i := range s.monsters {
		if m := &s.monsters[i]; m.live {
			dst = append(dst, m.box())
		}
	}
	return dst
}

const maxHazards = maxAsteroids + maxMonsters

func checkSeparation(t *transition) error {
	hazards := t.After.hazards(make([]box, 0, maxHazards))
	for i, hazard := range hazards {
		for _, other := range hazards[:i] {
			if gap(hazard, other) < 0 {
				return fmt.Errorf("the squares %v and %v overlap", hazard, other)
			}
		}
		for j := range t.After.bullets {
			if b := &t.After.bullets[j]; b.live && gap(hazard, b.box()) < 0 {
				return fmt.Errorf("bullet %d is inside the square %v", j, hazard)
			}
		}
	}
	return nil
}

func checkCrash(t *transition) error {
	crashed := t.After.screen != playing
	ship := t.After.fighter.box()
	for _, hazard := range t.After.hazards(make([]box, 0, maxHazards)) {
		if gap(ship, hazard) > 0 {
			continue
		}
		if !crashed {
			return fmt.Errorf("the fighter at (%d, %d) touches the square at (%d, %d) but flies on", ship.x, ship.y, hazard.x, hazard.y)
		}
		return nil
	}
	if crashed {
		return fmt.Errorf("the fighter crashed at (%d, %d) with nothing next to it", ship.x, ship.y)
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
			want = min(want+1, maxScore)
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
