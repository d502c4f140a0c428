package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/parallel"
	"github.com/vblank/vblank/replay"
)

type compareCommand struct {
	*app
	targetFlags
	againstFlags
	summaryFlags
	outDir string
}

func newCompareCommand(a *app) *cobra.Command {
	c := &compareCommand{app: a}
	cmd := &cobra.Command{
		Use:   "compare DIR... --against TARGET",
		Short: "Play recordings on two targets in lockstep",
		Long: `Play recordings on two targets in lockstep.

A recording fails at the first frame where the targets differ, of which a picture
is written, or where either breaks an invariant. Its golden frames are not used.`,
		Example:           "  vblank compare corpus --against breakout.elf --latency 1\n  vblank compare bug.vbr --target old.elf --against new.elf",
		ValidArgsFunction: completeRecordings,
		RunE:              func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.addTargetFlags(cmd, &c.targetFlags)
	c.addAgainstFlags(cmd, &c.againstFlags)
	addSummaryFlags(cmd, &c.summaryFlags)
	cmd.Flags().StringVar(&c.outDir, "out", defaultOutDir, "write pictures of differences to `DIR`")
	_ = cmd.MarkFlagRequired("against") // fails only on an unknown flag
	return cmd
}

func (c *compareCommand) run(roots []string) error {
	if c.against == "" {
		return errors.New("--against must name a target")
	}
	paths, err := c.recordingsIn(roots)
	if err != nil {
		return err
	}
	open, err := c.pair(c.project, c.project.Opener(c.Choice), c.Choice)
	if err != nil {
		return err
	}
	s := &summary.Summary{Command: "compare"}
	bar := c.StartProgress("comparing", int64(len(paths)))
	for verdict := range parallel.Map(paths, 0, func(path string) summary.Case { return c.compareFile(path, open) }) {
		s.Add(verdict)
		bar.Clear()
		verdict.Say(c.Console)
		bar.Set(int64(len(s.Cases)))
	}
	bar.Clear()
	return c.conclude(c.Console, s)
}

func (c *compareCommand) compareFile(path string, open core.Opener) summary.Case {
	verdict := summary.Case{Name: filepath.ToSlash(path), Status: summary.Passed, Violations: []summary.Violation{}}
	m, runs, err := load(path, open)
	if err != nil {
		verdict.Status = summary.Error
		verdict.Failures = []string{err.Error()}
		return verdict
	}
	var violations []core.Violation
	for in := range runs.Inputs() {
		verdict.Frames++
		violations = replay.AppendNew(violations, m.Step(in).Violations)
		verdict.TakeDifference(c.Console, m.(*fuzz.Lockstep).Difference(), c.outDir, path)
		if verdict.FirstDifference != nil {
			break
		}
	}
	if verdict.FirstDifference == nil {
		violations = append(violations, core.Unchecked(m)...)
	}
	verdict.Violations = summary.Unexplained(violations)
	for _, v := range violations {
		verdict.Failures = append(verdict.Failures, v.String())
	}
	if len(violations) > 0 {
		verdict.Status = summary.Failed
		verdict.Reproduce = c.commandFor("compare", []string{path}, append(c.args(), c.againstArgs()...))
	}
	return verdict
}
