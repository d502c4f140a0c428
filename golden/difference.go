package golden

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/render"
)

// Difference is a frame whose picture or sound is not the expected one.
type Difference struct {
	Frame                      int
	Expected, Actual           core.Picture
	ExpectedSound, ActualSound core.Sound
}

// Diff compares two versions of frame n. It returns nil if they look and sound alike.
func Diff(n int, expected, actual *core.Frame) *Difference {
	if expected.Sound == actual.Sound && expected.Picture.Equal(actual.Picture) {
		return nil
	}
	return &Difference{n, expected.Picture.Clone(), actual.Picture.Clone(), expected.Sound, actual.Sound}
}

func (d *Difference) String() string {
	var parts []string
	if !d.Expected.Equal(d.Actual) {
		parts = append(parts, "the picture "+d.describePicture())
	}
	if d.ExpectedSound != d.ActualSound {
		parts = append(parts, fmt.Sprintf("the sound is %s, expected %s", d.ActualSound, d.ExpectedSound))
	}
	return fmt.Sprintf("frame %d differs: %s", d.Frame, strings.Join(parts, "; "))
}

func (d *Difference) describePicture() string {
	if !sameSize(d.Expected, d.Actual) {
		return fmt.Sprintf("is %s, expected %s", size(d.Actual), size(d.Expected))
	}
	pixels, box := render.Changes(d.Expected, d.Actual)
	if pixels == 1 {
		return "has 1 pixel changed, " + describeRegion(box)
	}
	return fmt.Sprintf("has %d pixels changed, %s", pixels, describeRegion(box))
}

func size(picture core.Picture) string {
	if picture.Width == 0 {
		return "absent (no signal)"
	}
	return fmt.Sprintf("%d×%d", picture.Width, picture.Height)
}

// Image shows the expected picture, the actual one and their difference side by side.
func (d *Difference) Image() image.Image {
	expected := "expected"
	actual := fmt.Sprint("actual frame ", d.Frame)
	if d.ExpectedSound != d.ActualSound {
		expected += ", " + d.ExpectedSound.String()
		actual += ", " + d.ActualSound.String()
	}
	return render.Diff(render.Tile{Picture: d.Expected, Caption: expected}, render.Tile{Picture: d.Actual, Caption: actual})
}

// SavePNG writes [Difference.Image] to a file.
func (d *Difference) SavePNG(path string) error {
	return atomicfile.Write(path, func(file *os.File) error { return png.Encode(file, d.Image()) })
}
