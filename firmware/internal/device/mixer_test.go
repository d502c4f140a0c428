package device

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

// mix plays a second of pulses centred in their periods, in frames of 60 to the second.
func mix(sides []int, periodCycles uint64, width func(pulse int) uint64) (samples []int16) {
	const frameCycles = core.ClockHz / 60
	var m mixer
	frameEnd := uint64(frameCycles)
	edge := func(high bool, cycle uint64) {
		if cycle > frameEnd {
			m.finish(frameEnd)
			samples = append(samples, m.samples...)
			frameEnd += frameCycles
		}
		for _, side := range sides {
			m.edge(side, high, cycle, periodCycles)
		}
	}
	for pulse := range core.ClockHz / int(periodCycles) {
		centre := uint64(pulse+1) * periodCycles
		edge(true, centre-width(pulse)/2)
		edge(false, centre+width(pulse)/2)
	}
	return samples[len(samples)/2:]
}

func swingOf(samples []int16) int { return int(slices.Max(samples)) - int(slices.Min(samples)) }

func TestTheSpeakerLiesBetweenItsPins(t *testing.T) {
	square := func(int) uint64 { return 4000 }
	assert.InEpsilon(t, pinAmplitude, swingOf(mix([]int{0}, 8000, square)), 0.05)
	assert.Zero(t, swingOf(mix([]int{0, 1}, 8000, square)))
}

func TestACarrierLeavesOnlyItsWidth(t *testing.T) {
	assert.Less(t, swingOf(mix([]int{0}, 1020, func(int) uint64 { return 300 })), 5)
	jumping := func(pulse int) uint64 { return 400 + 200*uint64(pulse/8%2) }
	assert.InEpsilon(t, pinAmplitude*200/1020, swingOf(mix([]int{0}, 1020, jumping)), 0.3)
}

func TestAFairlyHighWaveOfChangingWidthIsNoNote(t *testing.T) {
	for change, want := range map[uint64]bool{0: false, 10: true} {
		var wave tone
		for pulse := range uint64(8) {
			wave.rise(2048*pulse, 2048)
			wave.fall(2048*pulse + 500 + change*pulse)
		}
		assert.Equal(t, want, wave.isModulated())
	}
}
