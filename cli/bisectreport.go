package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank/vblank/cli/internal/bisect"
	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/plaintext"
)

type bisectJSON struct {
	FirstBad          *string          `json:"first_bad"`
	FirstFixed        *string          `json:"first_fixed"`
	Candidates        []string         `json:"candidates"`
	Criterion         string           `json:"criterion"`
	FirstDifference   *int             `json:"first_difference"`
	Violations        []core.Violation `json:"violations"`
	Picture           string           `json:"picture,omitempty"`
	Reference         string           `json:"reference"`
	EveryBuildDiffers bool             `json:"every_build_differs"`
	Tried             []trialJSON      `json:"tried"`
}

type trialJSON struct {
	ID      string         `json:"id"`
	Verdict bisect.Verdict `json:"verdict"`
	Reason  string         `json:"reason,omitempty"`
	SameAs  string         `json:"same_as,omitempty"`
}

func trialJSONOf(t *bisect.Trial) trialJSON { return trialJSON{t.ID, t.Verdict, t.Reason, t.SameAs} }

// search runs a bisection among so many suspects, which noun names, and reports it.
func (c *bisectCommand) search(ctx context.Context, job bisect.Job, history bisect.History, suspects int, noun string) error {
	c.Say("searching %s; bad means that %s", console.Count(suspects, noun), job.Criterion)
	finding, err := bisect.Search(ctx, job, history)
	if err != nil {
		return err
	}
	answer, failures := describeCandidates(finding.Candidates, noun, c.fixed), describeFailure(finding)
	c.Say("")
	for _, line := range slices.Concat(answer, failures, caveats(finding)) {
		c.Say("%s", line)
	}
	result := bisectJSONOf(finding, job.Criterion, c.fixed)
	if err := c.saveEvidence(finding, job.Recording.Name(), c.outDir, &result); err != nil {
		return err
	}
	failed := summary.Case{
		Name: filepath.ToSlash(result.Reference), Status: summary.Failed, Frames: finding.Reference.Frames(),
		Failures: failures, FirstDifference: result.FirstDifference, Violations: result.Violations,
	}
	page := report.Report{
		Title: c.CommandLine("bisect", job.Recording.Name()), Totals: answer[0],
		Remarks: slices.Concat(answer[1:], caveats(finding)), Cases: []report.Case{{Case: failed, Open: finding.Failure.Open}},
	}
	for _, trial := range finding.Trials {
		page.Remarks = append(page.Remarks, describeTrial(trial))
	}
	if err := c.writeReport(c.report, page); err != nil {
		return err
	}
	return c.Finish(result, console.FoundIf(len(finding.Candidates) > 1))
}

func bisectJSONOf(f *bisect.Finding, criterion bisect.Criterion, fixed bool) bisectJSON {
	result := bisectJSON{Criterion: criterion.String(), Violations: console.OrEmpty(f.Failure.Result.Violations), EveryBuildDiffers: f.EveryBuildDiffers}
	for _, v := range f.Candidates {
		result.Candidates = append(result.Candidates, v.ID)
	}
	for _, trial := range f.Trials {
		result.Tried = append(result.Tried, trialJSONOf(trial))
	}
	switch {
	case len(f.Candidates) > 1:
	case fixed:
		result.FirstFixed = &f.Candidates[0].ID
	default:
		result.FirstBad = &f.Candidates[0].ID
	}
	return result
}

func (c *bisectCommand) sayTrial(t *bisect.Trial) { c.Say("%s", describeTrial(t)) }

func describeTrial(t *bisect.Trial) string {
	line := fmt.Sprintf("%-7s %s", t.Verdict, titled(t.Name, t.Subject))
	switch {
	case t.SameAs != "":
		return fmt.Sprintf("%s (the same file as %s)", line, t.SameAs)
	case t.Verdict == bisect.Skipped:
		return fmt.Sprintf("%s (%s)", line, t.Reason)
	}
	return line
}

