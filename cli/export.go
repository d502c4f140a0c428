package cli

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/render"
	"github.com/vblank/vblank/replay"
)

const (
	lastFrame      = -1
	maxScale       = 16
	maxSheetFrames = 400
)

type exportCommand struct {
	*app
	targetFlags
	out             string
	frame, from, to int
	sheet, scale    int
}

func newExportCommand(a *app) *cobra.Command {
	c := &exportCommand{app: a}
	cmd := &cobra.Command{
		Use:   "export FILE -o OUT",
		Short: "Export a recording as a picture, an animation, sound or text",
		Long: `Export a recording as a picture, an animation, sound or text.

The extension of OUT chooses the format:
  .png, .pbm  one frame, 1:1 with a lit pixel white; or a .png contact sheet
  .gif        an animation in real time
  .wav        the sound
  .txt, .csv  the input, which "record --script" reads back

Pictures and sound are the recorded ones. With --target, or if the file holds
none, they come from a replay.`,
		Example: `  vblank export bug.vbr -o frame.png --frame 812
  vblank export bug.vbr -o sheet.png --sheet 16
  vblank export bug.vbr -o bug.gif --from 600 --to 900 --scale 3
  vblank export bug.vbr -o bug.txt`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE:              func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	cmd.Flags().StringVarP(&c.out, "out", "o", "", "write to `FILE`")
	cmd.Flags().IntVar(&c.frame, "frame", lastFrame, "export frame `N`, counted from 0; -1 is the last")
	cmd.Flags().IntVar(&c.from, "from", 0, "start an animation, sound or sheet at frame `N`")
	cmd.Flags().IntVar(&c.to, "to", lastFrame, "end it with frame `N`; -1 is the last")
	cmd.Flags().IntVar(&c.sheet, "sheet", 0, "make a contact sheet of `N` evenly spread frames")
	cmd.Flags().IntVar(&c.scale, "scale", 1, "draw each pixel of a PNG or GIF `N` wide")
	for _, other := range []string{"from", "to", "sheet"} {
		cmd.MarkFlagsMutuallyExclusive("frame", other)
	}
	_ = cmd.MarkFlagRequired("out") // fails only on an unknown flag
	return cmd
}

func (c *exportCommand) run(path string) error {
	if c.scale < 1 || c.scale > maxScale || c.sheet < 0 || c.sheet > maxSheetFrames {
		return fmt.Errorf("--scale goes from 1 to %d, and --sheet up to %d", maxScale, maxSheetFrames)
	}
	if err := refuseToOverwrite(c.out, path); err != nil {
		return err
	}
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	write, err := c.exporter(r)
	if err == nil {
		err = atomicfile.Write(c.out, write)
	}
	if err := errors.Join(err, r.Close()); err != nil {
		return err
	}
	c.Say("wrote %s", c.out)
	return c.Finish(map[string]string{"file": c.out}, console.OK)
}

func (c *exportCommand) exporter(r *replay.Recording) (func(*os.File) error, error) {
	format := strings.ToLower(filepath.Ext(c.out))
	if c.sheet > 0 && format != ".png" {
		return nil, errors.New("a contact sheet is a .png file")
	}
	if c.scale != 1 && format != ".png" && format != ".gif" {
		return nil, errors.New("--scale is for a .png or a .gif file")
	}
	switch format {
	case ".txt":
		return func(f *os.File) error { return r.WriteScript(f) }, c.refuseRange()
	case ".csv":
		return func(f *os.File) error { return r.WriteCSV(f) }, c.refuseRange()
	case ".png", ".pbm", ".gif", ".wav":
		clip, err := c.clipOf(r)
		return func(f *os.File) error { return c.writeClip(f, clip, format) }, err
	}
	return nil, fmt.Errorf("cannot export to %s; choose the extension .png, .pbm, .gif, .wav, .txt or .csv", c.out)
}

func (c *exportCommand) refuseRange() error {
	if c.frame != lastFrame || c.from != 0 || c.to != lastFrame {
		return errors.New("a script or CSV holds the whole input, so it takes no --frame, --from or --to")
	}
	return nil
}

func (c *exportCommand) clipOf(r *replay.Recording) (replay.Clip, error) {
	clip := replay.Clip{Source: r.Golden(), First: c.from, Last: c.to}
	if c.frame != lastFrame {
		clip.First, clip.Last = c.frame, c.frame
	} else if c.to == lastFrame {
		clip.Last = r.Frames() - 1
	}
	if clip.First < 0 || clip.First > clip.Last || clip.Last >= r.Frames() {
		return clip, fmt.Errorf("%s has the frames 0 to %d; choose frames among those, in order", r.Name(), r.Frames()-1)
	}
	if c.Target == "" && clip.Last < r.Golden().Frames() {
		return clip, nil
	}
	m, err := c.project.Opener(c.Choice)(r.Setup)
	if err != nil {
		return clip, fmt.Errorf("%s: %w", r.Name(), err)
	}
	clip.Source = replay.NewPlayer(r, m)
	return clip, nil
}

func (c *exportCommand) writeClip(file *os.File, clip replay.Clip, format string) error {
	switch {
	case format == ".gif":
		return clip.WriteGIF(file, c.scale)
	case format == ".wav":
		return clip.WriteWAV(file)
	case c.sheet > 0:
		sheet, err := clip.Sheet(c.sheet, c.scale)
		if err != nil {
			return err
		}
		return png.Encode(file, sheet)
	}
	picture, err := lastPicture(clip)
	if err != nil {
		return err
	}
	if format == ".pbm" {
		return replay.WritePBM(file, picture)
	}
	return png.Encode(file, render.Enlarge(picture, image.Rect(0, 0, picture.Width, picture.Height), c.scale))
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

// saveCopy writes an open recording to another file.
func saveCopy(r *replay.Recording, path string) error {
	if err := refuseToOverwrite(path, r.Name()); err != nil {
		return err
	}
	return atomicfile.Write(path, func(file *os.File) error {
		_, err := r.WriteTo(file)
		return err
	})
}
