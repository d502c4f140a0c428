package fighter

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vblank/vblank/games/internal/oracle"
)

// checkMonsters judges them in the order of their slots, each among the others as it found them.
// It remembers for how many frames each has owed a move.
func checkMonsters(owedFrames *[maxMonsters]uint8, t *transition) error {
	if t.Before.screen != playing {
		clear(owedFrames[:])
		return nil
	}
	others := objectsOf(t.After)
	for slot, was := range t.Before.monsters {
		if was.live {
			end := outcomeOf(t, slot)
			others.monsters[slot] = was
			others.monsters[slot].live = end == unharmed || end == departed
		}
	}
	for slot, is := range t.After.monsters {
		was := others.monsters[slot]
		others.monsters[slot].live = false
		if !was.live || !t.Before.monsters[slot].live {
			owedFrames[slot] = 0
		} else if err := checkMonster(&owedFrames[slot], was, is, &others); err != nil {
			return fmt.Errorf("monster %d, from %v: %w", slot, was.point, err)
		}
		others.monsters[slot] = is
	}
	return nil
}

// stance is what the rules say of a monster.
type stance struct {
	square    image.Rectangle
	behaviour behaviour
	live      bool
}

func stanceOf(m monster) stance { return stance{monsterRect(m), m.behaviour, m.live} }

// checkMonster lets a monster wait for up to three frames, and then do only what is due.
func checkMonster(owedFrames *uint8, was, is monster, others *objects) error {
	due := stanceDue(was, others)
	if stanceOf(is) == stanceOf(was) && stanceOf(is) != due && *owedFrames < 3 {
		*owedFrames++
		return nil
	}
	*owedFrames = 0
	return oracle.Expect("its {square behaviour live}", stanceOf(is), due)
}

func stanceDue(m monster, others *objects) stance {
	from := monsterRect(m)
	if from.Max.Y == fieldRect.Max.Y {
		return stance{square: from, behaviour: m.behaviour}
	}
	way, behaviour := wayOf(m, others)
	to, ducked := stepToward(way, from, others)
	if ducked {
		behaviour = ducking
	}
	return stance{square: to, behaviour: behaviour, live: true}
}

var (
	up   = image.Pt(0, -1)
	down = image.Pt(0, 1)
)

// wayOf returns the direction in which the rules have a monster try to go.
func wayOf(m monster, others *objects) (image.Point, behaviour) {
	square := monsterRect(m)
	fighter := others.fighter
	farBehind := image.Rect(fighter.Min.X, fighter.Min.Y+24, fighter.Max.X, fieldRect.Max.Y+24)
	topRow := rowAbove(square).Add(down)
	if m.behaviour == leaving || topRow.Overlaps(farBehind) {
		return down, leaving
	}
	// It makes for the fighter's row or either of the two above.
	way := image.Pt(cmp.Compare(fighter.Min.X, square.Min.X), 0)
	if square.Min.Y < fighter.Min.Y-2 {
		way.Y = 1
	} else if square.Min.Y > fighter.Min.Y {
		way.Y = -1
	}
	ahead := square.Union(rowBelow(square)).Add(image.Pt(way.X, 0))
	barred := others.asteroidWithin(0, leadingEdge(ahead, way.X))
	if way.X != 0 && barred && (way.Y == 0 || m.behaviour == climbing) {
		return image.Pt(way.X, -1), climbing
	}
	return way, chasing
}

func leadingEdge(r image.Rectangle, dx int) image.Rectangle {
	if dx < 0 {
		r.Max.X = r.Min.X + 1
	} else {
		r.Min.X = r.Max.X - 1
	}
	return r
}

// stepToward goes sideways and then up or down, where there is room.
func stepToward(way image.Point, square image.Rectangle, others *objects) (to image.Rectangle, ducked bool) {
	if aside := square.Add(image.Pt(way.X, 0)); way.X != 0 && isFree(aside, others) && isFooting(aside, others) {
		square = aside
	}
	canDescend := isFree(square.Add(down), others) && isFooting(square.Add(down), others)
	switch {
	case way.Y < 0 && isFree(square.Add(up), others):
		return square.Add(up), false
	case way.Y > 0 && canDescend:
		return square.Add(down), false
	case canDescend && others.light(rowAbove(square)):
		return square.Add(down), true
	}
	return square, false
}

func isFree(square image.Rectangle, others *objects) bool {
	return square.In(fieldRect) && !square.Overlaps(others.fighter) && !others.anyWithin(0, square)
}

// isFooting reports whether a monster may stop at a place: on top of nothing lit, unless that is the fighter.
func isFooting(square image.Rectangle, others *objects) bool {
	return rowBelow(square).Overlaps(others.fighter) || !others.light(rowBelow(square))
}
