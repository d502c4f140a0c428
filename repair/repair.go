// Package repair finds input with which a derailed recording does again, on a new build, what it did.
//
// A recording's purpose is its recorded violations, and its expectations or else its
// milestones. Repair re-times the old input first. Where that is not enough, it searches
// from the last point that agrees for a way back onto the route, or on to the next waypoint.
//
// Repair accepts nothing. The new input is saved beside the old golden frames, so the
// recording fails until somebody has looked at it and accepted it.
package repair

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/route"
	"github.com/vblank/vblank/replay"
)

// DefaultTime leaves a repair ten seconds of two minutes for judging and saving.
const DefaultTime = 110 * time.Second

// Options bound a repair. The zero value gives the defaults.
type Options struct {
	// Time bounds the search, and Workers is how many machines it runs at once.
	Time    time.Duration
	Workers int
	// Consent may let it pass over milestones on the way to the last.
	golden.Consent
	// Out is where to save the repaired recording, if not in its own place.
	Out string
}

// ErrNotRegained is the failure of a search. The file is then as it was.
var ErrNotRegained = errors.New("found no input that reaches")

// Recording repairs the recording that a verdict is about, on the build that was judged.
// It returns what it changed, a phrase each, which is nothing if the recording needs no repair.
func Recording(ctx context.Context, verdict *golden.Verdict, options Options) (changes []string, err error) {
	if verdict.Err != nil || !verdict.IsDerailed() {
		return nil, verdict.Err
	}
	if refusal := verdict.Refusal(golden.Consent{DropUnreached: true}); refusal != nil {
		return nil, fmt.Errorf("%s: %w", verdict.Path, refusal)
	}
	err = verdict.Rewrite(options.Out, func(r *replay.Recording, path string) (*replay.Writer, error) {
		m, err := verdict.Open(r.Setup)
		if err != nil {
			return nil, err
		}
		j, err := newJob(r, m, verdict, options)
		if err == nil {
			err = j.run(ctx)
		}
		if err != nil {
			return nil, err
		}
		if changes = j.changes(); len(changes) == 0 {
			return nil, nil
		}
		return r.Splice(ctx, path, headerFor(r, m, changes), j.splices())
	})
	if err != nil {
		return nil, err
	}
	return changes, nil
}

// headerFor gives a recording that carries firmware the build on which its new input plays.
func headerFor(r *replay.Recording, m core.Machine, changes []string) replay.Header {
	header := r.Header
	header.Buttons = m.Spec().Buttons
	header.Repairs = append(header.Repairs, changes...)
	if len(r.Setup.Image) > 0 {
		header.Setup = m.Setup()
	}
	return header
}

// A job is the repair of one recording.
type job struct {
	Options
	*route.Take
	recording *replay.Recording
	open      core.Opener
	// hasLost says that the old input misses a waypoint, and violated names the invariants that it breaks.
	hasLost  bool
	violated []string

	waypoints  []*waypoint
	chart      *route.Map
	restrict   func(core.Buttons) core.Buttons
	spots      []route.Spot // of the take's steps
	relapsedAt int          // counts those up to a relapse, or is 0
	searches   uint64
}

func newJob(r *replay.Recording, m core.Machine, verdict *golden.Verdict, options Options) (j *job, err error) {
	j = &job{Options: options, recording: r, open: verdict.Open, hasLost: verdict.Refusal(golden.Consent{}) != nil}
	for _, v := range verdict.Violations {
		j.violated = append(j.violated, v.Name)
	}
	violations := violationsAtStake(verdict)
	if setup := m.Setup(); setup.IsFirmware() && len(violations) == 0 {
		// The sanitizer changes no frame, and costs speed.
		j.open = func(core.Setup) (core.Machine, error) { return firmware.OpenUnchecked(setup) }
	}
	if j.Take, err = route.Start(r, j.open); err != nil {
		return nil, err
	}
	j.chart, j.restrict = j.Map(), chordsOf(j.Inputs)
	return j, j.listWaypoints(violations)
}
