package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/parallel"
	"github.com/vblank/vblank/replay"
)

type compareFlags struct {
	targetFlags
	againstFlags
	summaryFlags
	outDir string
}

func (a *app) compareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare DIR... --against TARGET",
		Short: "Play recordings on two targets in lockstep",
		Long: `Play recordings on two targets in lockstep.

A recording fails at the first frame where the targets differ, of which a picture
is written, or where either breaks an invariant. Its golden frames are not used.`,
		Example:           "  vblank compare corpus --against breakout.elf --latency 1\n  vblank compare bug.vbr --target old.elf --against new.elf",
		ValidArgsFunction: completeRecordings,
		RunE:              func(_ *cobra.Command, args []string) error { return a.compare(args, flags) },
	}
	a.addTargetFlags(cmd, &flags.targetFlags)
	a.addAgainstFlags(cmd, &flags.againstFlags)
	addSummaryFlags(cmd, &flags.summaryFlags)
	cmd.Flags().StringVar(&flags.outDir, "out", defaultOutDir, "write pictures of differences to `DIR`")
	_ = cmd.MarkFlagRequired("against") // fails only on an unknown flag
	return cmd
}

func (a *app) compare(roots []string, flags compareFlags) error {
	if flags.against == "" {
		return errors.New("--against must name a target")
	}
	paths, err := a.recordingsIn(roots)
	if err != nil {
		return err
	}
	open, err := a.pairing(a.opener(flags.targetFlags), a.open, flags.againstFlags, flags.firmwareFlags)
	if err != nil {
		return err
	}
	s, bar := &summary.Summary{Command: "compare"}, a.startProgress("comparing", int64(len(paths)))
	for c := range parallel.Map(paths, 0, func(path string) summary.Case { return a.compareFile(path, open, flags) }) {
		s.Add(c)
		bar.clear()
		a.sayCase(c)
		bar.set(int64(len(s.Cases)))
	}
	bar.clear()
	return a.conclude(s, flags.summaryFlags)
}

func (a *app) compareFile(path string, open core.Opener, flags compareFlags) summary.Case {
	c := summary.Case{Name: filepath.ToSlash(path), Status: summary.Passed, Violations: []core.Violation{}}
	m, runs, err := load(path, open)
	for in := range runs.Inputs() {
		c.Frames, c.Violations = c.Frames+1, replay.AppendNew(c.Violations, m.Step(in).Violations)
		if d := m.(*fuzz.Lockstep).Difference(); d != nil {
			c.FirstDifference, c.Picture = new(d.Frame), picturePath(flags.outDir, path, d.Frame)
			err = d.SavePNG(c.Picture)
			break
		}
	}
	for _, v := range c.Violations {
		c.Status, c.Failures = summary.Failed, append(c.Failures, v.String())
		c.Reproduce = a.commandLine(slices.Concat([]string{"compare", asOperand(path)}, flags.args(), flags.againstArgs())...)
	}
	if err != nil {
		c.Status, c.Failures = summary.Error, append(c.Failures, err.Error())
	}
	return c
}
