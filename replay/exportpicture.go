package replay

import (
	"fmt"
	"image"
	"io"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/render"
)

// Clip is the frames First to Last, both included, of a [GoldenTrack] or a [Player].
type Clip struct {
	Source interface {
		Frame(n int) (*core.Frame, error)
	}
	First, Last int
}

func (c Clip) each(visit func(*core.Frame) error) error {
	for n := c.First; n <= c.Last; n++ {
		frame, err := c.Source.Frame(n)
		if err == nil {
			err = visit(frame)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WritePBM writes a picture as a binary PBM file, a lit pixel white.
func WritePBM(w io.Writer, picture core.Picture) error {
	data := fmt.Appendf(nil, "P4\n%d %d\n", picture.Width, picture.Height)
	for _, b := range picture.Bits {
		data = append(data, ^b) // in PBM a set bit is black
	}
	_, err := w.Write(data)
	return err
}

// Sheet returns a contact sheet of up to so many frames, evenly spread.
func (c Clip) Sheet(frames, scale int) (image.Image, error) {
	frames = min(frames, c.Last-c.First+1)
	var tiles []render.Tile
	for i := range frames {
		n := c.First + int(int64(c.Last-c.First)*int64(i)/int64(max(frames-1, 1)))
		frame, err := c.Source.Frame(n)
		if err != nil {
			return nil, err
		}
		tiles = append(tiles, render.Tile{Picture: frame.Picture.Clone(), Caption: fmt.Sprint("frame ", n)})
	}
	columns := 1
	for columns*columns < frames {
		columns++
	}
	if size := render.SheetSize(tiles, columns).Mul(scale); int64(size.X)*int64(size.Y) > maxPixels {
		return nil, pastLimit("the sheet would be %d×%d; export fewer frames, or at a smaller scale", size.X, size.Y)
	}
	return render.Sheet(tiles, columns, scale), nil
}

// maxPixels limits a sheet or an animation, since the encoders need it all in memory.
const maxPixels = 256 << 20
