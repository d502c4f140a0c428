package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
)

const defaultOutDir = "vblank-out"

// checkFlags are what replay and verify share, so that one can reproduce the other.
type checkFlags struct {
	targetFlags
	maxCycles int
	outDir    string
	report    reportFlag
}

func (a *app) addCheckFlags(cmd *cobra.Command, flags *checkFlags) {
	a.addTargetFlags(cmd, &flags.targetFlags)
	cmd.Flags().Var((*cycleLimit)(&flags.maxCycles), "max-cycles", "fail if a frame's work is over `N` cycles")
	cmd.Flags().StringVar(&flags.outDir, "out", defaultOutDir, "write pictures of differences to `DIR`")
	addReportFlag(cmd, &flags.report)
}

func (f checkFlags) args() []string {
	if f.maxCycles == 0 {
		return f.targetFlags.args()
	}
	return append(f.targetFlags.args(), "--max-cycles", strconv.Itoa(f.maxCycles))
}

// caseOf judges a result, and saves the picture of its difference.
func (a *app) caseOf(result *golden.Result, flags checkFlags) summary.Case {
	c := summary.Case{
		Name: filepath.ToSlash(result.Path), Status: summary.Passed, Frames: result.Frames,
		Violations: console.OrEmpty(result.Violations), Remarks: result.Remarks, Failures: result.Failures(),
	}
	if result.Err != nil {
		c.Status = summary.Error
		return c
	}
	if c.Failures = append(c.Failures, overLimit(result, flags.maxCycles)...); len(c.Failures) > 0 {
		c.Status, c.Reproduce = summary.Failed, a.reproduction(result, flags)
	}
	if result.Difference == nil {
		return c
	}
	c.FirstDifference, c.Picture = new(result.Difference.Frame), picturePath(flags.outDir, result.Path, result.Difference.Frame)
	if err := result.Difference.SavePNG(c.Picture); err != nil {
		a.Warn("warning: %v", err) // the verdict stands without its picture
		c.Picture = ""
	}
	return c
}

// reproduction returns the replay command that gives a result again.
func (a *app) reproduction(result *golden.Result, flags checkFlags) string {
	// Left to itself, replay would choose the recording's own image.
	if flags.PreferProject && result.CarriesImage {
		flags.Target = cmp.Or(flags.Target, a.project.TargetPath())
	}
	return a.CommandLine(append([]string{"replay", console.Operand(result.Path)}, flags.args()...)...)
}

func overLimit(result *golden.Result, maxCycles int) []string {
	switch work := result.WorstWork; {
	case maxCycles == 0:
		return nil
	case work.Basis != core.Counted && work.Basis != core.Estimated:
		return []string{"--max-cycles cannot be checked: the work is unknown; name the wait function in vblank.toml"}
	case work.Cycles > maxCycles:
		return []string{fmt.Sprintf("frame %d takes %d cycles (%s), over the limit of %d", result.WorstFrame, work.Cycles, work.Basis, maxCycles)}
	}
	return nil
}

// picturePath adds a hash of the recording's folder, since two folders may hold the same name.
func picturePath(outDir, recording string, frame int) string {
	stem := strings.TrimSuffix(filepath.Base(recording), filepath.Ext(recording))
	if dir := filepath.Dir(recording); dir != "." {
		stem += fmt.Sprintf("-%06x", xxh3.HashString(filepath.ToSlash(dir))&0xFFFFFF)
	}
	return filepath.Join(outDir, fmt.Sprintf("%s-frame-%d.png", stem, frame))
}
