package fuzztest

import (
	"encoding/binary"

	"pgregory.net/rapid"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

const (
	maxHoldFrames  = 240
	powerCycleByte = 255
)

// Input generates one frame's input for a target, without a power cycle. It shrinks towards [core.Spec.Idle].
func Input(spec *core.Spec) *rapid.Generator[core.Input] {
	// rapid favours small numbers, so the far end is made as likely as the near one.
	sample := rapid.OneOf(
		rapid.Uint16Range(0, core.MaxSample),
		rapid.Map(rapid.Uint16Range(0, core.MaxSample), func(n uint16) uint16 { return core.MaxSample - n }),
	)
	return rapid.Custom(func(t *rapid.T) core.Input {
		in := spec.Idle()
		if rapid.IntRange(0, 7).Draw(t, "activity") == 0 {
			return in
		}
		for i, name := range spec.Buttons {
			if rapid.Bool().Draw(t, name) {
				in.Buttons |= 1 << i
			}
		}
		for _, sensor := range spec.Sensors {
			in.ADC[sensor.Channel] = sample.Draw(t, sensor.Name)
		}
		return in
	})
}

// Runs generates so many frames of input, each input held for a while, with a
// rare power cycle. A slice of frames from rapid would be a few frames long.
func Runs(spec *core.Spec, frames int) *rapid.Generator[replay.Runs] {
	input := Input(spec)
	return rapid.Custom(func(t *rapid.T) replay.Runs {
		var runs replay.Runs
		for left := frames; ; {
			in := input.Draw(t, "input")
			held := min(rapid.IntRange(1, maxHoldFrames).Draw(t, "frames"), left)
			in.PowerCycle = rapid.IntRange(0, 100).Draw(t, "power") == 77 // not an end of the range, which rapid favours
			runs = runs.Append(held, in)
			left -= held
			if left <= 0 {
				return runs
			}
		}
	})
}

// Decode reads any bytes as at most maxFrames of input, for go test -fuzz. Each
// run is a byte for its length (255 is a power cycle), a bit for each button and
// two bytes for each sensor, so that changing a byte changes one run.
func Decode(spec *core.Spec, data []byte, maxFrames int) replay.Runs {
	var runs replay.Runs
	buttonBytes := (len(spec.Buttons) + 7) / 8
	for size := 1 + buttonBytes + 2*len(spec.Sensors); len(data) >= size && maxFrames > 0; data = data[size:] {
		in := spec.Idle()
		frames := min(int(data[0])+1, maxFrames)
		in.PowerCycle = data[0] == powerCycleByte
		for i := range spec.Buttons {
			in.Buttons |= core.Buttons(data[1+i/8]>>(i%8)&1) << i
		}
		for i, sensor := range spec.Sensors {
			in.ADC[sensor.Channel] = binary.BigEndian.Uint16(data[1+buttonBytes+2*i:]) >> 6
		}
		runs = runs.Append(frames, in)
		maxFrames -= frames
	}
	return runs
}
