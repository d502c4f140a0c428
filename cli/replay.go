package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

// playJSON is the result of record and of replay.
type playJSON struct {
	Frames          int  `json:"frames"`
	FirstDifference *int `json:"first_difference"`
	summary.Comparison
	Violations []summary.Violation `json:"violations"`
	Failures   []string            `json:"failures,omitempty"`
	Recorded   []golden.Outcome    `json:"recorded_violations,omitempty"`
	Remarks    []string            `json:"remarks,omitempty"`
	Notes      []replay.Note       `json:"notes,omitempty"`
	Goals      []string            `json:"goals_reached,omitempty"`
	Picture    string              `json:"picture,omitempty"`
}

type replayCommand struct {
	*app
	checkFlags
	recover bool
	save    string
}

func newReplayCommand(a *app) *cobra.Command {
	c := &replayCommand{app: a}
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Replay a recording, compare its frames and check the invariants",
		Long: `Replay a recording, compare its frames and check the invariants.

Of each violation that the recording holds, it says whether that is reproduced,
is gone, or lies beyond where the replay diverged.`,
		Example:           "  vblank replay bug.vbr\n  vblank replay bug.vbr --target build/game.elf\n  vblank replay --recover cut.vbr --save whole.vbr",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.addCheckFlags(cmd, &c.checkFlags)
	cmd.Flags().BoolVar(&c.recover, "recover", false, "play the whole chunks of a cut or damaged file")
	cmd.Flags().StringVar(&c.save, "save", "", "also save what was read as a finished recording in `FILE`")
	return cmd
}

func (c *replayCommand) run(ctx context.Context, path string) error {
	open := replay.Open
	if c.recover {
		open = replay.Recover
	}
	r, err := open(path)
	if err != nil {
		return err
	}
	err = c.replayOpened(ctx, r)
	return errors.Join(err, r.Close())
}

func (c *replayCommand) replayOpened(ctx context.Context, r *replay.Recording) error {
	if c.save != "" {
		if err := saveCopy(r, c.save); err != nil {
			return err
		}
	}
	result := c.rules(c.checkFlags).Compare(ctx, r, c.project.Opener(c.Choice))
	if result.Err != nil {
		return result.Err
	}
	if r.Loss != nil {
		result.Remarks = slices.Insert(result.Remarks, 0, "recovered "+console.Count(r.Frames(), "frame")+"; "+r.Loss.Error())
	}
	// A replay shows what happens, so here a known failure is a failure too.
	result.KnownFailures = nil
	verdict := c.caseOf(result, c.checkFlags)
	c.sayReplay(result, r.Notes, verdict)
	if err := c.writeReport(c.report, c.replayReport(result, verdict)); err != nil {
		return err
	}
	return c.Finish(playJSON{
		Frames: verdict.Frames, FirstDifference: verdict.FirstDifference, Comparison: verdict.Comparison,
		Violations: verdict.Violations, Failures: verdict.Failures, Recorded: result.Recorded,
		Remarks: result.Remarks, Notes: r.Notes, Goals: result.Goals, Picture: verdict.Picture,
	}, console.FoundIf(len(verdict.Failures) > 0))
}

func (c *replayCommand) sayReplay(result *golden.Result, notes []replay.Note, verdict summary.Case) {
	for _, remark := range result.Remarks {
		c.Say("%s", remark)
	}
	c.Say("replayed %s of %s", console.Count(result.Frames, "frame"), result.Target)
	for _, note := range notes {
		c.Say("note at frame %d: %s", note.Frame, note.Text)
	}
	switch {
	case result.ComparedFrames == 0:
		c.Say("there are no golden frames to compare with")
	case result.Difference == nil && result.ComparedFrames < result.Frames:
		c.Say("the first %s match; the rest have no golden frame", console.Count(result.ComparedFrames, "frame"))
	case result.Difference == nil:
		c.Say("every frame matches")
	}
	if verdict.Caveat != "" && result.ComparedFrames == result.Frames {
		c.Say("%s", verdict.Caveat)
	}
	if len(verdict.Violations) == 0 {
		c.Say("every invariant holds")
	}
	for _, line := range verdict.Findings() {
		c.Say("%s", line)
	}
	for _, outcome := range result.Recorded {
		c.Say("%s", outcome)
	}
	if verdict.Picture != "" {
		c.Say("picture: %s", verdict.Picture)
	}
}

func (c *replayCommand) replayReport(result *golden.Result, verdict summary.Case) report.Report {
	page := report.Report{
		Title:  c.commandFor("replay", []string{result.Path}, c.args()),
		Totals: console.Count(result.Frames, "frame") + " of " + result.Target + ": " + string(verdict.Status),
		Cases: []report.Case{{
			Case: verdict, Open: c.project.Opener(c.Choice), Rules: result.Rules,
			Recording: func() (*replay.Recording, error) { return replay.Recover(result.Path) },
		}},
	}
	for _, outcome := range result.Recorded {
		page.Remarks = append(page.Remarks, outcome.String())
	}
	return page
}
