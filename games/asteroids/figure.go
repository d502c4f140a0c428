package asteroids

import (
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
)

// figure is how an object looks and where it can be hit. One drawing gives
// both, so they cannot drift apart.
type figure struct {
	sprite core.Sprite
	// centre is the pixel of the sprite that lies at the object's place.
	centre  point
	outline outline
	// reach is the furthest that the sprite extends from its centre along an axis.
	reach int
}

// inBox is a cheap test of whether a path comes near enough to hit.
func (f *figure) inBox(path segment, m *core.Meter) bool {
	return path.boxMeets(segment{point{-f.reach, -f.reach}, point{f.reach, f.reach}}, m)
}

// drawing is rows of sprite art in which the letters from 'a' on are lit
// pixels too, and mark the corners of the outline in order.
type drawing []string

func newDrawing(art string) drawing { return strings.Fields(art) }

func (d drawing) figure() figure {
	f := figure{centre: point{len(d[0]) / 2, len(d) / 2}}
	f.reach = max(f.centre.x, f.centre.y)
	art := strings.Join(d, "\n")
	lineBytes := len(d[0]) + 1
	for corner := "a"; strings.Contains(art, corner); corner = string(corner[0] + 1) {
		at := strings.Index(art, corner)
		f.outline = append(f.outline, point{at % lineBytes, at / lineBytes}.minus(f.centre))
		art = strings.Replace(art, corner, "#", 1)
	}
	f.sprite = core.NewSprite(art)
	return f
}

// transposed swaps rows and columns.
func (d drawing) transposed() drawing {
	columns := make(drawing, len(d[0]))
	for _, row := range d {
		for x := range columns {
			columns[x] += row[x : x+1]
		}
	}
	return columns
}

func (d drawing) upsideDown() drawing {
	rows := slices.Clone(d)
	slices.Reverse(rows)
	return rows
}

// turned returns the drawing a quarter turn clockwise.
func (d drawing) turned() drawing { return d.upsideDown().transposed() }

// inQuarterTurns returns the drawings' figures, then all of them turned once, twice and three times.
func inQuarterTurns(drawings ...drawing) []figure {
	var figures []figure
	for range 4 {
		for i, d := range drawings {
			figures = append(figures, d.figure())
			drawings[i] = d.turned()
		}
	}
	return figures
}
