//go:build soak && unix

package fuzz_test

import (
	"errors"
	"flag"
	"io/fs"
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/fuzz/internal/explore"
	"github.com/vblank/vblank/scenario"
)

var soakWithoutFrames = flag.Int64("soak.without-frames", 150_000, "how many frames to explore with each strategy off")

// TestSoakWithoutEachStrategy measures what is lost when one is off, and its frames go to the others.
func TestSoakWithoutEachStrategy(t *testing.T) {
	setups := soakSetups(t)
	logRatios := map[string]float64{}
	for _, setup := range setups {
		cases := casesBeside(t, setup)
		reach := func(without string) explore.Stats {
			s, err := explore.New(explore.Config{Open: firmware.Open, Setup: setup, Workers: 1, MemoryBytes: 1 << 29, UsedEEPROM: true, Without: without})
			require.NoError(t, err)
			_, err = s.Learn(t.Context(), cases)
			for err == nil && s.Frames < *soakWithoutFrames {
				_, err = s.Round(t.Context(), *soakWithoutFrames-s.Frames)
			}
			require.NoError(t, err)
			t.Logf("%s without %q: %d branches, %+v", setup.Target, without, s.Stats().Branches, s.Stats().Strategies)
			return s.Stats()
		}
		all := reach("")
		for _, strategy := range all.Strategies {
			logRatios[strategy.Name] += math.Log(float64(reach(strategy.Name).Branches) / float64(all.Branches))
		}
	}
	for name, sum := range logRatios {
		t.Logf("without %s: %.3f times the branches, as a geometric mean", name, math.Exp(sum/float64(len(setups))))
	}
}

// casesBeside plays game.elf.scenario, if the folder of the images has one for game.elf.
func casesBeside(t *testing.T, setup core.Setup) (cases []explore.Given) {
	s, err := scenario.Load(filepath.Join(filepath.Dir(*soakImages), setup.Target+".scenario"), setup, firmware.Open)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	require.NoError(t, err)
	for _, each := range s.Cases() {
		played, err := each.Play(t.Context())
		require.NoError(t, err)
		cases = append(cases, explore.Given{Play: explore.Play{Setup: setup, Runs: played.Runs.WithoutExpectations()}, IsScenario: true})
	}
	return cases
}
