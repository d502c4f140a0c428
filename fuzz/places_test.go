package fuzz_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

// A placed machine gives each violation's message as its place.
type placed struct{ core.Machine }

func (m placed) Step(in core.Input) *core.Frame {
	frame := m.Machine.Step(in)
	for i := range frame.Violations {
		frame.Violations[i].Place = frame.Violations[i].Message
	}
	return frame
}

// misfiring opens a game in which firing fails in one place on each side of the screen.
func misfiring(setup core.Setup) (core.Machine, error) {
	game := testgame.Game()
	game.Invariants = append(game.Invariants, core.NewInvariant("misfire", "", func(t *transition) error {
		if t.Input.Buttons.Has(testgame.Fire) {
			return fmt.Errorf("side %d", t.After.X/10)
		}
		return nil
	}))
	m, err := game.Open(setup)
	return placed{m}, err
}

func TestAKnownFailureHidesNoOtherPlace(t *testing.T) {
	known := replaytest.Record(t, misfiring, "dot", "1 fire")
	require.NoError(t, corpus.Mark(known, true))
	findings := run(t, fuzz.Options{Open: misfiring, Corpus: []string{known}, Frames: 5000}).Findings

	require.Len(t, findings, 2)
	assert.True(t, findings[0].Known)
	assert.Equal(t, "side 0", findings[0].Place)
	assert.False(t, findings[1].Known)
	assert.Equal(t, "side 1", findings[1].Place)
	assert.InDelta(t, 10, findings[1].Runs.Frames(), 1, "shrinking keeps the place")
}
