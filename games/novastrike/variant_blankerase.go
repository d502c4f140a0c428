package novastrike

import "github.com/vblank/vblank/core"

func blankErase() core.Variant[State] {
	return core.Variant[State]{
		Name:  "blank-erase",
		About: "erasing draws blank characters, which nearly doubles the drawing and overruns",
		Set:   func(s *State) { s.faults.blankErase = true },
	}
}

// eraseWithBlanks tiles an area with spaces, the last of each row and column
// overlapping its neighbour. It reports false if a space does not fit, as in a bullet.
func (f *frame) eraseWithBlanks(area box) bool {
	if area.width < shipWidth || area.height < shipHeight {
		return false
	}
	right := int(area.x + area.width)
	bottom := int(area.y + area.height)
	for y := int(area.y); y < bottom; y += shipHeight {
		for x := int(area.x); x < right; x += shipWidth {
			f.Charge(core.Add8, 1)
			f.Charge(core.Compare8, 3)
			f.canvas.Glyph(min(x, right-shipWidth), min(y, bottom-shipHeight), core.SmallFont, ' ', core.Opaque)
		}
	}
	return true
}
