package debugger_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/internal/debugger"
	"github.com/vblank/vblank/internal/probe"
)

// BenchmarkReverse sets going back in the example Breakout beside playing it forwards.
func BenchmarkReverse(b *testing.B) {
	const frames = 1000
	image, err := os.ReadFile("../../examples/breakout/breakout.elf")
	require.NoError(b, err)
	setup := core.Setup{Image: image, Board: "cornell32"}
	m, err := firmware.Open(setup)
	require.NoError(b, err)
	idle := m.Spec().Idle()
	s, err := debugger.New(setup, firmware.Open, frames+1, func(int) core.Input { return idle })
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
			for range frames {
				m.Step(idle)
			}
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
			require.Less(b, write.Frame, 10)
		})
	})
}
