package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/coverage"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/internal/smallfile"
)

// maxSummaryBytes holds the cases of some hundred thousand recordings.
const maxSummaryBytes = 256 << 20

type mergeCommand struct {
	*app
	summaryFlags
}

func newMergeCommand(a *app) *cobra.Command {
	c := &mergeCommand{app: a}
	cmd := &cobra.Command{
		Use:   "merge SHARD.json...",
		Short: "Join the results of verify or fuzz shards",
		Long: `Join the results of verify or fuzz shards.

Each file is what one shard printed with --json. The output and the exit code are
those of the whole job. A shard given twice counts once. A missing shard, or one
from another build or job, is an error.`,
		Example: "  vblank merge shard-*.json --junit verify.xml --markdown summary.md",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	addSummaryFlags(cmd, &c.summaryFlags)
	return cmd
}

func (c *mergeCommand) run(paths []string) error {
	parts := map[string]*summary.Summary{}
	for _, path := range paths {
		part, err := readSummary(path)
		if err != nil {
			return err
		}
		if part.Command == coverage.Command {
			return c.mergeCoverage(paths)
		}
		parts[path] = part
	}
	merged, err := summary.Merge(parts)
	if err != nil {
		return err
	}
	for _, each := range merged.Cases {
		each.Say(c.Console)
	}
	return c.conclude(c.Console, merged)
}

func readSummary(path string) (*summary.Summary, error) {
	text, err := smallfile.ReadText(path, maxSummaryBytes)
	if err != nil {
		return nil, err
	}
	var s struct {
		summary.Summary
		Error string `json:"error"`
	}
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fmt.Errorf("%s is not the JSON of a shard: %w", path, err)
	}
	if s.Error != "" {
		return nil, fmt.Errorf("%s: that shard did not run: %s", path, s.Error)
	}
	return &s.Summary, nil
}
