package avr_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
)

var (
	boardFlag  = flag.String("board", "arduboy", "the board of the images named after -args")
	framesFlag = flag.Int("frames", 120, "how many frames of each to compare")
	ardensFlag = flag.String("ardens", "", "testdata/ardens.cpp, built against Ardens' core")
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

// playSeconds is how long each emulator plays a game from power-on, so translating counts too.
const playSeconds = 15

// BenchmarkArduboyBesideArdens plays the images named after -args, with the same taps in both emulators.
func BenchmarkArduboyBesideArdens(b *testing.B) {
	if *ardensFlag == "" {
		b.Skip("needs -args -ardens PROGRAM and some Arduboy images")
	}
	for _, path := range flag.Args() {
		b.Run(filepath.Base(path), func(b *testing.B) {
			var ours, theirs float64
			for b.Loop() {
				ours += playTaps(openImage(b, path, "arduboy")).Seconds()
				output, err := exec.CommandContext(b.Context(), *ardensFlag, path, strconv.Itoa(playSeconds)).Output()
				require.NoError(b, err)
				seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
				require.NoError(b, err)
				theirs += seconds
			}
			b.ReportMetric(theirs/ours, "x-Ardens")
		})
	}
}

// playTaps holds a button in every other tenth of a second, and returns the time that it all took.
func playTaps(machine *firmware.Machine) time.Duration {
	const up, down, left, right, a, b = 0, 1, 2, 3, 4, 5
	taps := [...]int{a, b, a, right, a, up, left, down}
	in := machine.Spec().Idle()
	start := time.Now()
	for cycles := 0; cycles < playSeconds*core.ClockHz; {
		tenths := cycles / (core.ClockHz / 10)
		in.Buttons = core.Buttons(tenths%2) << taps[tenths/2%len(taps)]
		cycles += machine.Step(in).DurationCycles
	}
	return time.Since(start)
}
