//go:build unix

package avr_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/image"
)

// BenchmarkVideoBesideSimavr decodes and checks every frame, which simavr does
// not. It runs the test cards, and any Hackvision images named after -args.
func BenchmarkVideoBesideSimavr(b *testing.B) {
	simavr := avrtest.BuildSimavr(b)
	race := func(path, board, chip string) {
		b.Run(filepath.Base(path), func(b *testing.B) {
			file, err := os.ReadFile(path)
			require.NoError(b, err)
			contents, err := image.Parse(file)
			require.NoError(b, err)
			machine := openImage(b, path, board)
			in := machine.Spec().Idle()
			simavr.Race(b, chip, contents.Flash, func() { in.PowerCycle = true }, func() uint64 {
				defer func() { in = in.Held() }()
				return uint64(machine.Step(in).DurationCycles)
			})
		})
	}
	for _, card := range [][2]string{{"hackvision", "atmega328p"}, {"cornell32", "atmega32"}, {"cornell644", "atmega644"}, {"cornell1284", "atmega1284"}} {
		race("../../../examples/testcards/"+card[0]+".elf", card[0], card[1])
	}
	for _, path := range flag.Args() {
		race(path, "hackvision", "atmega328p")
	}
}
