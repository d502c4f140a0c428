package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/scaffold"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/project"
)

type initCommand struct{ *app }

func newInitCommand(a *app) *cobra.Command {
	c := &initCommand{a}
	plan := scaffold.Project{Version: installableVersion()}
	cmd := &cobra.Command{
		Use:   "init [FIRMWARE]",
		Short: "Write a vblank.toml and a GitHub Actions workflow for a firmware project",
		Long: `Write a vblank.toml and a GitHub Actions workflow for a firmware project.

Run it at the root of the repository. FIRMWARE is the image that the build makes,
and need not exist yet. A file that is already there is kept.`,
		Example: "  vblank init build/game.elf --board hackvision --build 'make game'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			plan.Target = filepath.ToSlash(cmp.Or(optionalArg(args), "game.elf"))
			plan.Board = cmp.Or(plan.Board, project.ImpliedBoard(plan.Target), "hackvision")
			return c.run(plan)
		},
	}
	cmd.Flags().StringVar(&plan.Board, "board", "", "the `BOARD` that the firmware runs on (default hackvision, or arduboy for an .arduboy file)")
	cmd.Flags().StringVar(&plan.Build, "build", "make", "the shell `COMMAND` that builds the firmware")
	_ = cmd.RegisterFlagCompletionFunc("board", completeBoards) // fails only on an unknown flag
	return cmd
}

func (c *initCommand) run(plan scaffold.Project) error {
	var boards []string
	for _, board := range firmware.Boards() {
		boards = append(boards, board.Name)
	}
	if !slices.Contains(boards, plan.Board) {
		return fmt.Errorf("there is no board %q; choose from %s", plan.Board, strings.Join(boards, ", "))
	}
	files, err := scaffold.Files(plan)
	if err != nil {
		return err
	}
	written, kept := []string{}, []string{}
	for _, file := range files {
		if _, err := os.Lstat(file.Path); !errors.Is(err, fs.ErrNotExist) {
			c.Say("kept %s, which is already there", file.Path)
			kept = append(kept, file.Path)
			continue
		}
		if err := atomicfile.WriteBytes(file.Path, file.Content); err != nil {
			return err
		}
		c.Say("wrote %s", file.Path)
		written = append(written, file.Path)
	}
	c.Say("Next, build %s for %s and record some play: %s", plan.Target, plan.Board, c.CommandLine("play", "-o", "first.vbr"))
	c.Say("Then start the corpus, which the workflow needs: %s", c.CommandLine("corpus", "add", "first.vbr"))
	return c.Finish(map[string]any{"written": written, "kept": kept}, console.OK)
}
