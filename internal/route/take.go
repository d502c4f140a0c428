package route

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/checkpoint"
	"github.com/vblank/vblank/replay"
)

// A Take is an attempt to play a route on a machine.
type Take struct {
	*binding
	Machine core.Machine
	Steps   []Step
	// Watch, unless nil, is given each frame that is added, and Unwatch the length after each cut.
	Watch   func(Step, *core.Frame)
	Unwatch func(steps int)

	trail        *checkpoint.Trail
	playedFrames int
	// firstSteps counts the steps up to the first on each screen and in each place.
	firstSteps map[event]int
}

// A Step is a frame of a take.
type Step struct {
	Input core.Input
	// Source is the frame of the route that it stands for, and Next the one that follows it.
	Source, Next int
	Kind         StepKind

	score, weight float64 // of its events
}

// StepKind says where the input of a step comes from.
type StepKind int

// The kinds.
const (
	Followed StepKind = iota // the route's own
	Inserted                 // to wait for the build
	Searched
)

var takeSpacing = checkpoint.Spacing{Frames: 32, LimitBytes: 128 << 20}

// Start starts a take of a recording.
func Start(recording *replay.Recording, open core.Opener) (*Take, error) {
	m, err := open(recording.Setup)
	if err != nil {
		return nil, err
	}
	r, err := load(recording, m.Spec())
	if err != nil {
		return nil, err
	}
	t := &Take{Machine: m, trail: checkpoint.NewTrail(m, takeSpacing), firstSteps: map[event]int{}}
	t.binding = r.bind(m.Step(r.Inputs[0]).State.Layout)
	return t, t.Cut(0)
}

// Index returns that of the machine's variables.
func (t *Take) Index() Index { return t.index }

// Next returns the frame of the route that the take has come to.
func (t *Take) Next() int { return t.NextAt(len(t.Steps)) }

// NextAt is like [Take.Next] for the first steps.
func (t *Take) NextAt(steps int) int {
	if steps == 0 {
		return 0
	}
	return t.Steps[steps-1].Next
}

// Add plays one more frame.
func (t *Take) Add(step Step) *core.Frame {
	frame := t.trail.Step(t.Machine, len(t.Steps), step.Input)
	t.playedFrames++
	if step.Kind == Followed {
		step.score, step.weight = t.score(step.Source, frame)
	}
	t.Steps = append(t.Steps, step)
	for e := range t.marksIn(frame) {
		t.firstSteps[e] = cmp.Or(t.firstSteps[e], len(t.Steps))
	}
	if t.Watch != nil {
		t.Watch(step, frame)
	}
	return frame
}

// Follow plays a frame of the route.
func (t *Take) Follow(n int) *core.Frame {
	return t.Add(Step{Input: t.Inputs[n], Source: n, Next: n + 1})
}

// Finish follows the rest of the route.
func (t *Take) Finish() {
	for n := t.Next(); n < len(t.Inputs); n++ {
		t.Follow(n)
	}
}

// Cut keeps the first steps, and takes the machine back to there.
func (t *Take) Cut(steps int) error {
	t.Steps = t.Steps[:steps]
	maps.DeleteFunc(t.firstSteps, func(_ event, at int) bool { return at > steps })
	t.trail = t.trail.Branch(steps)
	if t.Unwatch != nil {
		t.Unwatch(steps)
	}
	return t.seek(steps)
}

func (t *Take) seek(steps int) error {
	next, err := t.trail.Restore(t.Machine, steps)
	for ; next < steps && err == nil; next++ {
		t.play(t.Steps[next].Input)
	}
	return err
}

func (t *Take) play(in core.Input) *core.Frame {
	t.playedFrames++
	return t.Machine.Step(in)
}

// Edits says how the take's input departs from the route's, a phrase each.
func (t *Take) Edits() (edits []string) {
	next := 0
	for at := 0; at < len(t.Steps); {
		first, frames := t.Steps[at], 1
		for first.Kind != Followed && at+frames < len(t.Steps) && t.Steps[at+frames].Kind == first.Kind {
			frames++
		}
		switch {
		case first.Kind == Searched:
			edits = append(edits, fmt.Sprintf("frames %d to %d played anew", at, at+frames-1))
		case first.Kind == Inserted && first.Input.Buttons == 0:
			edits = append(edits, fmt.Sprintf("%s at frame %d", countFrames(frames, "idle "), at))
		case first.Kind == Inserted:
			edits = append(edits, fmt.Sprintf("buttons held for %s at frame %d", countFrames(frames, "more "), at))
		case first.Source > next:
			edits = append(edits, fmt.Sprintf("%s dropped at frame %d", countFrames(first.Source-next, ""), at))
		}
		at += frames
		next = t.Steps[at-1].Next
	}
	return edits
}

func countFrames(frames int, adjective string) string {
	if frames == 1 {
		return "1 " + adjective + "frame"
	}
	return fmt.Sprintf("%d %sframes", frames, adjective)
}

// Splices returns the take as an edit of its recording.
func (t *Take) Splices() []replay.Splice {
	splices := make([]replay.Splice, len(t.Steps))
	for i, step := range t.Steps {
		splices[i] = replay.Splice{Input: step.Input, Source: step.Source}
	}
	return splices
}
