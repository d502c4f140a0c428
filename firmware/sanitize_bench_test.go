//go:build unix

package firmware

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/image"
)

// BenchmarkSanitizedBesideSimavr runs our own images, and any that are named after -args as BOARD=FILE.
func BenchmarkSanitizedBesideSimavr(b *testing.B) {
	simavr := avrtest.BuildSimavr(b)
	own := []string{"arduboy=" + cardsFolder + "/arduboy.elf", "hackvision=" + cardsFolder + "/hackvision.elf", "cornell32=../examples/breakout/breakout.elf"}
	for _, target := range append(own, flag.Args()...) {
		board, path, _ := strings.Cut(target, "=")
		b.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(b *testing.B) {
			c := plugIn(b, setupOf(b, path, board, keys{"sanitize": "1"}))
			img, err := image.Parse(c.setup.Image)
			require.NoError(b, err)
			powerCycle := func() { c.in.PowerCycle = true }
			frame := func() uint64 { return uint64(c.play(1).DurationCycles) }
			simavr.Race(b, strings.ToLower(c.board.Chip.Name), img.Flash, powerCycle, frame)
		})
	}
}
