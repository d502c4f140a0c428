package tape

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/games/asteroids"
	"github.com/vblank/vblank/replay"
)

const hourFrames = 60 * 60 * 60

// BenchmarkSeek views random frames of an hour's random play, variables and golden frame included.
func BenchmarkSeek(b *testing.B) {
	b.Run("game", func(b *testing.B) { benchmarkSeek(b, asteroids.Game().Open, core.Setup{}) })
	b.Run("firmware", func(b *testing.B) {
		image, err := os.ReadFile("../../../../examples/breakout/breakout.elf")
		require.NoError(b, err)
		benchmarkSeek(b, firmware.Open, core.Setup{Target: "breakout.elf", Board: "cornell32", Image: image})
	})
}

func benchmarkSeek(b *testing.B, open core.Opener, setup core.Setup) {
	m, err := open(setup)
	require.NoError(b, err)
	bot, err := core.NewBot(m, core.RandomBot)
	require.NoError(b, err)
	path := filepath.Join(b.TempDir(), "hour.vbr")
	_, err = replay.Record(path, m, func(yield func(core.Input) bool) {
		for n := 0; n < hourFrames && yield(bot()); {
			n++
		}
	})
	require.NoError(b, err)

	tape := load(b, path, open)
	start := time.Now()
	tape.Index(math.MaxInt64)
	indexing := time.Since(start)

	random := rand.New(rand.NewPCG(1, 2))
	var seeks []time.Duration
	for b.Loop() {
		start := time.Now()
		_, err := tape.View(random.IntN(hourFrames), Wants{Variables: true})
		seeks = append(seeks, time.Since(start))
		require.NoError(b, err)
	}
	b.ReportMetric(slices.Max(seeks).Seconds()*1000, "worst-ms")
	b.ReportMetric(indexing.Seconds(), "index-s")
	b.ReportMetric(float64(tape.trail.Bytes())/1e6, "snapshots-MB")
}
