package golden_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/breakout"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

// BenchmarkVerify shows how verifying scales with the corpus and with cores.
func BenchmarkVerify(b *testing.B) {
	const frames = 600
	game := breakout.Game()
	dir := b.TempDir()
	paths := make([]string, 10_000)
	for seed := range paths {
		m, err := game.Open(core.Setup{Seed: uint64(seed)})
		require.NoError(b, err)
		paths[seed] = filepath.Join(dir, fmt.Sprint(seed, ".vbr"))
		_, err = replay.Record(paths[seed], m, replay.Runs{}.Append(frames, m.Spec().Idle()).Inputs())
		require.NoError(b, err)
	}
	seconds := func(paths []string, cores int) float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		start := time.Now()
		for result := range golden.Verify(paths, game.Open, cores) {
			require.Empty(b, result.Failures())
		}
		return time.Since(start).Seconds()
	}
	var thousand, oneCore, twoCores float64
	for b.Loop() {
		thousand += seconds(paths[:1000], 1)
		oneCore += seconds(paths, 1)
		twoCores += seconds(paths, 2)
	}
	b.ReportMetric(oneCore/thousand, "10000/1000")
	b.ReportMetric(oneCore/twoCores, "2-cores/1")
}

// BenchmarkState shows what state adds to the size of two minutes' play, and to the time to verify it.
func BenchmarkState(b *testing.B) {
	const frames = 7200
	game := breakout.Game()
	var paths [2]string
	var sizes, seconds [2]float64
	for i, selection := range []core.StateSelection{{}, {Ignore: []string{"*"}}} {
		m, err := game.Open(core.Setup{State: selection})
		require.NoError(b, err)
		bot, err := core.NewBot(m, "expert")
		require.NoError(b, err)
		paths[i] = filepath.Join(b.TempDir(), "play.vbr")
		_, err = replay.Record(paths[i], m, func(yield func(core.Input) bool) {
			for n := 0; n < frames && yield(bot()); {
				n++
			}
		})
		require.NoError(b, err)
		info, err := os.Stat(paths[i])
		require.NoError(b, err)
		sizes[i] = float64(info.Size())
	}
	for b.Loop() {
		for i, path := range paths {
			start := time.Now()
			require.Empty(b, golden.VerifyFile(path, game.Open).Failures())
			seconds[i] += time.Since(start).Seconds()
		}
	}
	b.ReportMetric(sizes[0]/sizes[1], "size-ratio")
	b.ReportMetric(seconds[0]/seconds[1], "time-ratio")
}
