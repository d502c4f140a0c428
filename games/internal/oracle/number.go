package oracle

import (
	"fmt"
	"image"

	"github.com/vblank/vblank/core"
)

// ShowsNumber checks that a picture has a number in the small font, padded with zeros to so many digits.
func ShowsNumber(picture core.Picture, at image.Point, digits, number int) error {
	rest := number
	for place := digits - 1; place >= 0; place-- {
		glyph := core.SmallFont.Glyph('0' + byte(rest%10))
		if !shows(picture, at.Add(image.Pt(place*core.SmallFont.Advance(), 0)), glyph) {
			return fmt.Errorf("the number at %v does not read %0*d", at, digits, number)
		}
		rest /= 10
	}
	return nil
}

func shows(picture core.Picture, at image.Point, art core.Sprite) bool {
	for y := range art.Height() {
		for x := range art.Width() {
			if picture.Lit(at.X+x, at.Y+y) != art.Lit(x, y) {
				return false
			}
		}
	}
	return true
}
