// Package bisect finds the version of a game at which a recording starts, or
// stops, failing.
//
// A [History] makes each version's file: [Commits] builds it in a temporary git
// worktree, and [Files] has it ready. The file is firmware, which is replayed
// here, or a Go program with the vblank command line, which replays itself.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

// Job is a question to put to a history.
type Job struct {
	Recording *replay.Recording
	Criterion Criterion
	// Game is what a Go program is told to play.
	Game string
	// LoadImage reads a firmware file. Its opener must work after the file is gone.
	LoadImage func(path string) (core.Opener, error)
	// Timeout limits each build, and each replay.
	Timeout time.Duration
	// Progress is told of each version as soon as it is judged.
	Progress func(*Trial)
}

// Version is a commit or a file.
type Version struct {
	// ID is a commit's full hash, or a file's path.
	ID string
	// Name is the ID as people read it, and Subject a commit's first line.
	Name, Subject string
}

// History is the versions between a good one and a bad one.
type History interface {
	// Ends returns the version that is said to pass, and the one said to fail.
	Ends() (good, bad Version)
	// Make returns the path of a version's image or program, which lasts until
	// the next call. Its error is a [Broken] if only this version is at fault.
	Make(ctx context.Context, v Version) (path string, err error)
	// Narrow judges versions until those at which the verdict may have turned
	// are fewest, and returns them, oldest first.
	Narrow(ctx context.Context, judge func(Version) (Verdict, error)) ([]Version, error)
}

// Verdict is what a version is found to be.
type Verdict string

// The verdicts.
const (
	Good    Verdict = "good"
	Bad     Verdict = "bad"
	Skipped Verdict = "skipped"
)

// Broken is the error of a version that cannot be judged.
type Broken struct {
	Reason string
	// Log is the end of what the failing command printed.
	Log string
}

func (b Broken) Error() string { return b.Reason }

// Trial is a version and its verdict.
type Trial struct {
	Version
	Verdict Verdict
	// Reason says why it is bad or was skipped, and Log is as in [Broken].
	Reason, Log string
	// SameAs names an earlier trial of the same file, which this one repeats.
	SameAs string
	// Result is the replay against the reference, and Open gives its machine
	// again. A skipped version has neither.
	Result *golden.Result
	Open   core.Opener

	code digest // of firmware, without its debugging information
	play uint64 // a hash of every frame
}

// Finding is the answer to a job.
type Finding struct {
	// Candidates holds the version at which the verdict turns, or several, oldest
	// first, if skipped ones hide which.
	Candidates []Version
	// Failure is the bad version that is nearest to the turn.
	Failure *Trial
	// Reference is the recording's input, with the frames of the good end.
	Reference *replay.Recording
	Trials    []*Trial
	// EveryBuildDiffers is set if the firmware's frames seem to depend on its
	// timing, so that a difference says little.
	EveryBuildDiffers bool
}

// Search checks that a history's ends are good and bad, then finds the turn between them.
func Search(ctx context.Context, job Job, history History) (*Finding, error) {
	j := newJudge(job, history)
	good, bad := history.Ends()
	if err := j.checkEnd(ctx, good, Good); err != nil {
		return nil, err
	}
	if err := j.checkEnd(ctx, bad, Bad); err != nil {
		return nil, err
	}
	candidates, err := history.Narrow(ctx, func(v Version) (Verdict, error) {
		trial, err := j.try(ctx, v)
		return trial.Verdict, err
	})
	if err != nil {
		return nil, err
	}
	f := &Finding{Candidates: candidates, Reference: j.reference, Trials: j.trials}
	for _, trial := range j.trials {
		if trial.Verdict == Bad {
			f.Failure = trial // each is nearer than the last
		}
	}
	f.EveryBuildDiffers = job.Criterion.NeedsReference() && everyBuildDiffers(j.trials)
	return f, nil
}

// Step judges only the history's bad end, which may turn out either way. It
// makes the good end only if the criterion needs a reference.
func Step(ctx context.Context, job Job, history History) (*Trial, error) {
	j := newJudge(job, history)
	good, tested := history.Ends()
	if !job.Criterion.NeedsReference() {
		j.reference = job.Recording
	} else if err := j.checkEnd(ctx, good, Good); err != nil {
		return nil, err
	}
	return j.try(ctx, tested)
}

// EndError says that an end of the history is not what it was said to be.
type EndError struct {
	Want      Verdict
	Trial     *Trial
	Criterion Criterion
}

func (e *EndError) Error() string {
	switch t := e.Trial; t.Verdict {
	case Skipped:
		return fmt.Sprintf("the %s end, %s, cannot be judged: %s", e.Want, t.Name, t.Reason)
	case Bad:
		return fmt.Sprintf("the good end, %s, is not good: %s", t.Name, t.Reason)
	default:
		return fmt.Sprintf("the bad end, %s, is not bad: %s", t.Name, e.Criterion.passing())
	}
}

func (j *judge) checkEnd(ctx context.Context, v Version, want Verdict) error {
	trial, err := j.try(ctx, v)
	if err == nil && trial.Verdict != want {
		return &EndError{want, trial, j.Criterion}
	}
	return err
}

var errTimedOut = errors.New("timed out")

// within runs one stage of a trial, which is broken if it runs out of time.
func within(ctx context.Context, timeout time.Duration, stage string, run func(context.Context) error) error {
	limited, cancel := context.WithTimeoutCause(ctx, timeout, errTimedOut)
	defer cancel()
	err := run(limited)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(context.Cause(limited), errTimedOut):
		broken, _ := errors.AsType[Broken](err)
		return Broken{fmt.Sprintf("the %s timed out after %s", stage, timeout), broken.Log}
	}
	return err
}
