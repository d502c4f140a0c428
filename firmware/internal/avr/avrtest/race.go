//go:build unix

package avrtest

import (
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Race is the body of a benchmark. It compares the CPU time of the same stretch from power-on, with
// which start begins, with that of simavr running flat out. The frame function returns its cycles.
func (s Simavr) Race(b *testing.B, chip string, flash []byte, start func(), frame func() uint64) {
	b.Helper()
	const stretchCycles = 80_000_000
	var ours, ratios []float64
	for b.Loop() {
		start()
		before := CPUSeconds(b)
		var cycles uint64
		for cycles < stretchCycles {
			cycles += frame()
		}
		seconds := CPUSeconds(b) - before
		theirs, err := strconv.ParseFloat(string(run(b, flash, s.driver, chip, "time", strconv.FormatUint(cycles, 10))), 64)
		require.NoError(b, err)
		ours = append(ours, float64(cycles)/seconds)
		ratios = append(ratios, theirs/seconds)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)/1e6, "Mcycles/s")
	b.ReportMetric(median(ratios), "x-simavr")
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// CPUSeconds returns the CPU time that this process has used.
func CPUSeconds(tb testing.TB) float64 {
	var usage syscall.Rusage
	require.NoError(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
