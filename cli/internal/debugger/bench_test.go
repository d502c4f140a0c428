package debugger_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/internal/probe"
	"github.com/vblank/vblank/replay"
)

// BenchmarkReverse sets going back in the example Breakout beside playing it forwards.
func BenchmarkReverse(b *testing.B) {
	const frames = 1000
	image, err := os.ReadFile("../../../examples/breakout/breakout.elf")
	require.NoError(b, err)
	r, err := replay.Open("../../../examples/breakout/corpus/first-level.vbr")
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, r.Close()) })
	open := func(setup core.Setup) (core.Machine, error) {
		setup.Image = image
		return firmware.Open(setup)
	}
	s, err := debugger.Open(r, open)
	require.NoError(b, err)
	fromTheEnd := func(b *testing.B, run func()) {
		for b.Loop() {
			b.StopTimer()
			require.NoError(b, s.Seek(frames))
			b.StartTimer()
			run()
		}
	}

	b.Run("play 1000 frames", func(b *testing.B) {
		for b.Loop() {
			m, err := open(r.Setup)
			require.NoError(b, err)
			require.NoError(b, replay.NewPlayer(r, m).SeekTo(frames))
		}
	})
	b.Run("step into the frame before", func(b *testing.B) {
		fromTheEnd(b, func() {
			_, err := s.Step(b.Context(), debugger.Reverse, probe.Stops{})
			require.NoError(b, err)
			_, err = s.State()
			require.NoError(b, err)
		})
	})
	b.Run("watch back through 1000 frames", func(b *testing.B) {
		fromTheEnd(b, func() {
			write, err := s.LastWrite("guarded", frames)
			require.NoError(b, err)
			require.Zero(b, write.Frame)
		})
	})
}
