//go:build soak && unix

package fuzz_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/fuzz/fuzztest"
	"github.com/vblank/vblank/games"
)

// baselineFrames is the longest play of the two baselines: enough to win Breakout.
const baselineFrames = 100_000

func TestSoakGoalsAreReached(t *testing.T) {
	for _, game := range games.All() {
		t.Run(game.Spec().Name, func(t *testing.T) {
			cpu := stopwatch(t)
			goals := len(game.Spec().Goals)
			r := runUntil(t, fuzz.Options{Open: game.Open, Setup: core.Setup{Seed: 1}}, func(r *fuzz.Result) bool {
				return len(r.GoalsMissed) == 0 || cpu() > *soakCPU
			})
			t.Logf("%d of %d goals in %v, %d frames; missed %v", len(r.GoalsReached), goals, cpu(), r.Frames, r.GoalsMissed)
			assert.GreaterOrEqual(t, 10*len(r.GoalsReached), 9*goals)
			assert.NotContains(t, r.GoalsMissed, "level-10-won")
		})
	}
}

// baseline repeats a way of playing until it has reached every goal or used its
// time. It must have reached something, or the comparison would be with a broken tool.
func baseline(t *testing.T, play func(t *testing.T, game core.Target, reached map[string]bool)) {
	for _, game := range games.All() {
		t.Run(game.Spec().Name, func(t *testing.T) {
			cpu := stopwatch(t)
			reached := map[string]bool{}
			goals := game.Spec().Goals
			for len(reached) < len(goals) && cpu() < *soakCPU {
				play(t, game, reached)
			}
			var missed []string
			for _, goal := range goals {
				if !reached[goal.Name] {
					missed = append(missed, goal.Name)
				}
			}
			t.Logf("%d of %d goals in %v; missed %v", len(reached), len(goals), cpu(), missed)
			assert.NotEmpty(t, reached)
		})
	}
}

func TestSoakGoalsOfUniformInput(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	baseline(t, func(t *testing.T, game core.Target, reached map[string]bool) {
		m, err := game.Open(core.Setup{Seed: r.Uint64()})
		require.NoError(t, err)
		spec := m.Spec()
		for range baselineFrames {
			in := spec.Idle()
			in.Buttons = core.Buttons(r.Uint64N(1 << len(spec.Buttons)))
			in.PowerCycle = r.IntN(baselineFrames/4) == 0
			for _, sensor := range spec.Sensors {
				in.ADC[sensor.Channel] = uint16(r.IntN(core.MaxSample + 1))
			}
			for _, goal := range m.Step(in).Goals {
				reached[goal] = true
			}
		}
	})
}

func TestSoakGoalsOfGoFuzz(t *testing.T) {
	dir := t.TempDir()
	binary := filepath.Join(dir, "instrumented")
	output, err := exec.Command("go", "test", "-c", "-tags=soak", "-fuzz=FuzzGoals", "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", output)
	baseline(t, func(t *testing.T, game core.Target, reached map[string]bool) {
		// Go cannot count CPU time, so it runs in spells that share a cache. A timed spell can fail as it ends (go.dev/issue/75804).
		home := filepath.Join(dir, game.Spec().Name)
		require.NoError(t, os.MkdirAll(filepath.Join(home, "goals"), 0o777))
		cmd := exec.Command(binary, "-test.run=^$", "-test.fuzz=FuzzGoals", "-test.fuzztime=3000x", "-test.fuzzminimizetime=0", "-test.parallel=1", "-test.fuzzcachedir=cache")
		cmd.Dir = home
		cmd.Env = append(os.Environ(), "SOAK_GAME="+game.Spec().Name)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		files, err := os.ReadDir(filepath.Join(home, "goals"))
		require.NoError(t, err)
		for _, file := range files {
			reached[file.Name()] = true
		}
	})
}

// FuzzGoals leaves a file for each goal that it reaches.
func FuzzGoals(f *testing.F) {
	if os.Getenv("SOAK_GAME") == "" {
		f.Skip("TestSoakGoalsOfGoFuzz runs this")
	}
	fuzztest.Fuzz(f, fuzztest.Target{Setup: core.Setup{Target: os.Getenv("SOAK_GAME"), Seed: 1}, Frames: baselineFrames, Open: func(setup core.Setup) (core.Machine, error) {
		m, err := core.OpenerOf(games.All()...)(setup)
		return &goalLogger{Machine: m, logged: map[string]bool{}}, err
	}})
}

type goalLogger struct {
	core.Machine
	logged map[string]bool
}

func (m *goalLogger) Step(in core.Input) *core.Frame {
	frame := m.Machine.Step(in)
	for _, goal := range frame.Goals {
		if !m.logged[goal] {
			m.logged[goal] = os.WriteFile(filepath.Join("goals", goal), nil, 0o666) == nil
		}
	}
	return frame
}
