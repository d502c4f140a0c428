// Package golden replays recordings and compares the frames with the ones they hold.
package golden

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
)

// Result is what replaying one recording showed.
type Result struct {
	Path string
	// Err says why the recording could not be replayed. The fields below then mean nothing.
	Err error

	// Rules are those under which it was compared.
	Rules  Rules
	Target string
	// CarriesImage says that the recording holds its firmware.
	CarriesImage bool
	Frames       int
	// ComparedFrames is how many of the frames had a golden one.
	ComparedFrames int
	// Remarks say how the machine differs from the recorded one: another game,
	// image, board or revision. Read them before a difference.
	Remarks []string
	// Difference is the first frame that departs from the golden track, or nil.
	Difference *Difference
	// Differences holds all such frames, and Region covers the pixels that differ in any.
	Differences []Run
	Region      image.Rectangle
	// State is nil if the recording and the machine have no variable in common.
	State *StateComparison
	// Lost names goals, and values such as a level, that only the recorded play reached.
	Lost []string
	// Unchecked holds the checks that no frame reached, each of which is a failure.
	Unchecked []core.Violation
	// Refusal says why these frames cannot be accepted, or is nil.
	Refusal error
	// Violations holds the first violation of each invariant.
	Violations []core.Violation
	// Recorded says what became of each violation that the recording holds.
	Recorded      []Outcome
	KnownFailures []string
	// Goals holds the goals reached, sorted.
	Goals []string
	// WorstWork is the work of WorstFrame, the costliest frame with a picture.
	WorstWork  core.Work
	WorstFrame int

	soundDiffers bool
	layout       *core.StateLayout // of the machine's state
}

// Outcome is a recorded violation and what a replay made of it.
type Outcome struct {
	core.Violation
	Fate Fate `json:"fate"`
}

// Fate is what became of a recorded violation.
type Fate string

// The fates.
const (
	Reproduced Fate = "reproduced" // the invariant fails again
	Gone       Fate = "gone"       // the replay got there alike, and the invariant holds
	Diverged   Fate = "diverged"   // the replay departed before it, so proves nothing
	Unchecked  Fate = "unchecked"  // this machine has no such invariant
)

func (o Outcome) String() string {
	story := map[Fate]string{
		Reproduced: "is reproduced",
		Gone:       "is gone",
		Diverged:   "was not reached: the replay diverged before it",
		Unchecked:  "was not checked: this target has no such invariant",
	}
	return fmt.Sprintf("the recorded violation of %s at frame %d %s", o.Name, o.Frame, story[o.Fate])
}

// Violated reports whether the replay broke the named invariant.
func (r *Result) Violated(invariant string) bool {
	return slices.ContainsFunc(r.Violations, func(v core.Violation) bool { return v.Name == invariant })
}

// MatchesAgain returns the frame from which all match, if some before it do not.
func (r *Result) MatchesAgain() (frame int, found bool) {
	if len(r.Differences) == 0 {
		return 0, false
	}
	frame = r.Differences[len(r.Differences)-1].To + 1
	return frame, frame < r.ComparedFrames
}

// SamePlay reports whether the frames, or else the state, show that the whole replay went as recorded.
func (r *Result) SamePlay() bool { return r.SamePlayBefore(r.ComparedFrames) }

// SamePlayBefore is like [Result.SamePlay] for the frames before a given one.
func (r *Result) SamePlayBefore(frame int) bool {
	return r.Difference == nil || r.Difference.Frame >= frame || r.State != nil && r.State.sameFrames >= frame
}

// Failures lists why the recording does not pass, a sentence each. A known
// failure passes, until it stops failing.
func (r *Result) Failures() []string {
	if r.Err != nil {
		return []string{strings.TrimPrefix(r.Err.Error(), r.Path+": ")}
	}
	var failures []string
	if r.Difference != nil {
		failures = append(failures, r.Difference.String())
	}
	if failure := r.strictStateFailure(); failure != "" {
		failures = append(failures, failure)
	}
	for _, v := range r.Unchecked {
		failures = append(failures, v.String())
	}
	for _, v := range r.Violations {
		if !slices.Contains(r.KnownFailures, v.Name) {
			failures = append(failures, v.String())
		}
	}
	for _, name := range r.KnownFailures {
		switch {
		case r.Violated(name):
		case slices.ContainsFunc(r.Recorded, func(o Outcome) bool { return o.Name == name && o.Fate == Diverged }):
			failures = append(failures, fmt.Sprintf("the known failure %s was not reached: the replay diverged before it", name))
		default:
			failures = append(failures, fmt.Sprintf("the known failure %s no longer happens; \"accept\" takes the mark off", name))
		}
	}
	return failures
}

func (r *Result) strictStateFailure() string {
	switch {
	case !r.Rules.StrictState || r.ComparedFrames == 0:
	case r.State == nil:
		return `the state must match, but the recording and the target share no variable; use an ELF file, and "accept" to add the state`
	case len(r.State.First) > 0:
		return r.State.describeFirst()
	}
	return ""
}
