package golden

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// ErrUnreached is the refusal to drop a recorded violation from a replay that
// diverged before it. [Rules.DropUnreached] lifts it.
var ErrUnreached = errors.New("accepting would drop a violation that is not shown to be fixed")

// Acceptance is what [Accept] found and did.
type Acceptance struct {
	// Result is the replay against the old frames.
	*Result
	// Changes says what was changed in the file, a sentence each. If it is empty
	// the file was left alone.
	Changes []string
}

// Accept is [Rules.Accept] under the default rules.
func Accept(path string, open core.Opener) Acceptance {
	return Rules{}.Accept(context.Background(), path, open)
}

// Accept replays a recording and makes the frames, state and violations that it
// now gives the golden ones. Input, notes and identity stay as they are. A
// violation goes on failing afterwards: accepting never hides one. If the result
// has a Refusal, that becomes its error and the file is left alone.
func (rules Rules) Accept(ctx context.Context, path string, open core.Opener) Acceptance {
	if err := ctx.Err(); err != nil {
		return Acceptance{Result: &Result{Path: path, Err: err}}
	}
	r, err := replay.Open(path)
	if err != nil {
		return Acceptance{Result: &Result{Path: path, Err: err}}
	}
	a := Acceptance{Result: rules.Compare(ctx, r, open)}
	if a.Refusal != nil {
		a.Err = fmt.Errorf("%s: %w", path, a.Refusal)
	}
	var w *replay.Writer
	if a.Err == nil {
		w, a.Err = a.rerecord(ctx, r, open)
	}
	// Windows cannot replace a file that is open.
	a.Err = errors.Join(a.Err, r.Close())
	if w != nil {
		a.Err = errors.Join(a.Err, w.Close())
	}
	if a.Err != nil {
		a.Changes = nil
	}
	return a
}

func (c *comparison) refusal() error {
	was, is := c.recording.Setup, c.machine.Setup()
	if isOtherTarget(was, is) || was.Board != is.Board {
		return fmt.Errorf("it is a recording of %s, and cannot take the frames of %s; export its script and record that", was, is)
	}
	if len(c.Unchecked) > 0 {
		return fmt.Errorf("its frames cannot be golden, since %s", c.Unchecked[0])
	}
	for _, outcome := range c.Recorded {
		if outcome.Fate == Diverged && !c.Rules.DropUnreached {
			return fmt.Errorf("%w: %s", ErrUnreached, outcome)
		}
	}
	return nil
}

// rerecord returns no writer if there is nothing to change.
func (a *Acceptance) rerecord(ctx context.Context, r *replay.Recording, open core.Opener) (*replay.Writer, error) {
	m, err := open(r.Setup)
	if err != nil {
		return nil, err
	}
	was, is := r.Setup, m.Setup()
	header := r.Header
	header.Revision = m.Spec().Revision
	header.KnownFailures = slices.DeleteFunc(slices.Clone(r.KnownFailures), func(name string) bool { return !a.Violated(name) })
	a.Changes = slices.Concat(a.frameChanges(), a.violationChanges(r, header))
	if len(a.Changes) == 0 {
		a.Changes = a.stateChanges(r, is.State)
	}
	// Neither a new image nor a new emulator is a reason by itself, or each would rewrite the corpus.
	if header.Revision != r.Revision && (len(a.Changes) > 0 || !is.IsFirmware()) {
		a.Changes = append(a.Changes, fmt.Sprintf("the revision goes from %d to %d", r.Revision, header.Revision))
	}
	if len(a.Changes) == 0 {
		return nil, nil
	}
	if was.ImageSHA256 != is.ImageSHA256 {
		a.Changes = append(a.Changes, fmt.Sprintf("the firmware is now %s (SHA-256 %.12s)", is.Target, is.ImageSHA256))
	}
	header.Setup = a.setupToStore(was, is)
	w, err := r.Rerecord(a.Path, header, interruptible{m, ctx})
	if err == nil && ctx.Err() != nil {
		return nil, errors.Join(ctx.Err(), w.Discard())
	}
	return w, err
}

// interruptible hurries a replay to its end with blank frames, once ctx is done.
type interruptible struct {
	core.Machine
	ctx context.Context
}

func (m interruptible) Step(in core.Input) *core.Frame {
	if m.ctx.Err() != nil {
		return new(core.Frame)
	}
	return m.Machine.Step(in)
}

// setupToStore gives the accepted file the new firmware. The recorded settings are
// part of its identity and stay, so it cannot carry a build that runs under others.
func (a *Acceptance) setupToStore(was, is core.Setup) core.Setup {
	stored := was
	stored.Target = is.Target
	stored.ImageSHA256 = is.ImageSHA256
	stored.FlashDataSHA256 = is.FlashDataSHA256
	stored.FlashData = is.FlashData
	switch {
	case len(was.Image) == 0, was.ImageSHA256 == is.ImageSHA256 && a.Difference == nil:
	case maps.Equal(was.Options, is.Options) && was.TimeoutCycles == is.TimeoutCycles:
		stored.Image = is.Image
	default:
		a.Changes = append(a.Changes, "dropped its copy of the firmware, which now runs with other settings than the recorded ones")
		stored.Image = nil
	}
	return stored
}

func (a *Acceptance) frameChanges() (changes []string) {
	if a.Difference != nil {
		changes = append(changes, "took the new frames; "+a.Difference.String())
	}
	if a.ComparedFrames < a.Frames {
		changes = append(changes, fmt.Sprintf("added %d golden frames", a.Frames-a.ComparedFrames))
	}
	return changes
}

// stateChanges names what only the state gains. A variable that the game has
// gained is no reason to rewrite the corpus, unless the project asks for it.
func (a *Acceptance) stateChanges(r *replay.Recording, selection core.StateSelection) []string {
	if len(a.layout.Variables()) == 0 {
		return nil
	}
	if a.State == nil || len(a.State.First) == 0 && a.State.sameFrames < a.Frames {
		return []string{"added the state of each frame"}
	}
	if len(a.State.First) > 0 {
		return []string{"took the new state; " + a.State.First[0].String()}
	}
	recorded := map[string]bool{}
	if frame, err := r.Golden().Frame(0); err == nil { // the comparison has read it
		for _, v := range frame.State.Layout.Variables() {
			recorded[v.Name] = true
		}
	}
	for _, v := range a.layout.Variables() {
		if !recorded[v.Name] && selection.Keeps(v.Name, false) {
			return []string{"added " + v.Name + " to its state"}
		}
	}
	return nil
}

func (a *Acceptance) violationChanges(r *replay.Recording, header replay.Header) (changes []string) {
	for _, v := range a.Violations {
		if !slices.ContainsFunc(r.Violations, func(old core.Violation) bool { return old.Name == v.Name && old.Frame == v.Frame }) {
			changes = append(changes, "recorded that "+v.String())
		}
	}
	for _, outcome := range a.Recorded {
		if outcome.Fate != Reproduced {
			changes = append(changes, "dropped a violation; "+outcome.String())
		}
	}
	if len(header.KnownFailures) < len(r.KnownFailures) {
		changes = append(changes, "took off the mark of a known failure")
	}
	return changes
}
