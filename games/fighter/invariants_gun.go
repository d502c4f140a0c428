package fighter

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vblank/vblank/games/internal/oracle"
)

// fires reports whether the rules have the gun fire in a frame of play.
func fires(t *transition) bool {
	return t.After.keys.Held.Has(fireKey) && t.Before.fighter.reload <= 1 && t.Before.bulletsInFlight() < 3
}

// A bullet ends in the frame in which it comes to touch something, so the pixel
// beyond its move is in its path too. Nothing else has moved yet.

func pathOf(b bullet) image.Rectangle { return rectAt(point{b.x, b.y - 2}, 1, 2) }

// pathFromGun covers a new bullet's own length too.
func pathFromGun(s *State) image.Rectangle {
	return rectAt(point{s.fighter.x + 3, s.fighter.y - 7}, 1, 7)
}

func isClear(s *State, path image.Rectangle) bool {
	for hazard := range s.hazardRects {
		if hazard.Overlaps(path) {
			return false
		}
	}
	return path.In(fieldRect)
}

func checkGun(t *transition) error {
	launched := 0
	for slot, is := range t.After.bullets {
		switch was := t.Before.bullets[slot]; {
		case was.live && is.live != isClear(t.Before, pathOf(was)):
			return fmt.Errorf("bullet %d at %v flies on: %t, but its path says otherwise", slot, was.point, is.live)
		case was.live || !is.live:
		case is.point != point{t.Before.fighter.x + 3, t.Before.fighter.y - 6}:
			return fmt.Errorf("bullet %d appeared at %v, away from the gun", slot, is.point)
		default:
			launched++
		}
	}
	due := 0
	reloadFrames := max(t.Before.fighter.reload, 1) - 1
	if fires(t) {
		reloadFrames = 14
	}
	if fires(t) && isClear(t.Before, pathFromGun(t.Before)) {
		due = 1
	}
	return cmp.Or(oracle.Expect("the number of new bullets", launched, due), oracle.Expect("the wait for the gun", t.After.fighter.reload, reloadFrames))
}

// outcome is what became of a monster in one frame, judged by where things were.
type outcome uint8

const (
	unharmed outcome = iota
	shot
	shotPointBlank
	crushed
	departed
	vanished
)

func outcomeOf(t *transition, slot int) outcome {
	m := t.Before.monsters[slot]
	if t.Before.screen != playing || !m.live {
		return unharmed
	}
	square := monsterRect(m)
	for _, b := range t.Before.bullets {
		if b.live && pathOf(b).Overlaps(square) {
			return shot
		}
	}
	if pathFromGun(t.Before).Overlaps(square) && fires(t) {
		return shotPointBlank
	}
	if t.After.monsters[slot].live {
		return unharmed
	}
	switch after := objectsOf(t.After); {
	case after.asteroidWithin(0, square):
		return crushed
	case square.Max.Y == fieldRect.Max.Y:
		return departed
	}
	return vanished
}
