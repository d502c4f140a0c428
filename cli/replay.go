package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

// playJSON is the result of record and of replay.
type playJSON struct {
	Frames          int              `json:"frames"`
	FirstDifference *int             `json:"first_difference"`
	Violations      []core.Violation `json:"violations"`
	Recorded        []golden.Outcome `json:"recorded_violations,omitempty"`
	Remarks         []string         `json:"remarks,omitempty"`
	Notes           []replay.Note    `json:"notes,omitempty"`
	Goals           []string         `json:"goals_reached,omitempty"`
	Picture         string           `json:"picture,omitempty"`
}

type replayFlags struct {
	checkFlags
	recover bool
	save    string
}

func (a *app) replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Replay a recording, compare its frames and check the invariants",
		Long: `Replay a recording, compare its frames and check the invariants.

Of each violation that the recording holds, it says whether that is reproduced,
is gone, or lies beyond where the replay diverged.`,
		Example:           "  vblank replay bug.vbr\n  vblank replay bug.vbr --target build/game.elf\n  vblank replay --recover cut.vbr --save whole.vbr",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE:              func(_ *cobra.Command, args []string) error { return a.replay(args[0], flags) },
	}
	a.addCheckFlags(cmd, &flags.checkFlags)
	cmd.Flags().BoolVar(&flags.recover, "recover", false, "play the whole chunks of a cut or damaged file")
	cmd.Flags().StringVar(&flags.save, "save", "", "also save what was read as a finished recording in `FILE`")
	return cmd
}

func (a *app) replay(path string, flags replayFlags) error {
	open := replay.Open
	if flags.recover {
		open = replay.Recover
	}
	r, err := open(path)
	if err != nil {
		return err
	}
	err = a.replayOpened(r, flags)
	return errors.Join(err, r.Close())
}

func (a *app) replayOpened(r *replay.Recording, flags replayFlags) error {
	if err := refuseToOverwrite(string(flags.report), r.Name()); err != nil {
		return err
	}
	if flags.save != "" {
		if err := saveCopy(r, flags.save); err != nil {
			return err
		}
	}
	result := golden.Compare(r, a.opener(flags.targetFlags))
	if result.Err != nil {
		return result.Err
	}
	if r.Loss != nil {
		result.Remarks = slices.Insert(result.Remarks, 0, "recovered "+count(r.Frames(), "frame")+"; "+r.Loss.Error())
	}
	// A replay shows what happens, so here a known failure is a failure too.
	result.KnownFailures = nil
	c := a.caseOf(result, flags.checkFlags)
	a.sayReplay(result, r.Notes, c.Failures)
	if c.Picture != "" {
		a.say("picture: %s", c.Picture)
	}
	if err := a.writeReport(flags.report, a.replayReport(result, c, flags.targetFlags)); err != nil {
		return err
	}
	return a.finish(playJSON{
		Frames: c.Frames, FirstDifference: c.FirstDifference, Violations: c.Violations, Recorded: result.Recorded,
		Remarks: result.Remarks, Notes: r.Notes, Goals: result.Goals, Picture: c.Picture,
	}, foundIf(len(c.Failures) > 0))
}

func (a *app) sayReplay(result *golden.Result, notes []replay.Note, failures []string) {
	for _, remark := range result.Remarks {
		a.say("%s", remark)
	}
	a.say("replayed %s of %s", count(result.Frames, "frame"), result.Target)
	for _, note := range notes {
		a.say("note at frame %d: %s", note.Frame, note.Text)
	}
	switch {
	case result.ComparedFrames == 0:
		a.say("there are no golden frames to compare with")
	case result.Difference == nil && result.ComparedFrames < result.Frames:
		a.say("the first %s match; the rest have no golden frame", count(result.ComparedFrames, "frame"))
	case result.Difference == nil:
		a.say("every frame matches")
	}
	if len(result.Violations) == 0 {
		a.say("every invariant holds")
	}
	for _, failure := range failures {
		a.say("%s", failure)
	}
	for _, outcome := range result.Recorded {
		a.say("%s", outcome)
	}
}

func (a *app) replayReport(result *golden.Result, c summary.Case, flags targetFlags) report.Report {
	page := report.Report{
		Title:  a.commandLine("replay", result.Path),
		Totals: count(result.Frames, "frame") + " of " + result.Target + ": " + string(c.Status),
		Cases: []report.Case{{
			Case: c, Open: a.opener(flags),
			Recording: func() (*replay.Recording, error) { return replay.Recover(result.Path) },
		}},
	}
	for _, outcome := range result.Recorded {
		page.Remarks = append(page.Remarks, outcome.String())
	}
	return page
}
