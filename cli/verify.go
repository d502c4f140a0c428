package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/golden"
)

type verifyFlags struct {
	checkFlags
	summaryFlags
	shard   shardFlag
	workers int
}

func (a *app) verifyCommand() *cobra.Command {
	var flags verifyFlags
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
			s, err := a.verify(args, flags)
			if err != nil {
				return err
			}
			title := a.commandLine(append([]string{"verify"}, args...)...)
			if err := a.writeReport(flags.report, report.Of(title, s, a.opener(flags.targetFlags))); err != nil {
				return err
			}
			return a.conclude(s, flags.summaryFlags)
		},
	}
	flags.preferProject = true
	a.addCheckFlags(cmd, &flags.checkFlags)
	addSummaryFlags(cmd, &flags.summaryFlags)
	cmd.Flags().Var(&flags.shard, "shard", "verify only this part of the corpus")
	cmd.Flags().IntVar(&flags.workers, "workers", 0, "replay `N` recordings at once (default one a core)")
	return cmd
}

func (a *app) verify(roots []string, flags verifyFlags) (*summary.Summary, error) {
	paths, err := a.recordingsIn(roots)
	if err != nil {
		return nil, err
	}
	// In "--report a.vbr b.vbr" the name of the report has been forgotten.
	for _, out := range []string{string(flags.report), flags.junit, flags.markdown} {
		if hasExtension(out, ".vbr") {
			return nil, fmt.Errorf("%s is the name of a recording; write the report to another file", out)
		}
	}
	s := &summary.Summary{Command: "verify", Cases: []summary.Case{}}
	if flags.shard.given() {
		if s.Shards, err = a.shardsOf(flags.shard, flags.targetFlags, describeVerifyJob(paths, flags.maxCycles)); err != nil {
			return nil, err
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return !flags.shard.Holds(path) })
	}

	bar := a.startProgress("verifying", int64(len(paths)))
	defer bar.clear()
	for result := range golden.Verify(paths, a.opener(flags.targetFlags), flags.workers) {
		bar.clear()
		c := a.caseOf(result, flags.checkFlags)
		if missing := result.Frames - result.ComparedFrames; missing > 0 && c.Status == summary.Passed {
			c.Caveat = fmt.Sprintf("only invariants were checked in %s without a golden one", count(missing, "frame"))
		}
		s.Add(c)
		a.sayCase(c)
		bar.set(int64(len(s.Cases)))
	}
	return s, nil
}

func describeVerifyJob(paths []string, maxCycles int) string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	slices.Sort(names)
	return fmt.Sprintf("%s (%016x) with --max-cycles %d", count(len(paths), "recording"), xxh3.HashString(strings.Join(names, "/")), maxCycles)
}
