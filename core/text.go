package core

import (
	"math"
	"strings"
)

// Font is a fixed-width typeface of capitals, digits and some punctuation.
// Lower case draws as capitals, and anything else as a space.
type Font struct {
	glyphs [128]Sprite
}

// newFont reads strips of art, each a line of characters above their glyphs.
func newFont(strips ...string) *Font {
	var font Font
	for _, strip := range strips {
		header, art, _ := strings.Cut(strings.TrimSpace(strip), "\n")
		characters := strings.Fields(header)
		cells := strings.Fields(art)
		for i, character := range characters {
			var glyph strings.Builder
			for cell := i; cell < len(cells); cell += len(characters) {
				glyph.WriteString(cells[cell] + "\n")
			}
			font.glyphs[character[0]] = NewSprite(glyph.String())
		}
	}
	space := Sprite{width: font.glyphs['A'].width, rows: make([]uint32, font.Height())}
	for character := range font.glyphs {
		if character >= 'a' && character <= 'z' {
			font.glyphs[character] = font.glyphs[character-'a'+'A']
		} else if font.glyphs[character].rows == nil {
			font.glyphs[character] = space
		}
	}
	return &font
}

// Glyph returns a character's bitmap.
func (f *Font) Glyph(character byte) Sprite {
	if int(character) >= len(f.glyphs) {
		character = ' '
	}
	return f.glyphs[character]
}

// Height returns the height of a line in pixels.
func (f *Font) Height() int { return f.glyphs['A'].Height() }

// Advance returns the distance from one character to the next in pixels.
func (f *Font) Advance() int { return f.glyphs['A'].width + 1 }

// Width returns the width of so many characters in pixels.
func (f *Font) Width(characters int) int { return max(characters*f.Advance()-1, 0) }

// Glyph draws one character with its top left corner at (x, y).
func (c *Canvas) Glyph(x, y int, font *Font, character byte, ink Ink) {
	c.out.Charge(opGlyph, 1)
	c.Sprite(x, y, font.Glyph(character), ink)
}

// Text draws a line of text with its top left corner at (x, y).
func (c *Canvas) Text(x, y int, font *Font, text string, ink Ink) {
	for i := range len(text) {
		c.Glyph(x+i*font.Advance(), y, font, text[i], ink)
	}
}

// CenteredText draws a line of text in the middle of the picture's width.
func (c *Canvas) CenteredText(y int, font *Font, text string, ink Ink) {
	c.Text((c.width-font.Width(len(text)))/2, y, font, text, ink)
}

// Number draws the last so many decimal digits of a value, padded with zeros.
func (c *Canvas) Number(x, y int, font *Font, value uint32, digits int, ink Ink) {
	for i := digits - 1; i >= 0; i-- {
		if digits > 5 || value > math.MaxUint16 {
			c.out.Charge(Div32, 1)
		} else {
			c.out.Charge(Div16, 1)
		}
		c.Glyph(x+i*font.Advance(), y, font, '0'+byte(value%10), ink)
		value /= 10
	}
}
