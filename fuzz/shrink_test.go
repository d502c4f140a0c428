package fuzz_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

const rambling = "30 fire|9 right|1 power-cycle|12 right fire adc0=3|4 left|50 adc0=900|30 right|100 left"

func TestShrinkLeavesOnlyWhatTheFailureNeeds(t *testing.T) {
	game := forbidding("needy", func(t *transition) bool {
		return t.After.X >= 3 && t.Input.Buttons.Has(testgame.Fire) && t.Input.ADC[0] < 10
	})
	for invariant, want := range map[string]string{"on-screen": "20 right", "needy": "3 right fire adc0=3"} {
		got, _, err := fuzz.ShrinkFailure(t.Context(), open(t, game, "dot:unclamped"), script(t, rambling), core.Violation{Name: invariant}, 100_000)
		require.NoError(t, err)
		assert.Equal(t, script(t, want), got)
	}
}

func TestShrinkDoesNotSlipIntoAnotherFailure(t *testing.T) {
	game := forbidding("unarmed", func(t *transition) bool { return t.After.X == 5 && t.After.EEPROM[0] == 0xFF })
	got, _, err := fuzz.ShrinkFailure(t.Context(), open(t, game, "dot:unclamped"), script(t, "3 fire|25 right"), core.Violation{Name: "on-screen"}, 100_000)
	require.NoError(t, err)
	assert.Equal(t, script(t, "1 fire|20 right"), got)
}

func TestShrinkStopsWithAnInputThatFails(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	for ctx, budgetFrames := range map[context.Context]int64{t.Context(): 1, ended: 100_000} {
		got, _, err := fuzz.ShrinkFailure(ctx, open(t, testgame.Game(), "dot:unclamped"), script(t, "5 fire|90 right"), core.Violation{Name: "on-screen"}, budgetFrames)
		require.NoError(t, err)
		assert.Equal(t, script(t, "5 fire|20 right"), got)
	}
}

func TestShrinkRefusesAnInputThatHolds(t *testing.T) {
	_, _, err := fuzz.ShrinkFailure(t.Context(), open(t, testgame.Game(), "dot"), script(t, rambling), core.Violation{Name: "on-screen"}, 1000)
	assert.EqualError(t, err, "the input does not break on-screen on dot")
}

func TestShrinkIsolatesALateFaultOnASmallBudget(t *testing.T) {
	late := script(t, "15000|15000 fire|20 right")
	shrink := func(budgetFrames int64) (replay.Runs, bool) {
		got, outOfBudget, err := fuzz.ShrinkFailure(t.Context(), open(t, testgame.Game(), "dot:unclamped"), late, core.Violation{Name: "on-screen"}, budgetFrames)
		require.NoError(t, err)
		return got, outOfBudget
	}
	got, outOfBudget := shrink(3000)
	assert.Equal(t, script(t, "20 right"), got)
	assert.False(t, outOfBudget)

	_, outOfBudget = shrink(10)
	assert.True(t, outOfBudget)
}

// A counted machine adds up the frames that all of its kind play.
type counted struct {
	core.Machine
	frames *int
}

func (m counted) Step(in core.Input) *core.Frame {
	*m.frames++
	return m.Machine.Step(in)
}

func (m counted) Setup() core.Setup { return core.Setup{Target: "dot.elf", ImageSHA256: "5ca1ab1e"} }

func TestRunShrinksFirmwareWithinItsOwnBudget(t *testing.T) {
	// Only one frame has this failure, so that there is much to try and nothing to gain.
	game := forbidding("worn", func(t *transition) bool { return t.Input.Rand == core.Rand(0, 2900) })
	frames := 0
	options := fuzz.Options{Workers: 1, Frames: 1, Corpus: []string{replaytest.Record(t, game.Open, "dot", strings.Repeat("1 fire\n2 adc0=1\n", 1000))}}
	options.Open = func(setup core.Setup) (core.Machine, error) {
		m, err := game.Open(setup)
		return counted{m, &frames}, err
	}
	findings := run(t, options).Findings
	require.Len(t, findings, 1)
	assert.True(t, findings[0].OutOfBudget)
	assert.InEpsilon(t, fuzz.FirmwareShrinkFrames, frames, 0.5)
}

// A sluggish machine takes a second over each frame.
type sluggish struct {
	core.Machine
	steps int
}

func (s *sluggish) Step(in core.Input) *core.Frame {
	s.steps++
	frame := s.Machine.Step(in)
	frame.DurationCycles = core.ClockHz
	return frame
}

func TestSlowFramesUseUpTheShrinkersBudgetSooner(t *testing.T) {
	m := &sluggish{Machine: open(t, testgame.Game(), "dot:unclamped")}
	_, outOfBudget, err := fuzz.ShrinkFailure(t.Context(), m, script(t, "9|4 left|40 right"), core.Violation{Name: "on-screen"}, 3000)
	require.NoError(t, err)
	assert.True(t, outOfBudget)
	assert.Less(t, m.steps, 200)
}
