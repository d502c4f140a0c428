package summary

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/golden"
)

// Acceptances is the outcome of accept.
type Acceptances struct {
	Changed    int          `json:"changed"`
	Recordings []Acceptance `json:"recordings"`
	// Interruption is set if the job was stopped, and so has only some of its recordings.
	Interruption string `json:"error,omitempty"`

	code console.ExitCode
}

// Acceptance is what became of one recording.
type Acceptance struct {
	Path     string   `json:"path"`
	Changes  []string `json:"changes"`
	Failures []string `json:"failures"`
	Comparison
}

// Add counts a recording in, and prints what there is to say of it.
func (s *Acceptances) Add(out *console.Console, accepted golden.Acceptance) {
	if errors.Is(accepted.Err, context.Canceled) {
		s.Interruption = "interrupted; the other recordings are as they were"
		s.code = console.BadInput
		return
	}
	a := Acceptance{Path: accepted.Path, Changes: console.OrEmpty(accepted.Changes), Failures: stillFailing(accepted)}
	s.code = max(s.code, console.FoundIf(len(a.Failures) > 0))
	if accepted.Err == nil || errors.Is(accepted.Err, golden.ErrUnreached) {
		a.Comparison = ComparisonOf(accepted.Result)
	} else {
		s.code = console.BadInput
	}
	if len(a.Changes) > 0 {
		s.Changed++
	}
	s.Recordings = append(s.Recordings, a)
	for _, line := range slices.Concat(a.Changes, a.Explanation, a.Failures) {
		out.Say("%s: %s", a.Path, line)
	}
}

// stillFailing returns what verify will say of a recording after it was accepted.
func stillFailing(accepted golden.Acceptance) []string {
	switch {
	case errors.Is(accepted.Err, golden.ErrUnreached):
		return append(accepted.Failures(), "left as it was; record the bug again on this build, or give --drop-unreached")
	case accepted.Err != nil:
		return accepted.Failures()
	}
	failures := []string{}
	for _, v := range accepted.Violations {
		if !slices.Contains(accepted.KnownFailures, v.Name) {
			failures = append(failures, "still fails verify: "+v.String())
		}
	}
	return failures
}

// Conclude names the recordings that may no longer test what they did, out of so many, and gives the exit code.
func (s *Acceptances) Conclude(out *console.Console, total int) error {
	for _, a := range s.Recordings {
		switch {
		case len(a.Changes) == 0 || len(a.Differences) == 0:
		case a.SamePlay == nil:
			out.Say("%s may now play differently; there is no state to tell by", a.Path)
		case !*a.SamePlay:
			out.Say("%s now plays differently; see that it still tests what it was made for", a.Path)
		}
	}
	out.Say("changed %d of %s", s.Changed, console.Count(total, "recording"))
	if s.Interruption != "" {
		out.Warn("%s", s.Interruption)
	}
	return out.Finish(s, s.code)
}
