package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

const (
	maxMoments   = 3
	framesBefore = 6
	framesAfter  = 3
	maxPassages  = 10
	maxChanges   = 20
)

// moment is a frame at which something went wrong, with those round it.
type moment struct {
	Title  string
	Frame  int
	Stills []still
	// Passages is the input that led up to the frame.
	Passages []passage
	// Changes lists the variables that the frame changed.
	Changes     []change
	MoreChanges int
}

// passage is a stretch of frames with one input.
type passage struct {
	First, Last int
	Input       string
}

type change struct{ Name, Before, After string }

// momentsOf returns the earliest frames at which a case fails, not yet filmed.
func momentsOf(c summary.Case) []moment {
	var moments []moment
	add := func(frame int, title string) {
		if i := slices.IndexFunc(moments, func(m moment) bool { return m.Frame == frame }); i >= 0 {
			moments[i].Title += ", " + title
		} else {
			moments = append(moments, moment{Title: title, Frame: frame})
		}
	}
	if c.FirstDifference != nil {
		add(*c.FirstDifference, "first difference")
	}
	for _, v := range c.Violations {
		add(v.Frame, v.Name+" fails")
	}
	slices.SortFunc(moments, func(a, b moment) int { return cmp.Compare(a.Frame, b.Frame) })
	return moments[:min(len(moments), maxMoments)]
}

func (m moment) pictureBytes() (total int) {
	for _, s := range m.Stills {
		total += len(s.Reference.URL) + 2*len(s.Actual.URL) + len(s.Difference.URL) // the actual one is the thumbnail too
	}
	return total
}

// film replays the case to fill the moments in.
func (c Case) film(moments []moment) (err error) {
	open := c.Recording
	if open == nil {
		open = func() (*replay.Recording, error) { return replay.Open(c.Name) }
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	machine, err := c.Open(r.Setup)
	if err != nil {
		return err
	}
	runs, err := r.Runs(machine.Spec())
	if err != nil {
		return err
	}
	cam := camera{recording: r, machine: machine, player: replay.NewPlayer(r, machine), golden: r.Golden()}
	for i := range moments {
		m := &moments[i]
		m.Passages = passagesTo(m.Frame, runs, machine.Spec())
		if err := cam.film(m, c.FirstDifference); err != nil {
			return err
		}
	}
	return nil
}

type camera struct {
	recording *replay.Recording
	machine   core.Machine
	player    *replay.Player
	golden    *replay.GoldenTrack
}

func (c camera) film(m *moment, firstDifference *int) error {
	first, last := max(m.Frame-framesBefore, 0), min(m.Frame+framesAfter, c.recording.Frames()-1)
	// While the golden frames are the actual ones, the frame before says more.
	diverged := firstDifference != nil && *firstDifference <= m.Frame
	var before core.Frame
	var variablesBefore []core.Variable
	for n := max(first-1, 0); n <= last; n++ {
		actual, err := c.player.Frame(n)
		if err != nil {
			return err
		}
		reference, golden := &before, diverged && n < c.golden.Frames()
		if golden {
			if reference, err = c.golden.Frame(n); err != nil {
				return err
			}
		}
		if n >= first {
			m.Stills = append(m.Stills, newStill(n, reference, actual, golden, describe(c.player.Input(), c.machine.Spec())))
		}
		switch n {
		case m.Frame - 1:
			variablesBefore = c.variables()
		case m.Frame:
			m.noteChanges(variablesBefore, c.variables())
		}
		before = core.Frame{Picture: actual.Picture.Clone(), Sound: actual.Sound}
	}
	return nil
}

func (c camera) variables() []core.Variable {
	if inspector, ok := c.machine.(core.Inspector); ok {
		return inspector.Variables()
	}
	return nil
}

func (m *moment) noteChanges(before, after []core.Variable) {
	for i, v := range after[:min(len(before), len(after))] {
		switch {
		case v == before[i]:
		case len(m.Changes) < maxChanges:
			m.Changes = append(m.Changes, change{v.Name, before[i].Value, v.Value})
		default:
			m.MoreChanges++
		}
	}
}

// passagesTo returns the last stretches of input up to a frame.
func passagesTo(frame int, runs replay.Runs, spec *core.Spec) []passage {
	count, end := 0, 0
	for ; count < len(runs) && end <= frame; count++ {
		end += runs[count].Frames
	}
	var passages []passage
	for _, run := range slices.Backward(runs[max(count-maxPassages, 0):count]) {
		passages = append(passages, passage{end - run.Frames, min(end-1, frame), describe(run.Input, spec)})
		end -= run.Frames
	}
	slices.Reverse(passages)
	return passages
}

// describe names what is held, and the channels that are not at rest.
func describe(in core.Input, spec *core.Spec) string {
	var words []string
	if in.PowerCycle {
		words = append(words, "power-cycle")
	}
	for i, name := range spec.Buttons {
		if in.Buttons.Has(1 << i) {
			words = append(words, name)
		}
	}
	for channel, rest := range spec.Idle().ADC {
		name := fmt.Sprint("adc", channel)
		if i := slices.IndexFunc(spec.Sensors, func(s core.Sensor) bool { return s.Channel == channel }); i >= 0 {
			name = spec.Sensors[i].Name
		}
		switch sample := in.ADC[channel]; sample {
		case rest:
		case core.Floating:
			words = append(words, name+"=float")
		default:
			words = append(words, fmt.Sprintf("%s=%d", name, sample))
		}
	}
	return cmp.Or(strings.Join(words, " "), "idle")
}
