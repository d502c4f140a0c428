package profile

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Blue and orange stay apart for colour-blind readers.
var (
	backdrop  = color.RGBA{0x1B, 0x1F, 0x27, 0xFF}
	gridInk   = color.RGBA{0x32, 0x38, 0x45, 0xFF}
	faintInk  = color.RGBA{0x98, 0xA2, 0xB3, 0xFF}
	brightInk = color.RGBA{0xF2, 0xF4, 0xF8, 0xFF}
	workInk   = color.RGBA{0x33, 0xBB, 0xFF, 0xFF}
	peakInk   = color.RGBA{0x27, 0x6F, 0x99, 0xFF}
	otherInk  = color.RGBA{0xFF, 0xA0, 0x40, 0xFF}
	limitInk  = color.RGBA{0xFF, 0x5C, 0x7A, 0xFF}
)

// Sizes of text, in pixels.
const (
	smallText = 20
	bodyText  = 23
	titleText = 34
)

// canvas is an image to draw boxes and text on.
type canvas struct {
	*image.RGBA
	faces map[int]font.Face
}

func newCanvas(width, height int) *canvas {
	c := &canvas{image.NewRGBA(image.Rect(0, 0, width, height)), map[int]font.Face{}}
	c.fill(c.Rect, backdrop)
	typeface, _ := opentype.Parse(gomedium.TTF) // it is compiled in, and sound
	for _, size := range []int{smallText, bodyText, titleText} {
		c.faces[size], _ = opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	}
	return c
}

func (c *canvas) fill(box image.Rectangle, ink color.Color) {
	draw.Draw(c, box, image.NewUniform(ink), image.Point{}, draw.Src)
}

func (c *canvas) dashes(left, right, y int, ink color.Color) {
	const dash, gap = 14, 8
	for x := left; x < right; x += dash + gap {
		c.fill(image.Rect(x, y-1, min(x+dash, right), y+1), ink)
	}
}

// pen writes text in one size and colour, on a baseline.
type pen struct{ font.Drawer }

func (c *canvas) pen(size int, ink color.Color) pen {
	return pen{font.Drawer{Dst: c, Src: image.NewUniform(ink), Face: c.faces[size]}}
}

func (p pen) width(text string) int { return p.MeasureString(text).Ceil() }

// from writes text that starts at x, and returns where it ends.
func (p pen) from(x, y int, text string) int {
	p.Dot = fixed.P(x, y)
	p.DrawString(text)
	return p.Dot.X.Ceil()
}

func (p pen) upTo(x, y int, text string)   { p.from(x-p.width(text), y, text) }
func (p pen) around(x, y int, text string) { p.from(x-p.width(text)/2, y, text) }

// fit cuts text from the front, since a path or a C++ name says most at its end.
func (p pen) fit(text string, width int) string {
	for runes := []rune(text); len(runes) > 0 && p.width(text) > width; {
		runes = runes[1:]
		text = "…" + string(runes)
	}
	return text
}
