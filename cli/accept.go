package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/parallel"
)

type acceptCommand struct {
	*app
	targetFlags
}

func newAcceptCommand(a *app) *cobra.Command {
	c := &acceptCommand{app: a}
	c.PreferProject = true
	cmd := &cobra.Command{
		Use:   "accept PATH...",
		Short: "Take the frames that recordings now give as golden",
		Long: `Take the frames that recordings now give as golden.

It says what it changes, and never changes input, notes or identity. A violation
cannot be accepted away: it is reported, and the exit code is 1.`,
		Example:           "  vblank accept corpus/level-3.vbr\n  vblank accept corpus --target build/game.elf",
		ValidArgsFunction: completeRecordings,
		RunE:              func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	return cmd
}

type acceptedJSON struct {
	Path     string   `json:"path"`
	Changes  []string `json:"changes"`
	Failures []string `json:"failures"`
}

func (c *acceptCommand) run(roots []string) error {
	paths, err := c.recordingsIn(roots)
	if err != nil {
		return err
	}
	open, code, changed := c.project.Opener(c.Choice), console.ExitCode(console.OK), 0
	var entries []acceptedJSON
	for accepted := range parallel.Map(paths, 0, func(path string) golden.Acceptance { return golden.Accept(path, open) }) {
		entry := acceptedJSON{accepted.Path, console.OrEmpty(accepted.Changes), console.OrEmpty(stillFailing(accepted))}
		entries = append(entries, entry)
		for _, line := range slices.Concat(entry.Changes, entry.Failures) {
			c.Say("%s: %s", entry.Path, line)
		}
		if len(entry.Changes) > 0 {
			changed++
		}
		if code = max(code, console.FoundIf(len(entry.Failures) > 0)); accepted.Err != nil {
			code = console.BadInput
		}
	}
	c.Say("changed %d of %s", changed, console.Count(len(paths), "recording"))
	return c.Finish(map[string]any{"changed": changed, "recordings": entries}, code)
}

// stillFailing returns what verify will say of a recording after it was accepted.
func stillFailing(accepted golden.Acceptance) []string {
	if accepted.Err != nil {
		return accepted.Failures()
	}
	var failures []string
	for _, v := range accepted.Violations {
		if !slices.Contains(accepted.KnownFailures, v.Name) {
			failures = append(failures, "still fails verify: "+v.String())
		}
	}
	return failures
}
