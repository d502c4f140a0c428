package fuzz_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
)

func TestSeekGoesOnFromASnapshotOfFirmware(t *testing.T) {
	m, err := firmware.New(faultsSetup(t, 1))
	require.NoError(t, err)
	for range 10 {
		m.Step(m.Spec().Idle())
	}
	column := func(m core.Machine) int64 {
		value, err := m.(*firmware.Machine).Evaluate("walker.column")
		require.NoError(t, err)
		return int64(value.(int))
	}
	runs, isMet, err := fuzz.Seek(t.Context(), fuzz.SeekOptions{
		Open: firmware.Open, Setup: m.Setup(), Snapshot: m.Snapshot(nil), Last: m.Spec().Idle(), Frames: 5000,
		Judge: func(m core.Machine, _ *core.Frame) fuzz.Judgement {
			return fuzz.Judgement{Progress: column(m), IsMet: column(m) == 3}
		},
	})
	require.NoError(t, err)
	require.True(t, isMet)
	for in := range runs.Inputs() {
		m.Step(in)
	}
	assert.EqualValues(t, 3, column(m))
}

// A lock counts the frames in a row that have followed a code.
type lock struct {
	core.Machine
	code    []core.Buttons
	entered byte
}

func (l *lock) Step(in core.Input) *core.Frame {
	if l.entered++; in.Buttons != l.code[int(l.entered-1)%len(l.code)] {
		l.entered = 0
	}
	return &core.Frame{}
}

func (l *lock) Snapshot(dst []byte) []byte { return append(dst, l.entered) }

func (l *lock) Restore(snapshot []byte) error {
	l.entered = snapshot[0]
	return nil
}

func TestSeekFollowsAnExampleThatHasSlipped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var code []core.Buttons
	var example replay.Runs
	for i := range 100 {
		code = append(code, core.Buttons(random.IntN(8)))
		if i%40 == 0 {
			example = example.Append(3, core.Input{Buttons: 7})
		}
		example = example.Append(1, core.Input{Buttons: code[i]})
	}
	options := fuzz.SeekOptions{
		Frames: 200_000,
		Open: func(setup core.Setup) (core.Machine, error) {
			m, err := testgame.Game().Open(setup)
			return &lock{Machine: m, code: code}, err
		},
		Judge: func(m core.Machine, _ *core.Frame) fuzz.Judgement {
			return fuzz.Judgement{Progress: int64(m.(*lock).entered / 20), IsMet: m.(*lock).entered == 100}
		},
	}
	_, isMet, err := fuzz.Seek(t.Context(), options)
	require.NoError(t, err)
	require.False(t, isMet)

	options.Example = example
	_, isMet, err = fuzz.Seek(t.Context(), options)
	require.NoError(t, err)
	assert.True(t, isMet)
}
