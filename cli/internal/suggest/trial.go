package suggest

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/feedback"
)

// A line is one of a scenario's, with what it does.
type line struct {
	text string
	// change is made to the input, which is then played for so many frames.
	change func(*core.Input)
	frames int
}

func wait(frames int) line {
	return line{fmt.Sprint(frames), func(in *core.Input) { in.Buttons = 0 }, frames}
}

func tap(spec *core.Spec, button int) line {
	const frames = 4
	return line{fmt.Sprint(frames, " ", spec.Buttons[button]), func(in *core.Input) { in.Buttons = 1 << button }, frames}
}

func set(name string, value any) line {
	a := core.Assignment{Name: name, Value: fmt.Sprint(value)}
	return line{text: "set " + a.String(), change: func(in *core.Input) { in.Set = in.Set.With(a) }}
}

func freeze(name string, value any) line {
	a := core.Assignment{Name: name, Value: fmt.Sprint(value)}
	return line{text: "freeze " + a.String(), change: func(in *core.Input) { in.Frozen = in.Frozen.With(a) }}
}

func thaw(name string) line {
	return line{text: "thaw " + name, change: func(in *core.Input) { *in = in.Thawed(name) }}
}

func remark(format string, args ...any) line {
	return line{text: fmt.Sprintf(format, args...), change: func(*core.Input) {}}
}

// A lab tries scripts on one machine.
type lab struct {
	ctx      context.Context
	machine  core.Evaluator
	feedback feedback.Source
	// tolerated holds the faults that play alone has, and that no proposal is to blame for.
	tolerated []core.Violation
	err       error
}

// A trial is some play from a snapshot. Starting another ends it.
type trial struct {
	*lab
	input     core.Input
	landmarks []core.Landmark
	branches  map[int]bool
	faults    []core.Violation // that are not tolerated
	// watch, if not nil, sees the variables of each frame that has them.
	watch func(core.State)
}

func (l *lab) from(snapshot []byte) *trial {
	if err := l.machine.Restore(snapshot); err != nil {
		l.err = err
	}
	return &trial{lab: l, input: l.machine.Spec().Idle(), branches: map[int]bool{}}
}

func (t *trial) play(lines ...line) *trial {
	for _, each := range lines {
		each.change(&t.input)
		for range each.frames {
			t.step()
		}
	}
	return t
}

// wander works some of the buttons at random, alike in every trial.
func (t *trial) wander(frames int, uses func(button string) bool) *trial {
	bot, _ := core.NewBot(t.machine, core.RandomBot) // which every machine has
	for range frames {
		in := bot()
		for i, name := range t.machine.Spec().Buttons {
			if !uses(name) {
				in.Buttons &^= 1 << i
			}
		}
		t.input.Buttons, t.input.ADC = in.Buttons, in.ADC
		t.step()
	}
	return t
}

func isAny(string) bool { return true }

// isOnward leaves out the way back, without which random play stays where it began.
func isOnward(button string) bool { return button != "left" }

func isSideways(button string) bool { return button == "left" || button == "right" }

func (t *trial) step() {
	if t.ctx.Err() != nil {
		return
	}
	frame := t.machine.Step(t.input)
	t.input = t.input.Held()
	t.landmarks = t.feedback.Landmarks(t.landmarks[:0])
	for _, landmark := range t.landmarks {
		if landmark.Family == feedback.Branch {
			t.branches[feedback.Place(landmark)] = true
		}
	}
	for _, v := range frame.Violations {
		if !slices.ContainsFunc(t.tolerated, v.Same) && !slices.ContainsFunc(t.faults, v.Same) {
			t.faults = append(t.faults, v)
		}
	}
	if t.watch != nil && frame.State.Memory != nil {
		t.watch(frame.State)
	}
}

// firstFault describes the first that is not tolerated, or is empty.
func (t *trial) firstFault() string {
	if len(t.faults) == 0 {
		return ""
	}
	return t.faults[0].Name + " fails: " + t.faults[0].Message
}

// valueOf returns a variable as it is now.
func (l *lab) valueOf(name string) int64 {
	value, _ := l.machine.Evaluate(name) // the survey has tried it
	number, _ := value.(int)
	return int64(number)
}

// A coverage holds the outcomes of branches, and the addresses of data in flash, inverted.
type coverage map[int]bool

func (t *trial) coverage() coverage {
	c := coverage{}
	for branch := range t.branches {
		c[branch] = true
	}
	for _, address := range t.feedback.FlashReads() {
		c[^int(address)] = true
	}
	return c
}

// beyond counts what none of some others has.
func (c coverage) beyond(others ...coverage) (count int) {
	for item := range c {
		if !slices.ContainsFunc(others, func(other coverage) bool { return other[item] }) {
			count++
		}
	}
	return count
}
