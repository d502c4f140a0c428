package render

import (
	"image"

	"github.com/vblank/vblank/core"
)

// Changes returns how many pixels differ between two pictures, and the box round them.
func Changes(a, b core.Picture) (pixels int, box image.Rectangle) {
	for y := range max(a.Height, b.Height) {
		for x := range max(a.Width, b.Width) {
			if a.Lit(x, y) != b.Lit(x, y) {
				pixels++
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return pixels, box
}

// Diff shows two tiles and, beside them, their difference, with a ring round it
// so that a single pixel is easy to find.
func Diff(expected, actual Tile) *image.Paletted {
	const scale, ringGap = 3, 4
	g := newGrid([]Tile{expected, actual, {}}, 3, scale)
	g.tile(0, expected)
	g.tile(1, actual)

	at := g.origin(2)
	pixels, box := Changes(expected.Picture, actual.Picture)
	caption := at.Sub(image.Pt(0, captionHeight-1))
	if pixels == 0 {
		g.text(caption, "no pixel differs", white)
	} else {
		g.text(g.text(g.text(caption, "difference:", white), "missing", missing), "extra", extra)
	}
	g.paint(at, g.cell.X, g.cell.Y, func(x, y int) uint8 {
		wanted := expected.Picture.Lit(x, y)
		got := actual.Picture.Lit(x, y)
		p := image.Pt(x, y)
		switch {
		case wanted && !got:
			return missing
		case got && !wanted:
			return extra
		case pixels > 0 && p.In(box.Inset(-ringGap)) && !p.In(box.Inset(1-ringGap)):
			return ring
		case got:
			return dim
		}
		return black
	})
	return g.img
}
