package fuzztest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/replay"
)

const startsPerRecording = 16

// A start is a state to play from, and the input that led to it.
type start struct {
	machine  core.Machine
	snapshot []byte
	before   replay.Runs
}

func (target Target) powerOn(t require.TestingT, seed uint64) start {
	target.Setup.Seed = seed
	m, err := target.Open(target.Setup)
	require.NoError(t, err)
	return start{machine: m, snapshot: m.Snapshot(nil)}
}

// starts returns power-on, and then states from all over the corpus.
func (target Target) starts(tb testing.TB) []start {
	tb.Helper()
	starts := []start{target.powerOn(tb, target.Setup.Seed)}
	if target.Corpus == "" {
		return starts
	}
	paths, err := corpus.Paths(target.Corpus)
	require.NoError(tb, err)
	for _, path := range paths {
		starts = append(starts, target.startsIn(tb, path)...)
	}
	return starts
}

// startsIn stops at a recording's first violation, which is for verify to judge.
func (target Target) startsIn(tb testing.TB, path string) (starts []start) {
	r, err := replay.Open(path)
	require.NoError(tb, err)
	defer func() { require.NoError(tb, r.Close()) }()
	target.Setup.EEPROM = r.Setup.EEPROM
	m := target.powerOn(tb, r.Setup.Seed).machine
	runs, err := r.Runs(m.Spec())
	require.NoError(tb, err)

	var played replay.Runs
	frames := 0
	everyFrames := max(r.Frames()/startsPerRecording, 1)
	for in := range runs.Inputs() {
		if len(m.Step(in).Violations) > 0 {
			break
		}
		played = played.Append(1, in)
		frames++
		if frames%everyFrames == 0 {
			starts = append(starts, start{machine: m, snapshot: m.Snapshot(nil), before: slices.Clone(played)})
		}
	}
	return starts
}

// play returns the first failure of some input from the start, or nil.
func (s *start) play(t require.TestingT, runs replay.Runs) *failure {
	require.NoError(t, s.machine.Restore(s.snapshot))
	var played replay.Runs
	for in := range runs.Inputs() {
		played = played.Append(1, in)
		if violations := s.machine.Step(in).Violations; len(violations) > 0 {
			return &failure{Violation: violations[0], setup: s.machine.Setup(), runs: slices.Concat(s.before, played)}
		}
	}
	return nil
}
