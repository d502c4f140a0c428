// Package inputgen generates stretches of play.
//
// Uniform noise goes nowhere: it cancels itself out. So each stretch has a style
// of its own, which uses a few of the controls and holds them for a while.
package inputgen

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

const powerCycleOdds = 48

// Generator makes up input for a target's controls.
type Generator struct {
	Spec         *core.Spec
	NoPowerCycle bool
}

// A stretch is some frames of input in one style, and the source of its random choices.
type stretch struct {
	*rand.Rand
	frames int
}

// A driver works some of the controls. It is called once a frame.
type driver func(in *core.Input)

// Generate returns so many frames that follow on from the input last.
func (g Generator) Generate(r *rand.Rand, last core.Input, frames int) replay.Runs {
	s := stretch{r, frames}
	return g.drive(s, last, buttonDriver(s, len(g.Spec.Buttons)))
}

// drive adds the sensors and the power to a way of working the buttons.
func (g Generator) drive(s stretch, last core.Input, buttons driver) replay.Runs {
	drivers := []driver{buttons}
	for _, sensor := range g.Spec.Sensors {
		if !sensor.Ambient {
			drivers = append(drivers, sensorDriver(s, sensor))
		}
	}
	cycleAt := -1
	if !g.NoPowerCycle && oneIn(s.Rand, powerCycleOdds) {
		cycleAt = Scale(s.Rand, s.frames) - 1
	}
	var runs replay.Runs
	for n := range s.frames {
		for _, move := range drivers {
			move(&last)
		}
		last.PowerCycle = n == cycleAt
		runs = runs.Append(1, last)
	}
	return runs
}

// Scale returns a number from 1 to limit, each order of magnitude about as likely as any other.
func Scale(r *rand.Rand, limit int) int {
	low := 1 << r.IntN(bits.Len(uint(limit)))
	return low + r.IntN(min(low, limit-low+1))
}

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

// atIntervals calls move at a tempo of its own, from every frame to once in
// the stretch or every two seconds.
func atIntervals(r stretch, move driver) driver {
	longestFrames := 2 << r.IntN(min(bits.Len(uint(r.frames)), 7))
	waitFrames := 0
	if oneIn(r.Rand, 3) {
		waitFrames = r.IntN(longestFrames)
	}
	return func(in *core.Input) {
		waitFrames--
		if waitFrames < 0 {
			move(in)
			waitFrames = r.IntN(longestFrames)
		}
	}
}

func leaveAlone(*core.Input) {}

// GenerateVaried is like Generate, but changes style every few seconds or sooner, or
// else works all the buttons at once. It seldom cycles the power, which would cut a
// long game short.
func (g Generator) GenerateVaried(r *rand.Rand, last core.Input, frames int) replay.Runs {
	const (
		minStretchFrames = 16
		maxStretchFrames = 256
	)
	if oneIn(r, 2) {
		downFrames := 4 << r.IntN(4)
		return g.Follow(r, slices.Repeat(Habit{{downFrames, 2 * downFrames}}, len(g.Spec.Buttons)), last, frames)
	}
	g.NoPowerCycle = g.NoPowerCycle || !oneIn(r, 8)
	var runs replay.Runs
	for frames > 0 {
		length := min(minStretchFrames+Scale(r, maxStretchFrames), frames)
		for _, run := range g.Generate(r, last, length) {
			runs = runs.Append(run.Frames, run.Input)
			last = run.Input
		}
		frames -= length
	}
	return runs
}
