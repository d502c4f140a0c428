package replay

import (
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/render"
)

const (
	cyclesPerCentisecond = core.ClockHz / 100
	minGIFDelay          = 2      // in centiseconds; browsers slow anything shorter
	maxGIFDelay          = 60_000 // the field has 16 bits
	imageOverheadPixels  = 256    // what an image of an animation takes beside its pixels
)

// WriteGIF writes the clip as a looping animation in real time, each pixel scale
// wide. It drops frames to stay within the 50 a second that GIF allows, and
// blends the grey that a game makes by flicker.
func (c Clip) WriteGIF(w io.Writer, scale int) error {
	a := animation{scale: scale, shown: &image.Gray{}}
	lead := Clip{Source: c.Source, First: max(c.First-render.BlendFrames+1, 0), Last: c.First - 1}
	if err := lead.each(a.remember); err != nil {
		return err
	}
	if err := c.each(a.add); err != nil {
		return err
	}
	if a.size.Empty() {
		return errors.New("no frame has a picture")
	}
	last := len(a.gif.Delay) - 1
	a.gif.Delay[last] = max(a.gif.Delay[last], minGIFDelay)
	a.gif.Config = image.Config{ColorModel: monochrome, Width: a.size.Dx(), Height: a.size.Dy()}
	return gif.EncodeAll(w, &a.gif)
}

var monochrome = color.Palette{color.Black, color.White}

// animation stores, for each frame, only the box that changed.
type animation struct {
	gif     gif.GIF
	scale   int
	blender render.Blender
	shown   *image.Gray
	size    image.Rectangle
	pixels  int
	cycles  int // not yet counted in a delay
}

func (a *animation) remember(frame *core.Frame) error {
	a.blender.Add(frame)
	return nil
}

func (a *animation) add(frame *core.Frame) error {
	a.blender.Add(frame)
	last := len(a.gif.Delay) - 1
	switch {
	case last < 0 && frame.Picture.Width == 0:
		return nil
	case last < 0, a.gif.Delay[last] >= minGIFDelay:
		a.show(frame.Picture, last < 0 || a.gif.Delay[last] >= maxGIFDelay)
	}
	if a.pixels > maxPixels {
		return pastLimit("a GIF holds at most %d changed pixels; export fewer frames, or at a smaller scale", maxPixels)
	}
	a.cycles += frame.DurationCycles % cyclesPerCentisecond
	a.gif.Delay[len(a.gif.Delay)-1] += min(frame.DurationCycles/cyclesPerCentisecond, 1000) + a.cycles/cyclesPerCentisecond
	a.cycles %= cyclesPerCentisecond
	return nil
}

// show adds an image, if the picture has changed or one is needed all the same.
func (a *animation) show(picture core.Picture, needed bool) {
	palette := render.Greys
	seen := a.blender.Grey()
	if seen == nil {
		palette = monochrome
		seen = render.Shades(picture)
	}
	box := changedBox(a.shown, seen)
	if box.Empty() && !needed {
		return
	}
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	img := render.EnlargeShades(seen, box, a.scale, palette)
	a.gif.Image = append(a.gif.Image, img)
	a.gif.Delay = append(a.gif.Delay, 0)
	a.shown = seen
	a.size = a.size.Union(img.Rect)
	a.pixels += len(img.Pix) + imageOverheadPixels
}

func changedBox(before, after *image.Gray) (box image.Rectangle) {
	if before.Rect != after.Rect {
		return before.Rect.Union(after.Rect)
	}
	for at, shade := range after.Pix {
		if shade != before.Pix[at] {
			x, y := at%after.Stride, at/after.Stride
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}
