// Package export writes a recording as a picture, an animation, sound or text.
package export

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/render"
	"github.com/vblank/vblank/replay"
)

// LastFrame stands for the number of a recording's last frame.
const LastFrame = -1

const (
	maxScale       = 16
	maxSheetFrames = 400
)

// A Request is what the command's flags ask for.
type Request struct {
	Out             string
	Frame, From, To int
	Sheet, Scale    int

	// Replay takes the frames from a replay even if the recording holds them.
	Replay bool
	Open   core.Opener
	Warn   func(format string, args ...any)
}

// Write makes the file, or leaves what was there.
func (q Request) Write(ctx context.Context, r *replay.Recording) error {
	write, err := q.writer(ctx, r)
	if err != nil {
		return err
	}
	return atomicfile.Write(q.Out, write)
}

func (q Request) format() string { return strings.ToLower(filepath.Ext(q.Out)) }

func (q Request) writer(ctx context.Context, r *replay.Recording) (func(*os.File) error, error) {
	format := q.format()
	switch {
	case q.Scale < 1 || q.Scale > maxScale || q.Sheet < 0 || q.Sheet > maxSheetFrames:
		return nil, fmt.Errorf("--scale goes from 1 to %d, and --sheet up to %d", maxScale, maxSheetFrames)
	case q.Sheet > 0 && format != ".png":
		return nil, errors.New("a contact sheet is a .png file")
	case q.Scale != 1 && format != ".png" && format != ".gif":
		return nil, errors.New("--scale is for a .png or a .gif file")
	}
	switch format {
	case ".txt":
		return func(f *os.File) error { return r.WriteScript(f) }, q.refuseRange()
	case ".csv":
		return func(f *os.File) error { return r.WriteCSV(f) }, q.refuseRange()
	case ".png", ".pbm", ".gif", ".wav":
		clip, err := q.clipOf(ctx, r)
		return func(f *os.File) error { return q.writeClip(f, clip) }, err
	}
	return nil, fmt.Errorf("cannot export to %s; choose the extension .png, .pbm, .gif, .wav, .txt or .csv", q.Out)
}

func (q Request) refuseRange() error {
	if q.Frame != LastFrame || q.From != 0 || q.To != LastFrame {
		return errors.New("a script or CSV holds the whole input, so it takes no --frame, --from or --to")
	}
	return nil
}

func (q Request) writeClip(file *os.File, clip replay.Clip) error {
	switch {
	case q.format() == ".gif":
		return clip.WriteGIF(file, q.Scale)
	case q.format() == ".wav":
		return clip.WriteWAV(file)
	case q.Sheet > 0:
		sheet, err := clip.Sheet(q.Sheet, q.Scale)
		if err != nil {
			return err
		}
		return png.Encode(file, sheet)
	}
	picture, err := lastPicture(clip)
	if err != nil {
		return err
	}
	if q.format() == ".pbm" {
		return replay.WritePBM(file, picture)
	}
	return png.Encode(file, render.Enlarge(picture, image.Rect(0, 0, picture.Width, picture.Height), q.Scale))
}

func lastPicture(clip replay.Clip) (core.Picture, error) {
	frame, err := clip.Source.Frame(clip.Last)
	if err != nil {
		return core.Picture{}, err
	}
	if len(frame.Picture.Bits) == 0 {
		return core.Picture{}, fmt.Errorf("frame %d has no picture, as video was off; choose another with --frame", clip.Last)
	}
	return frame.Picture, nil
}
