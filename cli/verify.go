package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/golden"
)

type verifyCommand struct {
	*app
	checkFlags
	summaryFlags
	shard   shardFlag
	workers int
}

func newVerifyCommand(a *app) *cobra.Command {
	c := &verifyCommand{app: a}
	cmd := &cobra.Command{
		Use:   "verify DIR...",
		Short: "Replay every recording of a corpus, in parallel",
		Long: `Replay every recording of a corpus, in parallel.

A failure names the first frame that differs, writes a picture of it, and prints
the command that reproduces it. A known failure passes until it stops failing.
A file that cannot be read stops no other, and makes the exit code 2.`,
		Example:           "  vblank verify corpus\n  vblank verify corpus --target build/game.elf --junit verify.xml\n  vblank verify corpus --shard 1/4 --json > shard-1.json",
		ValidArgsFunction: completeRecordings,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := c.run(args)
			if err != nil {
				return err
			}
			title := c.CommandLine(append([]string{"verify"}, args...)...)
			if err := c.writeReport(c.report, report.Of(title, s, c.project.Opener(c.Choice))); err != nil {
				return err
			}
			return c.conclude(c.Console, s)
		},
	}
	c.PreferProject = true
	c.addCheckFlags(cmd, &c.checkFlags)
	addSummaryFlags(cmd, &c.summaryFlags)
	cmd.Flags().Var(&c.shard, "shard", "verify only this part of the corpus")
	cmd.Flags().IntVar(&c.workers, "workers", 0, "replay `N` recordings at once (default one a core)")
	return cmd
}

func (c *verifyCommand) run(roots []string) (*summary.Summary, error) {
	paths, err := c.recordingsIn(roots)
	if err != nil {
		return nil, err
	}
	// In "--report c.vbr b.vbr" the name of the report has been forgotten.
	for _, out := range []string{string(c.report), c.junit, c.markdown} {
		if hasExtension(out, ".vbr") {
			return nil, fmt.Errorf("%s is the name of a recording; write the report to another file", out)
		}
	}
	s := &summary.Summary{Command: "verify", Cases: []summary.Case{}}
	if c.shard.given() {
		if s.Shards, err = c.shardsOf(c.shard, c.Target, describeVerifyJob(paths, c.maxCycles)); err != nil {
			return nil, err
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return !c.shard.Holds(path) })
	}

	bar := c.StartProgress("verifying", int64(len(paths)))
	defer bar.Clear()
	for result := range golden.Verify(paths, c.project.Opener(c.Choice), c.workers) {
		bar.Clear()
		verdict := c.caseOf(result, c.checkFlags)
		if missing := result.Frames - result.ComparedFrames; missing > 0 && verdict.Status == summary.Passed {
			verdict.Caveat = fmt.Sprintf("only invariants were checked in %s without a golden one", console.Count(missing, "frame"))
		}
		s.Add(verdict)
		verdict.Say(c.Console)
		bar.Set(int64(len(s.Cases)))
	}
	return s, nil
}

func describeVerifyJob(paths []string, maxCycles int) string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	slices.Sort(names)
	return fmt.Sprintf("%s (%016x) with --max-cycles %d", console.Count(len(paths), "recording"), xxh3.HashString(strings.Join(names, "/")), maxCycles)
}
