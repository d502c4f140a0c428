// Package convert moves recordings of firmware from one clock to the other, and
// says whether their play survived.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

// A Job says how recordings are converted.
type Job struct {
	// Clock is the one on which Open runs firmware.
	Clock string
	Open  core.Opener
	Rules golden.Rules
	// Force converts a recording even if its play did not survive.
	Force bool
}

// An Outcome is what became of one recording.
type Outcome struct {
	Path      string `json:"path"`
	Converted bool   `json:"converted"`
	// PlaySurvived is nil if the recording was not replayed.
	PlaySurvived *bool `json:"play_survived"`
	// Explanation has the verdict first, and then the differences.
	Explanation []string `json:"explanation"`
	Error       string   `json:"error,omitempty"`
}

// Convert replays a recording on the job's clock. It writes the new frames to
// out, which may be the recording's own path, if the play survived.
func (j Job) Convert(ctx context.Context, path, out string) Outcome {
	outcome := Outcome{Path: path, Explanation: []string{}}
	if err := j.convert(ctx, &outcome, out); err != nil {
		outcome.Converted = false
		outcome.Error = err.Error()
	}
	return outcome
}

func (j Job) convert(ctx context.Context, outcome *Outcome, out string) error {
	r, err := replay.Open(outcome.Path)
	if err != nil {
		return err
	}
	var w *replay.Writer
	if err = j.judge(ctx, r, outcome); err == nil && outcome.Converted {
		w, err = j.rerecord(r, out)
	}
	// Windows cannot replace a file that is open.
	err = errors.Join(err, r.Close())
	if w != nil {
		err = errors.Join(err, w.Close())
	}
	return err
}

// judge decides whether the recording is to be converted.
func (j Job) judge(ctx context.Context, r *replay.Recording, outcome *Outcome) error {
	switch {
	case !r.Setup.IsFirmware():
		outcome.Explanation = []string{"a Go game has no clock to choose"}
		return nil
	case cmp.Or(r.Setup.Options["clock"], "exact") == j.Clock:
		outcome.Explanation = []string{"it is on the " + j.Clock + " clock already"}
		return nil
	}
	result := j.Rules.Compare(ctx, r, j.Open)
	if result.Err != nil {
		return result.Err
	}
	if result.Refusal != nil && !errors.Is(result.Refusal, golden.ErrUnreached) {
		return fmt.Errorf("%s: %w", outcome.Path, result.Refusal)
	}
	survived, verdict := verdictOn(result)
	outcome.PlaySurvived = &survived
	outcome.Converted = survived || j.Force
	outcome.Explanation = append([]string{verdict}, result.Explanation()...)
	for _, v := range result.Violations {
		if !slices.ContainsFunc(r.Violations, func(old core.Violation) bool { return old.Name == v.Name }) {
			outcome.Explanation = append(outcome.Explanation, "it will fail verify: "+v.String())
		}
	}
	return nil
}

func verdictOn(result *golden.Result) (survived bool, verdict string) {
	lost := slices.IndexFunc(result.Recorded, func(o golden.Outcome) bool { return o.Fate != golden.Reproduced })
	switch {
	case result.ComparedFrames < result.Frames:
		return false, `nothing shows that its play survived, since it lacks golden frames; "accept" adds them`
	case lost >= 0:
		return false, "its play did not survive: " + result.Recorded[lost].String()
	case result.Difference == nil:
		return true, "its play survived: every frame is the same"
	case result.Region.Empty():
		return true, "its play survived: every picture is the same"
	case result.SamePlay():
		return true, "its play survived: every variable is the same"
	case result.State == nil:
		return false, "its play may not have survived: pictures differ, and it has no variables to tell by"
	}
	return false, "its play did not survive"
}

func (j Job) rerecord(r *replay.Recording, out string) (*replay.Writer, error) {
	m, err := j.Open(r.Setup)
	if err != nil {
		return nil, err
	}
	header := replay.HeaderOf(m)
	header.KnownFailures = r.KnownFailures
	if len(r.Setup.Image) == 0 {
		header.Setup.Image = nil
	}
	return r.Rerecord(out, header, m)
}