func titled(name, subject string) string { return strings.TrimSpace(name + " " + subject) }

func describeCandidates(candidates []bisect.Version, noun string, fixed bool) []string {
	sought := "the first bad " + noun
	if fixed {
		sought = "the first fixed " + noun
	}
	if len(candidates) == 1 {
		return []string{sought + " is " + titled(candidates[0].ID, candidates[0].Subject)}
	}
	lines := []string{fmt.Sprintf("skips hide %s; it is one of these %d:", sought, len(candidates))}
	for _, v := range candidates {
		lines = append(lines, "  "+titled(v.ID, v.Subject))
	}
	return lines
}

func describeFailure(f *bisect.Finding) []string {
	lines := []string{fmt.Sprintf("at %s, %s", f.Failure.Name, f.Failure.Reason)}
	switch difference := f.Failure.Result.Difference; {
	case difference == nil:
		return append(lines, "every frame looks and sounds as on the good end")
	case difference.String() != f.Failure.Reason:
		return append(lines, difference.String())
	}
	return lines
}

// caveats are reasons why a difference may be no regression.
func caveats(f *bisect.Finding) []string {
	switch {
	case f.EveryBuildDiffers:
		return []string{
			"but every build differs from the good end, and not in the same way, so this may be no regression",
			"the frames seem to depend on the game's timing, as when it seeds from a timer or paces itself by delays",
			"bisect on an invariant with --invariant NAME, or pin the seed with seed_variable in vblank.toml",
		}
	case f.Reference.Setup.IsFirmware():
		return nil // that it is another image goes without saying
	}
	return f.Failure.Result.Remarks
}

// saveEvidence writes the picture of the first difference, and the reference,
// with which replay shows the same failure.
func (c *bisectCommand) saveEvidence(f *bisect.Finding, recording, outDir string, result *bisectJSON) error {
	if difference := f.Failure.Result.Difference; difference != nil {
		result.FirstDifference, result.Picture = &difference.Frame, picturePath(outDir, recording, difference.Frame)
		if err := difference.SavePNG(result.Picture); err != nil {
			return err
		}
		c.Say("picture: %s", result.Picture)
	}
	result.Reference = outPath(outDir, recording, "-reference.vbr")
	err := atomicfile.Write(result.Reference, func(file *os.File) error {
		_, err := f.Reference.WriteTo(file)
		return err
	})
	if err == nil {
		c.Say("the good end's frames: %s", result.Reference)
	}
	return err
}

// outPath names a file that is made from a recording.
func outPath(outDir, recording, suffix string) string {
	return filepath.Join(outDir, strings.TrimSuffix(filepath.Base(recording), filepath.Ext(recording))+suffix)
}

// sayLog shows the end of a failed command's output.
func (c *bisectCommand) sayLog(log string) {
	for line := range strings.Lines(log) {
		fmt.Fprintln(c.Stderr, "  |", plaintext.Line(strings.TrimSuffix(line, "\n")))
	}
}

func withEndHint(end *bisect.EndError) error {
	switch {
	case end.Trial.Verdict == bisect.Bad:
		return fmt.Errorf("%w\nTry another good end, or choose what is bad with --difference, --invariant or --max-cycles", end)
	case end.Trial.Verdict == bisect.Good && end.Trial.SameAs != "":
		return fmt.Errorf("%w\nBoth ends give the very same file; does the build make it afresh?", end)
	case end.Trial.Verdict == bisect.Good && end.Trial.Result.Difference != nil:
		return fmt.Errorf("%w\nBut %s; --difference finds where that began", end, end.Trial.Result.Difference)
	case end.Trial.Verdict == bisect.Good && len(end.Trial.Result.Violations) > 0:
		v := end.Trial.Result.Violations[0]
		return fmt.Errorf("%w\nBut %s; --invariant %s finds where that began", end, v, v.Name)
	}
	return end
}
