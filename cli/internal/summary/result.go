package summary

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
)

// Judge makes cases of the results of replays.
type Judge struct {
	Out *console.Console
	// Open opens the machine again, for the call stacks of violations.
	Open core.Opener
	// MaxCycles, unless it is 0, limits the work of a frame.
	MaxCycles int
	// OutDir is where pictures of differences go.
	OutDir string
}

// CaseOf judges a result, and saves the picture of its difference.
func (j Judge) CaseOf(result *golden.Result) Case {
	c := Case{
		Name: filepath.ToSlash(result.Path), Status: Error, Frames: result.Frames,
		Violations: []Violation{}, Remarks: result.Remarks, Failures: result.Failures(),
	}
	if result.Err != nil {
		return c
	}
	c.Violations = append(Explain(j.Out, result.Path, j.Open, result.Violations), Unexplained(result.Unchecked)...)
	c.Comparison = ComparisonOf(result)
	c.TakeDifference(j.Out, result.Difference, j.OutDir, result.Path)
	j.checkWork(&c, result)
	c.Status = Failed
	if len(c.Failures) == 0 {
		c.Status = Passed
		c.Caveat = caveatOf(result)
	}
	return c
}

func (j Judge) checkWork(c *Case, result *golden.Result) {
	switch work := result.WorstWork; {
	case j.MaxCycles == 0:
	case work.Basis != core.Counted && work.Basis != core.Estimated:
		c.Failures = append(c.Failures, "--max-cycles cannot be checked: the work is unknown; name the wait function in vblank.toml")
	case work.Cycles > j.MaxCycles:
		c.OverLimitFrame = &result.WorstFrame
		c.Failures = append(c.Failures, fmt.Sprintf("frame %d takes %d cycles (%s), over the limit of %d", result.WorstFrame, work.Cycles, work.Basis, j.MaxCycles))
	}
}

func caveatOf(result *golden.Result) string {
	if missing := result.Frames - result.ComparedFrames; missing > 0 {
		return fmt.Sprintf("only invariants were checked in %s without a golden one", console.Count(missing, "frame"))
	}
	if result.State != nil && len(result.State.First) > 0 {
		return "the frames match, but the state does not; " + result.State.First[0].String()
	}
	return ""
}

// TakeDifference notes the first difference of a recording, if there is one, and saves its picture.
func (c *Case) TakeDifference(out *console.Console, d *golden.Difference, outDir, recording string) {
	if d == nil {
		return
	}
	c.FirstDifference = new(d.Frame)
	path := picturePath(outDir, recording, d.Frame)
	if err := d.SavePNG(path); err != nil {
		out.Warn("warning: %v", err) // the verdict stands without its picture
		return
	}
	c.Picture = path
}

// picturePath adds a hash of the recording's folder, since two folders may hold the same name.
func picturePath(outDir, recording string, frame int) string {
	stem := strings.TrimSuffix(filepath.Base(recording), filepath.Ext(recording))
	if dir := filepath.Dir(recording); dir != "." {
		stem += fmt.Sprintf("-%06x", xxh3.HashString(filepath.ToSlash(dir))&0xFFFFFF)
	}
	return filepath.Join(outDir, fmt.Sprintf("%s-frame-%d.png", stem, frame))
}
