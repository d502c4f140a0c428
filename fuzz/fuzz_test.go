package fuzz_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/games/asteroids"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

func TestAFindingIsShrunkSavedOnceAndReplays(t *testing.T) {
	options := dot("dot:unclamped")
	options.Out = t.TempDir()
	result := run(t, options)

	require.Len(t, result.Findings, 1)
	finding := result.Findings[0]
	assert.Equal(t, core.Violation{Name: "on-screen", Frame: 19, Message: "x is 20"}, finding.Violation)
	assert.Equal(t, script(t, "20 right"), finding.Runs)
	assert.Equal(t, []string{finding.Path}, recordingsIn(t, filepath.Join(options.Out, "findings")))
	replayed := golden.VerifyFile(finding.Path, testgame.Open)
	assert.Nil(t, replayed.Difference)
	assert.Equal(t, []golden.Outcome{{Violation: finding.Violation, Fate: golden.Reproduced}}, replayed.Recorded)
}

func TestACleanRunTakesItsFramesAndListsItsGoals(t *testing.T) {
	result := run(t, dot("dot"))
	assert.Empty(t, result.Findings)
	assert.EqualValues(t, 5000, result.Frames)
	assert.Equal(t, []string{"far-wall"}, result.GoalsReached)

	// Steps of two never land on the odd last column.
	assert.Equal(t, []string{"far-wall"}, run(t, dot("dot:speed=2")).GoalsMissed)
}

func TestWorkersChangeNothing(t *testing.T) {
	game := fuzz.Options{Open: asteroids.Game().Open, Setup: core.ParseSetup("asteroids:point-collisions"), Frames: 12_000, ShrinkFrames: 2000}
	tight := game
	tight.MemoryBytes = 90_000
	cases := map[string]fuzz.Options{"game": game}
	if !testing.Short() {
		cases["evicting"] = tight
		cases["firmware"] = fuzz.Options{Open: firmware.Open, Setup: faultsSetup(t, 1), Frames: 1200}
	}
	for name, options := range cases {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			outcome := func(workers int, seed uint64) *fuzz.Result {
				require.NoError(t, os.RemoveAll("out"))
				options.Out = "out"
				options.Workers = workers
				options.Setup.Seed = seed
				result := run(t, options)
				result.Searched = 0
				return result
			}
			alone := outcome(1, 1)
			require.NotEmpty(t, alone.Seeds)
			assert.Equal(t, alone, outcome(5, 1))
			assert.NotEqual(t, alone.Seeds, outcome(1, 2).Seeds)
		})
	}
}

func TestEveryKindOfInputIsDriven(t *testing.T) {
	for name, broken := range map[string]func(*transition) bool{
		"chord":       func(t *transition) bool { return t.Input.Buttons == testgame.Left|testgame.Right|testgame.Fire },
		"top":         func(t *transition) bool { return t.Input.ADC[0] == core.MaxSample },
		"bottom":      func(t *transition) bool { return t.Input.ADC[0] == 0 },
		"window":      func(t *transition) bool { return t.Input.ADC[0]/2 == 350 },
		"power-cycle": func(t *transition) bool { return t.Input.PowerCycle && t.Before.EEPROM[0] == 2 },
	} {
		options := fuzz.Options{Open: forbidding(name, broken).Open, Frames: 2_000_000, StopAtFirst: true, ShrinkFrames: 1000}
		result := run(t, options)
		assert.Equal(t, []string{name}, names(result.Findings))
		assert.Less(t, result.Frames, options.Frames, "it stops at the first finding")
	}
}

func TestPowerCyclesCanBeLeftOut(t *testing.T) {
	game := forbidding("cycled", func(t *transition) bool { return t.Input.PowerCycle && t.Before.EEPROM[0] != 0xFF })
	options := fuzz.Options{Open: game.Open, Frames: 20_000}
	require.NotEmpty(t, run(t, options).Findings)
	options.NoPowerCycle = true
	assert.Empty(t, run(t, options).Findings)
}

func TestAViolationEndsALineOfPlayUnlessPlayedThrough(t *testing.T) {
	game := forbidding("halfway", func(t *transition) bool { return t.After.X == 10 })
	options := dot("dot:unclamped")
	options.Open = game.Open
	assert.Equal(t, []string{"halfway"}, names(run(t, options).Findings))

	options.PlayThrough = []string{"halfway"}
	findings := run(t, options).Findings
	require.Equal(t, []string{"halfway", "on-screen"}, names(findings))
	assert.Len(t, findings[1].Violations, 2)
}

func TestAViolationThatNoPlayAvoidsDoesNotBlockTheSearch(t *testing.T) {
	options := dot("dot:unclamped")
	options.Open = forbidding("always", func(*transition) bool { return true }).Open
	assert.Equal(t, []string{"always", "on-screen"}, names(run(t, options).Findings))
}

func TestInvariantsThatFailTogetherAreOneFinding(t *testing.T) {
	options := dot("dot:unclamped")
	options.Open = forbidding("twin", func(t *transition) bool { return t.After.X == testgame.Width }).Open
	findings := run(t, options).Findings
	require.Len(t, findings, 1)
	assert.Len(t, findings[0].Violations, 2)
}

