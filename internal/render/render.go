// Package render makes images for people out of 1-bit pictures.
package render

import (
	"image"
	"image/color"

	"github.com/vblank/vblank/core"
)

// Indices into palette.
const (
	backdrop = iota
	black
	white
	dim
	missing
	extra
	ring
)

// Orange and blue stay apart for colour-blind readers.
var palette = color.Palette{
	backdrop: color.RGBA{0x2B, 0x30, 0x3B, 0xFF},
	black:    color.Black,
	white:    color.White,
	dim:      color.RGBA{0x50, 0x50, 0x50, 0xFF},
	missing:  color.RGBA{0xFF, 0x8C, 0x1A, 0xFF},
	extra:    color.RGBA{0x33, 0xBB, 0xFF, 0xFF},
	ring:     color.RGBA{0xFF, 0xE8, 0x4D, 0xFF},
}

const (
	margin        = 4
	captionHeight = 8
	// The least size of a cell leaves room for its caption when there is no signal.
	minWidth, minHeight = 96, 32
)

// Tile is a picture with a caption.
type Tile struct {
	Picture core.Picture
	Caption string
}

// Sheet lays tiles out in a grid, each pixel scale wide.
func Sheet(tiles []Tile, columns, scale int) *image.Paletted {
	g := newGrid(tiles, columns, scale)
	for i, tile := range tiles {
		g.tile(i, tile)
	}
	return g.img
}

// grid is an image of equal cells, addressed in unscaled pixels.
type grid struct {
	img            *image.Paletted
	cell           image.Point
	columns, scale int
}

func newGrid(tiles []Tile, columns, scale int) *grid {
	img := image.NewPaletted(image.Rectangle{Max: SheetSize(tiles, columns).Mul(scale)}, palette)
	return &grid{img: img, cell: cellSize(tiles), columns: columns, scale: scale}
}

// SheetSize returns the size of a [Sheet] at scale 1.
func SheetSize(tiles []Tile, columns int) image.Point {
	cell := cellSize(tiles)
	rows := (len(tiles) + columns - 1) / columns
	return image.Pt(min(columns, len(tiles))*(cell.X+margin)+margin, rows*(cell.Y+captionHeight+margin)+margin)
}

func cellSize(tiles []Tile) image.Point {
	cell := image.Pt(minWidth, minHeight)
	for _, tile := range tiles {
		cell = image.Pt(max(cell.X, tile.Picture.Width), max(cell.Y, tile.Picture.Height))
	}
	return cell
}

// origin returns the top left corner of a cell's picture.
func (g *grid) origin(cell int) image.Point {
	return image.Pt(
		margin+cell%g.columns*(g.cell.X+margin),
		margin+captionHeight+cell/g.columns*(g.cell.Y+captionHeight+margin))
}

func (g *grid) tile(cell int, tile Tile) {
	at := g.origin(cell)
	g.text(at.Sub(image.Pt(0, captionHeight-1)), tile.Caption, white)
	if tile.Picture.Width == 0 {
		g.text(at.Add(image.Pt(0, margin)), "no signal", missing)
	}
	g.paint(at, tile.Picture.Width, tile.Picture.Height, func(x, y int) uint8 {
		if tile.Picture.Lit(x, y) {
			return white
		}
		return black
	})
}

// text writes on the backdrop and returns where the next word would start.
func (g *grid) text(at image.Point, text string, ink uint8) image.Point {
	for i := range len(text) {
		glyph := core.SmallFont.Glyph(text[i])
		g.paint(at, glyph.Width(), glyph.Height(), func(x, y int) uint8 {
			if glyph.Lit(x, y) {
				return ink
			}
			return backdrop
		})
		at.X += core.SmallFont.Advance()
	}
	return at.Add(image.Pt(core.SmallFont.Advance(), 0))
}

func (g *grid) paint(at image.Point, width, height int, ink func(x, y int) uint8) {
	for y := range height * g.scale {
		for x := range width * g.scale {
			g.img.SetColorIndex(at.X*g.scale+x, at.Y*g.scale+y, ink(x/g.scale, y/g.scale))
		}
	}
}

// Shades returns a picture in black and white.
func Shades(picture core.Picture) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, picture.Width, picture.Height))
	for y := range picture.Height {
		for x := range picture.Width {
			if picture.Lit(x, y) {
				img.Pix[y*img.Stride+x] = 255
			}
		}
	}
	return img
}

// Enlarge returns a part of a picture in black and white, each pixel scale wide.
func Enlarge(picture core.Picture, part image.Rectangle, scale int) *image.Paletted {
	return EnlargeShades(Shades(picture), part, scale, color.Palette{color.Black, color.White})
}

// EnlargeShades is [Enlarge] for a picture whose shades are all in a palette.
func EnlargeShades(shades *image.Gray, part image.Rectangle, scale int, palette color.Palette) *image.Paletted {
	var indices [256]uint8
	for i, c := range palette {
		red, _, _, _ := c.RGBA()
		indices[red>>8] = uint8(i)
	}
	img := image.NewPaletted(image.Rectangle{Min: part.Min.Mul(scale), Max: part.Max.Mul(scale)}, palette)
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			img.SetColorIndex(x, y, indices[shades.GrayAt(x/scale, y/scale).Y])
		}
	}
	return img
}
