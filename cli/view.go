package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/viewer"
)

type viewCommand struct {
	*app
	targetFlags
	browserFlags
	frame int
}

func newViewCommand(a *app) *cobra.Command {
	c := &viewCommand{app: a}
	cmd := &cobra.Command{
		Use:   "view FILE | DIR...",
		Short: "Inspect a recording, or review a corpus, in the browser",
		Long: `Inspect a recording, or review a corpus, in the browser.

A recording opens at its first difference or violation. Taking over at a frame
records to a new file. Given a folder, it replays every recording, and each that
changed can be accepted or rejected. The exit code is 1 if any was rejected.`,
		Example:           "  vblank view bug.vbr\n  vblank view bug.vbr --target build/game.elf --frame 1200\n  vblank view corpus",
		ValidArgsFunction: completeRecordings,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("frame") && c.frame < 0 {
				return fmt.Errorf("--frame is %d, but frames count from 0", c.frame)
			}
			if !cmd.Flags().Changed("frame") {
				c.frame = -1
			}
			return c.run(cmd.Context(), args)
		},
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	addBrowserFlags(cmd, &c.browserFlags)
	cmd.Flags().IntVar(&c.frame, "frame", 0, "open a single recording at frame `N`")
	return cmd
}

func (c *viewCommand) run(ctx context.Context, roots []string) error {
	paths, err := c.recordingsIn(roots)
	if err != nil {
		return err
	}
	// A folder is played as verify plays it, and a file as replay does.
	info, err := os.Stat(optionalArg(roots))
	c.PreferProject = len(paths) > 1 || err != nil || info.IsDir()

	ctx, stop := console.UntilInterrupted(ctx)
	defer stop()
	outcome, err := viewer.View(ctx, c.viewerConfig(c.browserFlags, c.project.Opener(c.Choice)), paths, c.frame)
	saved := []string{}
	for _, take := range outcome.Saved {
		c.saySaved(take)
		saved = append(saved, take.Path)
	}
	for _, path := range outcome.Accepted {
		c.Say("accepted %s", path)
	}
	for _, path := range outcome.Rejected {
		c.Say("rejected %s", path)
	}
	if err != nil {
		return err
	}
	result := map[string][]string{"accepted": console.OrEmpty(outcome.Accepted), "rejected": console.OrEmpty(outcome.Rejected), "recordings": saved}
	return c.Finish(result, console.FoundIf(len(outcome.Rejected) > 0))
}
