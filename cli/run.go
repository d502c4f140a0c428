package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
)

// maxRunSeconds is a day.
const maxRunSeconds = 24 * 60 * 60

type runCommand struct {
	*app
	startFlags
	seconds float64
}

type runJSON struct {
	Cycles     uint64           `json:"cycles"`
	Halted     bool             `json:"halted"`
	Serial     string           `json:"serial"`
	Violations []core.Violation `json:"violations"`
}

func newRunCommand(a *app) *cobra.Command {
	c := &runCommand{app: a}
	cmd := &cobra.Command{
		Use:   "run FIRMWARE --board BOARD --seconds S",
		Short: "Run firmware bare, and print its serial output",
		Long: `Run firmware bare, and print its serial output.

There is no input and no check of video, so it suits unit tests built for the
chip. The run ends early if the firmware sleeps with interrupts off, or returns
from main. A fault of the chip goes to stderr and makes the exit code 1.`,
		Example: "  vblank run tests.elf --board hackvision --seconds 5",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.run(cmd.Context())
		},
	}
	addStartFlags(cmd, &c.startFlags)
	cmd.Flags().Float64Var(&c.seconds, "seconds", 10, "stop after `S` seconds of the chip's time")
	return cmd
}

func (c *runCommand) run(ctx context.Context) error {
	if inRange := c.seconds > 0 && c.seconds <= maxRunSeconds; !inRange {
		return fmt.Errorf("--seconds is %v, but must be above 0 and at most %d", c.seconds, maxRunSeconds)
	}
	setup, err := c.setupOf(c.Choice)
	if err != nil {
		return err
	}
	if !setup.IsFirmware() {
		return fmt.Errorf("run takes a firmware file, and %s is not one", setup.Target)
	}
	if setup, err = c.withStart(setup); err != nil {
		return err
	}
	m, err := c.project.OpenFirmware(setup)
	if err != nil {
		return err
	}
	var kept strings.Builder
	serial, flush := c.Passthrough()
	if c.JSON {
		serial = &kept
	}
	result, err := m.Run(ctx, uint64(c.seconds*core.ClockHz), serial)
	if err := cmp.Or(err, flush()); err != nil {
		return err
	}
	for _, v := range result.Violations {
		c.Warn("%s: %s", v.Name, v.Message)
	}
	return c.Finish(runJSON{result.Cycles, result.Halted, kept.String(), console.OrEmpty(result.Violations)}, console.FoundIf(len(result.Violations) > 0))
}
