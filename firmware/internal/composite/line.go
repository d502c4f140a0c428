package composite

import "github.com/vblank/vblank/firmware/internal/avr/output"

const (
	// maxGapCycles is the longest pause within a line's pixels. The back porch,
	// which parts them from a write that ends the sync pulse, is twice as long.
	maxGapCycles = 32
	// minWrites keeps other uses of the video pin's port from passing as a line.
	minWrites = 16
)

// A line is a burst of writes to the video pin.
type line struct {
	pulseCycle     uint64 // when the sync pulse before it began
	intervalCycles int    // from the pulse before that one
	firstCycle     uint64
	lastCycle      uint64
	writes         int
	source         uint16 // the address that its first pixels were read from
	closed         bool   // its last write only turns the beam off
	// The spare words take what spills over from the widest line.
	bits [MaxWidth/64 + 2]uint64
}

// startCycles is the time from the line's sync pulse to its first pixel.
func (l *line) startCycles() int { return int(min(l.firstCycle-l.pulseCycle, MaxFieldCycles)) }

// width leaves out the write that ends the line. A shift register needs none,
// and a program that writes only whole bytes has none.
func (l *line) width() int {
	if l.closed && l.writes%8 != 0 {
		return l.writes - 1
	}
	return min(l.writes, MaxWidth)
}

// add appends count pixels from the top of bits, whose other bits are 0.
func (l *line) add(bits uint64, count int) {
	if l.writes > MaxWidth {
		return
	}
	word := l.writes >> 6
	used := uint(l.writes & 63)
	l.bits[word] |= bits >> used
	l.bits[word+1] = bits << (64 - used)
	l.writes = min(l.writes+count, MaxWidth+1)
}

// count makes a pixel of every write.
func (d *Decoder) count(runs []output.Pixels) {
	for i := range runs {
		run := &runs[i]
		if int(run.PitchCycles)+max(int(run.GapCycles), 0) > maxGapCycles {
			d.countApart(run)
			continue
		}
		if d.current.writes == 0 || run.Cycle > d.current.lastCycle+maxGapCycles {
			d.endLine()
			d.beginLine(run.Cycle, run.Source, !run.Shifted)
		}
		d.current.add(run.Bits, int(run.Count))
		d.current.lastCycle = run.CycleOf(run.Count - 1)
	}
}

// countApart takes a slow run write by write, since how the chip groups them must not matter.
func (d *Decoder) countApart(run *output.Pixels) {
	for i := range run.Count {
		d.count([]output.Pixels{run.Write(i)})
	}
}

// sample follows the pin's level, for programs that don't write every pixel.
func (d *Decoder) sample(runs []output.Pixels) {
	for _, run := range runs {
		for i := range run.Count {
			write := run.Write(i)
			d.sampleUntil(write.Cycle)
			d.level = write.Bits != 0
		}
	}
}

// sampleUntil gives the present level to the pixels whose middles come before cycle.
func (d *Decoder) sampleUntil(cycle uint64) {
	var bit uint64
	if d.level {
		bit = 1 << 63
	}
	l := &d.current
	pitch := uint64(d.config.PixelCycles)
	for l.pulseCycle != 0 && l.writes < d.config.Width {
		at := l.firstCycle + uint64(l.writes)*pitch
		if at+pitch/2 >= cycle {
			return
		}
		l.add(bit, 1)
		l.lastCycle = at
	}
}

func (d *Decoder) beginLine(cycle uint64, source uint16, closed bool) {
	l := &d.current
	*l = line{}
	l.pulseCycle = d.pulseCycle
	l.intervalCycles = d.intervalCycles
	l.firstCycle = cycle
	l.source = source
	l.closed = closed
}

func (d *Decoder) endLine() {
	isLine := d.current.writes >= minWrites || d.current.writes > 0 && d.config.PixelCycles > 0
	inField := d.HasSignal(d.current.pulseCycle) && d.current.pulseCycle >= d.fieldCycle
	if isLine && inField && len(d.lines) < MaxLines {
		d.lines = append(d.lines, d.current)
	}
	d.current.writes = 0
	d.current.pulseCycle = 0
}
