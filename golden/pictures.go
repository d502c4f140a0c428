package golden

import (
	"image"
	"math/bits"

	"github.com/vblank/vblank/core"
)

// pictureComparer finds the frames whose pictures differ, and the region that the changes cover.
type pictureComparer struct {
	rules  Rules
	runs   []Run
	region image.Rectangle
	first  *Difference
}

func (c *pictureComparer) compare(n int, expected, actual *core.Frame) {
	if expected.Picture.Equal(actual.Picture) {
		return
	}
	masked := c.rules.Mask(expected.Picture, actual.Picture)
	if expected.Picture.Equal(masked) {
		return
	}
	if c.first == nil {
		c.first = &Difference{n, expected.Picture.Clone(), masked.Clone(), expected.Sound, expected.Sound}
	}
	c.runs = appendRun(c.runs, Run{n, n})
	c.region = c.region.Union(changedRegion(expected.Picture, masked))
}

// changedRegion goes by bytes, since a lost replay differs in every frame.
func changedRegion(a, b core.Picture) (region image.Rectangle) {
	if !sameSize(a, b) {
		return boundsOf(a).Union(boundsOf(b))
	}
	for i := range a.Bits {
		if changed := a.Bits[i] ^ b.Bits[i]; changed != 0 {
			x, y := i%a.Stride()*8, i/a.Stride()
			region = region.Union(image.Rect(x+bits.LeadingZeros8(changed), y, x+8-bits.TrailingZeros8(changed), y+1))
		}
	}
	return region
}
