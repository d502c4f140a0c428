package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

const maxPassages = 10

// passage is a stretch of frames with one input.
type passage struct {
	First, Last int
	Input       string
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
