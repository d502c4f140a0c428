//go:build soak && unix

package fuzz_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/feedback"
)

var (
	soakImages   = flag.String("soak.images", "", "a pattern that matches the firmware images to fuzz beside random play")
	soakBoard    = flag.String("soak.board", "arduboy", "the board of those images")
	soakImageCPU = flag.Duration("soak.image-cpu", time.Minute, "the CPU time that each of the two gets on an image")
	soakBaseline = flag.String("soak.baseline", "", "a folder that keeps the curves of random play from one run to the next")
)

// A curve is how many outcomes of branches were reached by the end of each equal part of the CPU time.
type curve struct {
	Branches [6]int
	Frames   int64
}

func (c *curve) note(used time.Duration, branches int) {
	parts := len(c.Branches)
	for part := min(int(used*time.Duration(parts) / *soakImageCPU), parts-1); part < parts; part++ {
		c.Branches[part] = branches
	}
}

func (c *curve) final() float64 { return float64(c.Branches[len(c.Branches)-1]) }

// TestSoakFuzzingBesideRandomPlay gives both the same CPU time on each image, with no hints.
func TestSoakFuzzingBesideRandomPlay(t *testing.T) {
	setups := soakSetups(t)
	var logRatios float64
	for _, setup := range setups {
		var fuzzedSum, randomSum float64
		for seed := range *soakSeeds {
			setup.Seed = uint64(seed + 1)
			random := keptRandomCurve(t, setup)
			fuzzed := fuzzedCurve(t, setup)
			t.Logf("%s, seed %d: random %+v, fuzzed %+v", setup.Target, setup.Seed, random, fuzzed)
			randomSum += random.final()
			fuzzedSum += fuzzed.final()
		}
		t.Logf("%s: %.3f times the branches of random play", setup.Target, fuzzedSum/randomSum)
		logRatios += math.Log(fuzzedSum / randomSum)
	}
	mean := math.Exp(logRatios / float64(len(setups)))
	t.Logf("geometric mean: %.3f", mean)
	assert.GreaterOrEqual(t, mean, 1.0, "the fuzzer has lost to random play")
}

// soakSetups returns the images that the flag names, or else two of the examples.
func soakSetups(t *testing.T) (setups []core.Setup) {
	if *soakImages == "" {
		breakout := core.Setup{Target: "breakout.elf", Board: "cornell32", Image: readFile(t, "../examples/breakout/breakout.elf")}
		return []core.Setup{faultsSetup(t, 0), breakout}
	}
	paths, err := filepath.Glob(*soakImages)
	require.NoError(t, err)
	require.NotEmpty(t, paths, "-soak.images matches no firmware")
	for _, path := range paths {
		setups = append(setups, core.Setup{Target: filepath.Base(path), Board: *soakBoard, Image: readFile(t, path)})
	}
	return setups
}

// fuzzedCurve also checks that the kept seeds reach all that the search did.
func fuzzedCurve(t *testing.T, setup core.Setup) (c curve) {
	cpu := stopwatch(t)
	options := fuzz.Options{Open: firmware.Open, Setup: setup, Workers: 1, Out: t.TempDir()}
	result := runUntil(t, options, func(r *fuzz.Result) bool {
		used := cpu()
		c.note(used, r.Stats.Branches)
		return used >= *soakImageCPU
	})
	c.Frames = result.Frames
	kept := map[int]bool{}
	for _, path := range result.Seeds {
		maps.Copy(kept, branchesOf(t, setup, path))
	}
	assert.Len(t, kept, result.Stats.Branches, "branches that the seeds of %s reach", setup.Target)
	return c
}

func keptRandomCurve(t *testing.T, setup core.Setup) (c curve) {
	if *soakBaseline == "" {
		return randomCurve(t, setup)
	}
	path := filepath.Join(*soakBaseline, fmt.Sprintf("%s-%d-%v.json", setup.Target, setup.Seed, *soakImageCPU))
	kept, err := os.ReadFile(path)
	if err == nil {
		require.NoError(t, json.Unmarshal(kept, &c))
		return c
	}
	c = randomCurve(t, setup)
	kept, err = json.Marshal(c)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, kept, 0o666))
	return c
}

// randomCurve plays one long game, through any violation.
func randomCurve(t *testing.T, setup core.Setup) (c curve) {
	const framesPerReading = 256 // of the stopwatch
	cpu := stopwatch(t)
	m, err := firmware.New(setup)
	require.NoError(t, err)
	source := feedback.Start(m)
	bot, err := core.NewBot(m, core.RandomBot)
	require.NoError(t, err)
	var isReached [1 << 16]bool
	var landmarks []core.Landmark
	for reached := 0; cpu() < *soakImageCPU; c.note(cpu(), reached) {
		for range framesPerReading {
			m.Step(bot())
			landmarks = source.Landmarks(landmarks[:0])
			for _, landmark := range landmarks {
				if outcome := feedback.Place(landmark); landmark.Family == feedback.Branch && !isReached[outcome] {
					isReached[outcome] = true
					reached++
				}
			}
		}
		c.Frames += framesPerReading
	}
	return c
}
