package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

type recordCommand struct {
	*app
	startFlags
	script, bot, out  string
	frames            int
	noGolden, noImage bool
}

func newRecordCommand(a *app) *cobra.Command {
	c := &recordCommand{app: a}
	cmd := &cobra.Command{
		Use:   "record TARGET (--script FILE | --bot NAME --frames N) -o FILE",
		Short: "Record a script's or a bot's play, without a screen",
		Long: `Record a script's or a bot's play, without a screen.

A line of a script is a number of frames and what is held during them, such as
"140 left adc0=512". CSV with a frame column is read too. The recording is
written even when an invariant fails.`,
		Example:           "  vblank record breakout --script bug.txt -o bug.vbr\n  vblank record game.elf --board hackvision --bot random --frames 3600 -o minute.vbr",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completeTargets,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.run(cmd.Context())
		},
	}
	addStartFlags(cmd, &c.startFlags)
	cmd.Flags().StringVar(&c.script, "script", "", "take input from this script or CSV `FILE`")
	cmd.Flags().StringVar(&c.bot, "bot", "", "let the bot `NAME` play; every target has random")
	cmd.Flags().IntVar(&c.frames, "frames", 0, "let the bot play `N` frames")
	cmd.Flags().StringVarP(&c.out, "out", "o", "", "write the recording to `FILE`")
	cmd.Flags().BoolVar(&c.noGolden, "no-golden", false, "leave out the pictures, sound and state")
	cmd.Flags().BoolVar(&c.noImage, "no-image", false, "leave out the firmware image and its flash data")
	cmd.MarkFlagsOneRequired("script", "bot")
	cmd.MarkFlagsMutuallyExclusive("script", "bot")
	cmd.MarkFlagsRequiredTogether("bot", "frames")
	_ = cmd.MarkFlagRequired("out") // fails only on an unknown flag
	return cmd
}

// take is a machine and the play to record on it.
type take struct {
	machine core.Machine
	inputs  iter.Seq[core.Input]
	frames  int
	notes   []replay.Note
}

func (c *recordCommand) run(ctx context.Context) error {
	t, err := c.prepareTake()
	if err != nil {
		return err
	}
	header := replay.HeaderOf(t.machine)
	if c.noImage {
		header.Setup.Image = nil
	}
	w, err := replay.Create(c.out, header)
	if err != nil {
		return err
	}
	w.OmitGolden = c.noGolden
	if err := c.roll(ctx, t, w); err != nil {
		return errors.Join(err, w.Discard())
	}
	if err := w.Close(); err != nil {
		return err
	}

	c.Say("recorded %s of %s to %s", console.Count(w.Frames(), "frame"), header.Setup, c.out)
	return c.judge(t.machine, w)
}

// judge fails a recording in which a check failed, or was never reached.
func (c *recordCommand) judge(m core.Machine, w *replay.Writer) error {
	reopen := func(core.Setup) (core.Machine, error) { return c.project.Open(m.Setup()) }
	verdict := summary.Case{
		Violations: append(summary.Explain(c.Console, c.out, reopen, w.Violations()), summary.Unexplained(core.Unchecked(m))...),
	}
	for _, v := range verdict.Violations {
		verdict.Failures = append(verdict.Failures, v.String())
	}
	for _, line := range verdict.Findings() {
		c.Say("%s", line)
	}
	return c.Finish(playJSON{Frames: w.Frames(), Violations: verdict.Violations}, console.FoundIf(len(verdict.Failures) > 0))
}

func (c *recordCommand) prepareTake() (t take, err error) {
	setup, err := c.setupOf(c.Choice)
	if err != nil {
		return t, err
	}
	c.warnOfIdleFlags(setup, c.Choice)
	if c.script != "" {
		script, err := c.readScript(c.script, setup)
		if err != nil {
			return t, err
		}
		for _, warning := range script.Warnings {
			c.Warn("warning: %s", warning)
		}
		setup = script.Apply(setup)
		t = take{inputs: script.Runs.Inputs(), frames: script.Runs.Frames(), notes: script.Notes}
	}
	if setup, err = c.withStart(setup); err != nil {
		return t, err
	}
	t.machine, err = c.project.Open(setup)
	if err == nil && c.script == "" {
		t.frames = c.frames
		t.inputs, err = botInputs(t.machine, c.bot, c.frames)
	}
	return t, err
}

func (c *recordCommand) readScript(path string, setup core.Setup) (*replay.Script, error) {
	m, err := c.project.Open(setup)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	script, err := replay.ReadScript(path, file, m.Spec())
	return script, errors.Join(err, file.Close())
}

func botInputs(m core.Machine, name string, frames int) (iter.Seq[core.Input], error) {
	if frames < 1 || frames > replay.MaxFrames {
		return nil, fmt.Errorf("--frames is %d, but a recording holds from 1 to %d frames", frames, replay.MaxFrames)
	}
	bot, err := core.NewBot(m, name)
	return func(yield func(core.Input) bool) {
		for n := 0; n < frames && yield(bot()); {
			n++
		}
	}, err
}

func (c *recordCommand) roll(ctx context.Context, t take, w *replay.Writer) error {
	ctx, stop := console.UntilInterrupted(ctx)
	defer stop()
	bar := c.StartProgress("recording", int64(t.frames))
	defer bar.Clear()
	for in := range t.inputs {
		if err := w.Write(in, t.machine.Step(in)); err != nil {
			return err
		}
		if w.Frames()%256 == 0 {
			bar.Set(int64(w.Frames()))
			if ctx.Err() != nil {
				return errors.New("interrupted; nothing was written")
			}
		}
	}
	return w.Note(t.notes...)
}
