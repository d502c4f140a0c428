package fuzz_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
)

const rambling = "30 fire|9 right|1 power-cycle|12 right fire adc0=3|4 left|50 adc0=900|30 right|100 left"

func TestShrinkLeavesOnlyWhatTheFailureNeeds(t *testing.T) {
	game := forbidding("needy", func(t *transition) bool {
		return t.After.X >= 3 && t.Input.Buttons.Has(testgame.Fire) && t.Input.ADC[0] < 10
	})
	for invariant, want := range map[string]string{"on-screen": "20 right", "needy": "3 right fire adc0=3"} {
		got, err := fuzz.Shrink(t.Context(), open(t, game, "dot:unclamped"), script(t, rambling), invariant, 100_000)
		require.NoError(t, err)
		assert.Equal(t, script(t, want), got)
	}
}

func TestShrinkDoesNotSlipIntoAnotherFailure(t *testing.T) {
	game := forbidding("unarmed", func(t *transition) bool { return t.After.X == 5 && t.After.EEPROM[0] == 0xFF })
	got, err := fuzz.Shrink(t.Context(), open(t, game, "dot:unclamped"), script(t, "3 fire|25 right"), "on-screen", 100_000)
	require.NoError(t, err)
	assert.Equal(t, script(t, "1 fire|20 right"), got)
}

func TestShrinkStopsWithAnInputThatFails(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	for ctx, budgetFrames := range map[context.Context]int64{t.Context(): 0, ended: 100_000} {
		got, err := fuzz.Shrink(ctx, open(t, testgame.Game(), "dot:unclamped"), script(t, "5 fire|90 right"), "on-screen", budgetFrames)
		require.NoError(t, err)
		assert.Equal(t, script(t, "5 fire|20 right"), got)
	}
}

func TestShrinkRefusesAnInputThatHolds(t *testing.T) {
	_, err := fuzz.Shrink(t.Context(), open(t, testgame.Game(), "dot"), script(t, rambling), "on-screen", 1000)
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
