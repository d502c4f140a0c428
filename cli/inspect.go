package cli

import (
	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/inspect"
	"github.com/vblank/vblank/replay"
)

type inspectCommand struct {
	*app
	targetFlags
	frame int
}

func newInspectCommand(a *app) *cobra.Command {
	c := &inspectCommand{app: a}
	cmd := &cobra.Command{
		Use:   "inspect FILE [EXPR...]",
		Short: "Print values after a frame, and what last wrote them",
		Long: `Print values after a frame, and what last wrote them.

Expressions are written as invariants are. For a variable of firmware, or a part
of one, the last write is shown with its frame and call stack. With no
expression, every variable is listed. A Go game's are asked for by those names.`,
		Example:           `  vblank inspect bug.vbr --frame 412 lives 'enemies[2]' 'count(enemies, .hp > 0)'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.run(args[0], args[1:], cmd.Flags().Changed("frame"))
		},
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	cmd.Flags().IntVar(&c.frame, "frame", 0, "look after frame `N` (default the last)")
	return cmd
}

func (c *inspectCommand) run(path string, expressions []string, hasFrame bool) error {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	if !hasFrame {
		c.frame = r.Frames() - 1
	}
	result, err := inspect.Of(r, c.project.Opener(c.Choice), c.frame, expressions)
	if err != nil {
		return err
	}
	result.Say(c.Console)
	return c.Finish(result, console.OK)
}
