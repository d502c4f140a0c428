package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/export"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/replay"
)

type exportCommand struct {
	*app
	targetFlags
	request export.Request
}

func newExportCommand(a *app) *cobra.Command {
	c := &exportCommand{app: a}
	cmd := &cobra.Command{
		Use:   "export FILE -o OUT",
		Short: "Export a recording as a picture, an animation, sound or text",
		Long: `Export a recording as a picture, an animation, sound or text.

The extension of OUT chooses the format:
  .png, .pbm  one frame, 1:1 with a lit pixel white; or a .png contact sheet
  .gif        an animation in real time, with grey blended
  .wav        the sound
  .txt, .csv  the input, which "record --script" reads back

Pictures and sound are the recorded ones. With --target, or if the file holds
none, they come from a replay. So does the sound of firmware, which is what its
speaker would give.`,
		Example: `  vblank export bug.vbr -o frame.png --frame 812
  vblank export bug.vbr -o sheet.png --sheet 16
  vblank export bug.vbr -o bug.gif --from 600 --to 900 --scale 3
  vblank export bug.vbr -o bug.txt`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	cmd.Flags().StringVarP(&c.request.Out, "out", "o", "", "write to `FILE`")
	cmd.Flags().IntVar(&c.request.Frame, "frame", export.LastFrame, "export frame `N`, counted from 0; -1 is the last")
	cmd.Flags().IntVar(&c.request.From, "from", 0, "start an animation, sound or sheet at frame `N`")
	cmd.Flags().IntVar(&c.request.To, "to", export.LastFrame, "end it with frame `N`; -1 is the last")
	cmd.Flags().IntVar(&c.request.Sheet, "sheet", 0, "make a contact sheet of `N` evenly spread frames")
	cmd.Flags().IntVar(&c.request.Scale, "scale", 1, "draw each pixel of a PNG or GIF `N` wide")
	for _, other := range []string{"from", "to", "sheet"} {
		cmd.MarkFlagsMutuallyExclusive("frame", other)
	}
	_ = cmd.MarkFlagRequired("out") // fails only on an unknown flag
	return cmd
}

func (c *exportCommand) run(ctx context.Context, path string) error {
	if err := refuseToOverwrite(c.request.Out, path); err != nil {
		return err
	}
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	ctx, stop := console.UntilInterrupted(ctx)
	defer stop()
	c.request.Replay = c.Target != ""
	c.request.Open = c.project.Opener(c.Choice)
	c.request.Warn = c.Warn
	if err := errors.Join(c.request.Write(ctx, r), r.Close()); err != nil {
		return err
	}
	c.Say("wrote %s", c.request.Out)
	return c.Finish(map[string]string{"file": c.request.Out}, console.OK)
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
