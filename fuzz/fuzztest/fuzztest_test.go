package fuzztest_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/fuzztest"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/needs"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

// spy keeps a test's failures from the real one.
type spy struct {
	testing.TB
	errors []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.errors = append(s.errors, fmt.Sprintf(format, args...))
}
func (s *spy) Logf(string, ...any) {}
func (s *spy) Failed() bool        { return len(s.errors) > 0 }
func (s *spy) FailNow()            { runtime.Goexit() }

func check(t *testing.T, target fuzztest.Target) []string {
	needs.FixedSeed(t)
	s := &spy{TB: t}
	var done sync.WaitGroup
	done.Add(1)
	go func() {
		defer done.Done()
		fuzztest.Check(s, target)
	}()
	done.Wait()
	return s.errors
}

func TestCheckSavesAFailureAsAShrunkRecording(t *testing.T) {
	target := fuzztest.Target{Open: testgame.Open, Setup: core.ParseSetup("dot:unclamped"), Frames: 300, Failures: t.TempDir()}
	errors := check(t, target)
	path := filepath.Join(target.Failures, t.Name()+"-on-screen.vbr")
	assert.Contains(t, errors, "on-screen fails at frame 19: x is 20\nthe recording is "+path)
	assert.True(t, golden.VerifyFile(path, testgame.Open).Violated("on-screen"))
}

func TestCheckGoesOnFromTheCorpus(t *testing.T) {
	// Five frames from power-on cannot reach the wall.
	target := fuzztest.Target{Open: testgame.Open, Setup: core.ParseSetup("dot:unclamped"), Frames: 5, Failures: t.TempDir()}
	require.Empty(t, check(t, target))
	target.Corpus = filepath.Dir(replaytest.Record(t, testgame.Open, "dot", "19 right|200"))
	assert.NotEmpty(t, check(t, target))
}

func TestRunsAreLongAndUseEveryControl(t *testing.T) {
	runs := fuzztest.Runs(testgame.Game().Spec(), 2000)
	seen := map[string]bool{}
	for seed := range 20 {
		example := runs.Example(seed)
		require.Equal(t, 2000, example.Frames())
		for _, run := range example {
			seen[fmt.Sprint("buttons ", run.Input.Buttons)] = true
			seen[fmt.Sprint("quarter ", run.Input.ADC[0]/256)] = true
			seen[fmt.Sprint("power ", run.Input.PowerCycle)] = true
		}
	}
	assert.Len(t, seen, 8+4+2)
}

func TestDecodeTakesAnyBytes(t *testing.T) {
	needs.FixedSeed(t)
	rapid.Check(t, func(t *rapid.T) {
		runs := fuzztest.Decode(testgame.Game().Spec(), rapid.SliceOf(rapid.Byte()).Draw(t, "data"), 100)
		require.LessOrEqual(t, runs.Frames(), 100)
		for _, run := range runs {
			require.Less(t, run.Input.Buttons, core.Buttons(8))
			require.LessOrEqual(t, run.Input.ADC[0], uint16(core.MaxSample))
		}
	})
}

func FuzzDot(f *testing.F) { fuzztest.Fuzz(f, fuzztest.Target{Open: testgame.Open}) }

func ExampleDecode() {
	spec := &core.Spec{Buttons: []string{"left", "right"}, Sensors: []core.Sensor{{Name: "dial", Channel: 0}}}
	for _, run := range fuzztest.Decode(spec, []byte{9, 0b10, 0x80, 0, 0, 0b01, 0xFF, 0xFF}, 100) {
		fmt.Printf("%d frames, buttons %02b, dial %d\n", run.Frames, run.Input.Buttons, run.Input.ADC[0])
	}
	// Output:
	// 10 frames, buttons 10, dial 512
	// 1 frames, buttons 01, dial 1023
}