func TestTheCorpusIsAStartingPoint(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "damaged.vbr")
	require.NoError(t, os.WriteFile(damaged, []byte("no recording"), 0o666))
	options := dot("dot")
	options.Frames = 1
	options.Corpus = []string{damaged, replaytest.Record(t, testgame.Open, "dot", "19 right")}
	result := run(t, options)
	assert.Equal(t, []string{"far-wall"}, result.GoalsReached)
	require.Len(t, result.Skipped, 1)
	assert.ErrorContains(t, result.Skipped[0], damaged)
}

func TestARunResumesAndAddsNoDuplicateFinding(t *testing.T) {
	options := dot("dot:unclamped")
	options.Out = t.TempDir()
	first := run(t, options)
	files := recordingsIn(t, options.Out)

	options.Frames = 1
	second := run(t, options)
	assert.Equal(t, first.Findings, second.Findings)
	assert.Equal(t, first.GoalsReached, second.GoalsReached)
	assert.Subset(t, recordingsIn(t, options.Out), files)
	assert.Len(t, recordingsIn(t, filepath.Join(options.Out, "findings")), 1)
}

func TestAKnownFailureIsNotNewWhileItsRecordingFails(t *testing.T) {
	path := replaytest.Record(t, testgame.Open, "dot:unclamped,speed=3", "7 right")
	require.NoError(t, corpus.Mark(path, true))
	findings := func(target string) []fuzz.Finding {
		options := dot(target)
		options.Corpus = []string{path}
		result := run(t, options)
		require.Len(t, result.Findings, 1)
		return result.Findings
	}
	known := findings("dot:unclamped,speed=3")[0]
	assert.True(t, known.Known)
	assert.Equal(t, path, known.Path)
	assert.False(t, findings("dot:unclamped")[0].Known, "seven slow steps no longer fail")
}

func TestAnInterruptedRunKeepsWhatItHas(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := dot("dot:unclamped")
	options.Frames = 0
	options.Out = t.TempDir()
	options.Progress = func(r *fuzz.Result) {
		if len(r.Findings) > 0 {
			interrupt()
		}
	}
	result, err := fuzz.Run(ctx, options)
	require.NoError(t, err)
	require.NotEmpty(t, result.Seeds)
	assert.ElementsMatch(t, append(result.Seeds, result.Findings[0].Path), recordingsIn(t, options.Out))
}

func TestTimeEndsARun(t *testing.T) {
	options := dot("dot")
	options.Frames = 0
	options.Time = 20 * time.Millisecond
	start := time.Now()
	run(t, options)
	assert.GreaterOrEqual(t, time.Since(start), options.Time)
}

func TestAMachineThatIsNotDeterministicIsAnError(t *testing.T) {
	frames := 0
	game := forbidding("fluke", func(*transition) bool { frames++; return frames == 100 })
	_, err := fuzz.Run(t.Context(), fuzz.Options{Open: game.Open, Frames: 1000, Workers: 1})
	assert.ErrorContains(t, err, "not deterministic")
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*fuzz.Options){
		"negative":             func(o *fuzz.Options) { o.Workers = -1 },
		`no invariant "nope"`:  func(o *fuzz.Options) { o.PlayThrough = []string{"nope"} },
		`no option or variant`: func(o *fuzz.Options) { o.Setup = core.ParseSetup("dot:nope") },
		"fuzz_test.go":         func(o *fuzz.Options) { o.Out = "fuzz_test.go" },
	} {
		options := dot("dot")
		spoil(&options)
		_, err := fuzz.Run(t.Context(), options)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheSearchGoesOnFromAScenarioPastAFaultOnItsWay(t *testing.T) {
	dir := t.TempDir()
	options := dot("dot:unclamped")
	options.Open = forbidding("halfway", func(t *transition) bool { return t.After.X == 10 }).Open
	options.Corpus = []string{filepath.Join(dir, "past.scenario"), filepath.Join(dir, "unmet.scenario")}
	require.NoError(t, os.WriteFile(options.Corpus[0], []byte("12 right\nset Star 1\n1"), 0o666))
	require.NoError(t, os.WriteFile(options.Corpus[1], []byte("1\nexpect X == 5"), 0o666))
	result := run(t, options)
	require.Equal(t, []string{"halfway", "on-screen"}, names(result.Findings))
	assert.Empty(t, result.Findings[1].Needs, "the set is dropped")
	require.Len(t, result.Skipped, 1)
	assert.ErrorContains(t, result.Skipped[0], "unmet.scenario: line 2")
}

func TestPlainPlayReplacesAFindingThatNeedsASet(t *testing.T) {
	options := dot("dot:unclamped")
	options.Out = t.TempDir()
	options.Corpus = []string{filepath.Join(t.TempDir(), "edge.scenario")}
	require.NoError(t, os.WriteFile(options.Corpus[0], []byte("1\nset X 25\n1\n"), 0o666))
	var needs [][]string
	options.Progress = func(r *fuzz.Result) {
		for _, f := range r.Findings {
			needs = append(needs, f.Needs)
		}
	}
	result := run(t, options)
	assert.Equal(t, []string{"set X 25"}, needs[0])
	require.Len(t, result.Findings, 1)
	assert.Empty(t, result.Findings[0].Needs)
	assert.Equal(t, []string{result.Findings[0].Path}, recordingsIn(t, filepath.Join(options.Out, "findings")))
}
