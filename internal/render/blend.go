package render

import (
	"image"
	"image/color"
	"math/bits"
	"slices"

	"github.com/vblank/vblank/core"
)

// BlendFrames is the most frames that a [Blender] looks at.
const BlendFrames = 6

// The eye merges pictures that repeat this quickly.
const (
	// planesCycles holds a round of the planes of a grey library, 3 at 156 Hz.
	planesCycles = 25 * core.ClockHz / 1000
	// flickerCycles holds two frames at 40 Hz.
	flickerCycles = 55 * core.ClockHz / 1000
)

// Greys are the shades that a [Blender] gives: a pixel lit in none, some or all
// of two or three frames.
var Greys = color.Palette{color.Gray{0}, color.Gray{255}, color.Gray{255 / 3}, color.Gray{255 / 2}, color.Gray{2 * 255 / 3}}

// A Blender shows the grey that games make by flicker. It leaves alone what
// merely moves or blinks. The zero value is ready for use.
type Blender struct {
	recent []shown // the latest first, all of one size
}

type shown struct {
	core.Picture
	durationCycles int
}

// Add takes the next frame.
func (b *Blender) Add(frame *core.Frame) {
	picture := frame.Picture
	if len(b.recent) > 0 && (b.recent[0].Width != picture.Width || b.recent[0].Height != picture.Height) {
		b.recent = nil
	}
	b.recent = b.recent[:min(len(b.recent), BlendFrames-1)]
	b.recent = slices.Insert(b.recent, 0, shown{picture.Clone(), frame.DurationCycles})
}

// Grey returns the last frame as people see it, or nil if nothing in it flickers.
func (b *Blender) Grey() *image.Gray {
	// Planes follow so fast that all of the picture can be blended, moving parts too.
	_, ofTwo := b.flickering(2, 2, planesCycles)
	_, ofThree := b.flickering(3, 2, planesCycles)
	switch {
	case ofThree > ofTwo:
		return b.blend(3, nil)
	case ofTwo > 0:
		return b.blend(2, nil)
	}
	if pixels, count := b.flickering(2, 3, flickerCycles); count > 0 {
		return b.blend(2, &pixels)
	}
	return nil
}

// flickering returns the pixels that have just changed in the same way for some
// rounds of so many frames, if a round is short enough.
func (b *Blender) flickering(frames, rounds, limitCycles int) (pixels core.Picture, count int) {
	if len(b.recent) < frames*rounds {
		return pixels, 0
	}
	recent := b.recent[:frames*rounds]
	cycles := 0
	for _, frame := range recent[:frames] {
		cycles += frame.durationCycles
	}
	if cycles > limitCycles {
		return pixels, 0
	}
	pixels = core.NewPicture(recent[0].Width, recent[0].Height)
	for at := range pixels.Bits {
		var changing, irregular byte
		for i, frame := range recent {
			changing |= frame.Bits[at] ^ recent[0].Bits[at]
			irregular |= frame.Bits[at] ^ recent[i%frames].Bits[at]
		}
		pixels.Bits[at] = changing &^ irregular
		count += bits.OnesCount8(pixels.Bits[at])
	}
	return pixels, count
}

// blend averages the last frames, at some pixels or else at all.
func (b *Blender) blend(frames int, only *core.Picture) *image.Gray {
	last := b.recent[0]
	grey := image.NewGray(image.Rect(0, 0, last.Width, last.Height))
	for y := range last.Height {
		for x := range last.Width {
			blended := b.recent[:frames]
			if only != nil && !only.Lit(x, y) {
				blended = blended[:1]
			}
			grey.Pix[y*grey.Stride+x] = shade(blended, x, y)
		}
	}
	return grey
}

func shade(frames []shown, x, y int) uint8 {
	lit := 0
	for _, frame := range frames {
		if frame.Lit(x, y) {
			lit++
		}
	}
	return uint8(lit * 255 / len(frames))
}
