package novastrike

import "github.com/vblank/vblank/core"

// erase blacks out an area with vertical lines.
func (f *frame) erase(area box) {
	if f.faults.blankErase && f.eraseWithBlanks(area) {
		return
	}
	f.Charge(core.Compare8, int(area.width))
	f.canvas.Columns(int(area.x), int(area.y), int(area.width), int(area.height), core.Black)
}

// eraseTrail prepares for a ship to be drawn, opaque, one pixel to either side.
// Only the column that it leaves needs erasing.
func (f *frame) eraseTrail(x, y, toX int) {
	switch {
	case f.faults.slowSprites:
		f.plotShip(x, y, blankArt, core.Opaque)
	case f.faults.blankErase:
		f.eraseWithBlanks(shipBox(x, y))
	case toX > x:
		f.canvas.Column(x, y, shipHeight, core.Black)
	default:
		f.canvas.Column(x+shipWidth-1, y, shipHeight, core.Black)
	}
}

func (f *frame) drawShip(x, y int, art core.Sprite, ink core.Ink) {
	if f.faults.slowSprites {
		f.plotShip(x, y, art, ink)
		return
	}
	f.canvas.Sprite(x, y, art, ink)
}

func (f *frame) text(x, y int, text string) { f.canvas.Text(x, y, core.SmallFont, text, core.White) }

func (f *frame) centeredText(y int, text string) {
	f.canvas.CenteredText(y, core.SmallFont, text, core.White)
}

// number draws over whatever number was there.
func (f *frame) number(x, y int, value uint16, digits int) {
	f.canvas.Number(x, y, core.SmallFont, uint32(value), digits, core.Opaque)
}

func (f *frame) points(x, y int, points uint16) { f.number(x, y, points, 5) }

// logoText draws in the logo's letters, slanted by shifting each band of rows.
func (f *frame) logoText(x, y int, text string) {
	const (
		bands      = 3
		bandHeight = logoHeight / 3
	)
	for i := range len(text) {
		letter, ok := logoLetters[text[i]]
		for band := 0; ok && band < bands; band++ {
			top := band * bandHeight
			f.canvas.Sprite(x+i*logoAdvance+bands-1-band, y+top, letter.Rows(top, top+bandHeight), core.White)
		}
	}
}
