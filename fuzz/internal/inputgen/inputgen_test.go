package inputgen

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

func TestPlayUsesOnlyTheTargetsControls(t *testing.T) {
	spec := &core.Spec{Buttons: []string{"a", "b"}, Sensors: []core.Sensor{{Channel: 2, Rest: core.Floating}}}
	r := rand.New(rand.NewPCG(1, 0))
	last := spec.Idle()
	samples := map[uint16]bool{}
	for frames := 1; frames < 500; frames++ {
		runs := Generator{Spec: spec}.Generate(r, last, frames)
		require.Equal(t, frames, runs.Frames())
		for _, run := range runs {
			last = run.Input
			samples[run.Input.ADC[2]] = true
			want := spec.Idle()
			want.Buttons = last.Buttons & 3
			want.ADC[2] = last.ADC[2]
			want.PowerCycle = last.PowerCycle
			if want != last { // require.Equal would take most of the test's time
				require.Equal(t, want, last)
			}
		}
	}
	assert.Len(t, samples, core.MaxSample+2, "every sample, and floating")
}

func TestScaleCoversItsRangeAndFavoursSmallNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	counts := map[int]int{}
	for range 10_000 {
		counts[Scale(r, 100)]++
	}
	assert.Len(t, counts, 100)
	assert.Positive(t, counts[100])
	assert.Greater(t, counts[1], 10*counts[100])
}
