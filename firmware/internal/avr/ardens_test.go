//go:build unix

package avr_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
)

var ardensFlag = flag.String("ardens", "", "a `PROGRAM` that plays playTaps' taps in Ardens, given IMAGE and SECONDS, and prints its seconds of CPU")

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
				ours += playTaps(b, openImage(b, path, "arduboy"))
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

// playTaps holds a button in every other tenth of a second, and returns the seconds of CPU that it all took.
func playTaps(b *testing.B, machine *firmware.Machine) float64 {
	const up, down, left, right, a, second = 0, 1, 2, 3, 4, 5
	taps := [...]int{a, second, a, right, a, up, left, down}
	in := machine.Spec().Idle()
	start := avrtest.CPUSeconds(b)
	for cycles := 0; cycles < playSeconds*core.ClockHz; {
		tenths := cycles / (core.ClockHz / 10)
		in.Buttons = core.Buttons(tenths%2) << taps[tenths/2%len(taps)]
		cycles += machine.Step(in).DurationCycles
	}
	return avrtest.CPUSeconds(b) - start
}
