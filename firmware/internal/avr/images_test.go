package avr_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
)

var (
	boardFlag  = flag.String("board", "arduboy", "the board of the images named after -args")
	framesFlag = flag.Int("frames", 120, "how many frames of each to compare")
)

func openImage(t testing.TB, path, board string) *firmware.Machine {
	t.Helper()
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	machine, err := firmware.New(core.Setup{Target: filepath.Base(path), Image: file, Board: board})
	require.NoError(t, err)
	return machine
}

func outcome(f *core.Frame) []any {
	return []any{f.Picture, f.Sound, f.DurationCycles, f.Work, f.Violations}
}

// TestImagesMatchReference plays two test cards, or any images named after -args, at random.
func TestImagesMatchReference(t *testing.T) {
	check := func(path, board string, frames int) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := openImage(t, path, board)
			want.Profile() // which keeps it on the reference path
			got := openImage(t, path, board)
			bot, err := core.NewBot(got, core.RandomBot)
			require.NoError(t, err)
			for frame := range frames {
				in := bot()
				require.Equal(t, outcome(want.Step(in)), outcome(got.Step(in)), "frame %d", frame)
				require.Equal(t, want.Snapshot(nil), got.Snapshot(nil), "frame %d", frame)
			}
		})
	}
	for _, card := range []string{"arduboy", "hackvision"} {
		check("../../../examples/testcards/"+card+".elf", card, 10)
	}
	for _, path := range flag.Args() {
		check(path, *boardFlag, *framesFlag)
	}
}
