//go:build unix

package avr

import (
	"testing"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
)

// runFrame runs a chip for a sixtieth of a second, and returns the cycles.
func runFrame(chip *rig) uint64 {
	start := chip.Cycle()
	chip.Run(start + 266_667)
	chip.Output().Clear()
	return chip.Cycle() - start
}

func BenchmarkComputeBesideSimavr(b *testing.B) {
	flash := avrtest.Compile(b, "atmega328p", "testdata/compute.c")
	chip := load(b, flash)
	avrtest.BuildSimavr(b).Race(b, "atmega328p", flash, chip.PowerCycle, func() uint64 { return runFrame(chip) })
}

func BenchmarkFeedbackBesidePlain(b *testing.B) {
	flash := avrtest.Compile(b, "atmega328p", "testdata/compute.c")
	plain, traced, feedback := load(b, flash), load(b, flash), &Feedback{}
	traced.SetFeedback(feedback)
	var seconds [2]float64
	for b.Loop() {
		for i, chip := range []*rig{plain, traced} {
			start := avrtest.CPUSeconds(b)
			for range 60 {
				feedback.Clear()
				runFrame(chip)
			}
			seconds[i] += avrtest.CPUSeconds(b) - start
		}
	}
	b.ReportMetric(seconds[0]/seconds[1], "x-plain")
}

func BenchmarkSnapshotAndRestore(b *testing.B) {
	chip := boot(b, "")
	var snapshot []byte
	for b.Loop() {
		snapshot = chip.Snapshot(snapshot[:0])
		if err := chip.Restore(snapshot); err != nil {
			b.Fatal(err)
		}
	}
}
