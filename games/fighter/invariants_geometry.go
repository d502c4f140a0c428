package fighter

import (
	"image"

	"github.com/vblank/vblank/core"
)

// This is the geometry of the invariants and goals. It restates the rules in
// rectangles, and shares only the art with the game that it judges.

var fieldRect = image.Rect(1, 8, 127, 99)

func rectAt(p point, width, height int) image.Rectangle {
	corner := image.Pt(int(p.x), int(p.y))
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, height))}
}

func fighterRect(s *State) image.Rectangle    { return rectAt(s.fighter.point, 7, 7) }
func bulletRect(b bullet) image.Rectangle     { return rectAt(b.point, 1, 5) }
func monsterRect(m monster) image.Rectangle   { return rectAt(m.point, 8, 8) }
func asteroidRect(a asteroid) image.Rectangle { return rectAt(a.point, 16, 16) }

func rowAbove(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X, r.Min.Y-1, r.Max.X, r.Min.Y)
}
func rowBelow(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X, r.Max.Y, r.Max.X, r.Max.Y+1)
}

// within reports whether two rectangles are fewer than so many pixels apart. Those that touch are 0 apart.
func within(pixels int, a, b image.Rectangle) bool {
	return max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y) < pixels
}

// hazardRects yields the squares of the live asteroids and monsters.
func (s *State) hazardRects(yield func(image.Rectangle) bool) {
	for _, a := range &s.asteroids {
		if a.live && !yield(asteroidRect(a)) {
			return
		}
	}
	for _, m := range &s.monsters {
		if m.live && !yield(monsterRect(m)) {
			return
		}
	}
}

// objects is everything on the field at some moment of a frame.
type objects struct {
	fighter   image.Rectangle
	bullets   [maxBullets]bullet
	monsters  [maxMonsters]monster
	asteroids [maxAsteroids]asteroid
}

func objectsOf(s *State) objects { return objects{fighterRect(s), s.bullets, s.monsters, s.asteroids} }

func (o *objects) asteroidWithin(pixels int, r image.Rectangle) bool {
	for _, a := range &o.asteroids {
		if a.live && within(pixels, r, asteroidRect(a)) {
			return true
		}
	}
	return false
}

// anyWithin leaves the fighter out.
func (o *objects) anyWithin(pixels int, r image.Rectangle) bool {
	for _, m := range &o.monsters {
		if m.live && within(pixels, r, monsterRect(m)) {
			return true
		}
	}
	for _, b := range &o.bullets {
		if b.live && within(pixels, r, bulletRect(b)) {
			return true
		}
	}
	return o.asteroidWithin(pixels, r)
}

// light reports whether the art of any object lights a pixel of the field in a rectangle.
func (o *objects) light(r image.Rectangle) bool {
	r = r.Intersect(fieldRect)
	lit := lights(fighterArt, o.fighter, r)
	for _, b := range &o.bullets {
		lit = lit || b.live && bulletRect(b).Overlaps(r)
	}
	for _, m := range &o.monsters {
		lit = lit || m.live && lights(monsterArt, monsterRect(m), r)
	}
	for _, a := range &o.asteroids {
		lit = lit || a.live && lights(asteroidArt, asteroidRect(a), r)
	}
	return lit
}

func lights(art core.Sprite, place, r image.Rectangle) bool {
	r = r.Intersect(place).Sub(place.Min)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if art.Lit(x, y) {
				return true
			}
		}
	}
	return false
}
