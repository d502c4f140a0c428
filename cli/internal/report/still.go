package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/render"
)

// ringGap keeps the ring round a difference clear of it, so that a single pixel can be seen.
const ringGap = 4

// still is one frame beside its reference: the golden frame, or else the frame before.
type still struct {
	Frame  int
	Golden bool
	// Departs is set if the frame is not the golden one.
	Departs                       bool
	Reference, Actual, Difference picture
	ReferenceSound, Sound         core.Sound
	ChangedPixels                 int
	Input                         string
	Work                          core.Work
}

// picture is an image as the page embeds it. Without a signal it has no URL.
type picture struct {
	URL           template.URL
	Width, Height int
	Ring          image.Rectangle
	Ignored       map[string]image.Rectangle
}

func (c camera) newStill(n int, reference, actual *core.Frame) still {
	s := still{
		Frame: n, Input: describe(c.player.Input(), c.machine.Spec()), Work: actual.Work,
		ReferenceSound: reference.Sound, Sound: actual.Sound,
		Reference: embed(reference.Picture.Image()), Actual: embed(actual.Picture.Image()),
		Difference: embed(overlay(reference.Picture, actual.Picture)),
	}
	s.ChangedPixels, _ = render.Changes(reference.Picture, actual.Picture)
	return s
}

// stillBesideGolden rings the difference, and leaves the ignored rectangles out of it.
func (c camera) stillBesideGolden(n int, expected, actual *core.Frame) still {
	masked := *actual
	masked.Picture = c.rules.Mask(expected.Picture, actual.Picture)
	s := c.newStill(n, expected, &masked)
	s.Golden = true
	s.Departs = slices.ContainsFunc(c.differences, func(run golden.Run) bool { return run.From <= n && n <= run.To })
	s.Actual = embed(actual.Picture.Image())
	s.Difference.Ignored = c.rules.Ignore
	if pixels, box := render.Changes(expected.Picture, masked.Picture); pixels > 0 {
		s.Difference.Ring = box.Inset(-ringGap)
	}
	return s
}

// overlay colours each pixel by which of two pictures light it, as the theme's swatches say.
func overlay(reference, actual core.Picture) *image.Paletted {
	const inReference, inActual = 1, 2
	img := image.NewPaletted(image.Rect(0, 0, max(reference.Width, actual.Width), max(reference.Height, actual.Height)), color.Palette{
		color.Black,
		inReference:            color.RGBA{0xFF, 0x8C, 0x1A, 0xFF},
		inActual:               color.RGBA{0x33, 0xBB, 0xFF, 0xFF},
		inReference | inActual: color.Gray{0x50},
	})
	for i := range img.Pix {
		x, y := i%img.Stride, i/img.Stride
		if reference.Lit(x, y) {
			img.Pix[i] |= inReference
		}
		if actual.Lit(x, y) {
			img.Pix[i] |= inActual
		}
	}
	return img
}

func embed(img *image.Paletted) picture {
	var data bytes.Buffer
	if png.Encode(&data, img) != nil { // only an empty image fails
		return picture{}
	}
	url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())
	return picture{URL: template.URL(url), Width: img.Rect.Dx(), Height: img.Rect.Dy()}
}
