package composite

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/vblank/vblank/core"
)

// A Field is what lay between two vertical syncs. The first vertical sync of a
// signal ends an empty one.
type Field struct {
	// Picture is 0×0 if no line was visible.
	Picture core.Picture
	// Lines is the field's length, counted by time: inverted sync drops a pulse.
	Lines      int
	LineCycles int
	// GapCycles is the longest time between two sync pulses.
	GapCycles int
	// TopCycle and BottomCycle are when the first and last visible lines began.
	TopCycle, BottomCycle uint64
	// Displaced is the first visible line out of place, if its ByCycles is not 0.
	Displaced Displacement
}

// A Displacement is a line whose pixels came late, or early if ByCycles is negative.
type Displacement struct {
	Line     int
	Cycle    uint64 // of its first pixel
	ByCycles int
}

// geometry places a field's picture in its lines.
type geometry struct {
	width, height int
	firstLine     int
	linesPerRow   int
	startCycles   int
}

func (d *Decoder) measure(fieldCycles int) {
	if len(d.intervals) == 0 {
		return
	}
	f := &d.field
	f.LineCycles = max(median(d.intervals), 1)
	f.GapCycles = slices.Max(d.intervals)
	f.Lines = d.linesIn(fieldCycles)
	if len(d.lines) == 0 {
		return
	}
	f.TopCycle, f.BottomCycle = d.lines[0].pulseCycle, d.lines[len(d.lines)-1].pulseCycle
	d.draw(d.findGeometry())
}

// linesIn rounds a half down, so that interlaced fields all have one length.
func (d *Decoder) linesIn(cycles int) int {
	return (cycles + d.field.LineCycles*2/5) / d.field.LineCycles
}

func (d *Decoder) numberOf(l *line) int { return d.linesIn(int(l.pulseCycle - d.fieldCycle)) }

func (d *Decoder) findGeometry() geometry {
	g := geometry{
		width:       cmp.Or(d.config.Width, d.medianOf((*line).width)),
		firstLine:   cmp.Or(d.config.FirstLine, d.numberOf(&d.lines[0])),
		linesPerRow: cmp.Or(d.config.LinesPerRow, d.linesPerSource(), d.config.DefaultLinesPerRow, 1),
		startCycles: d.medianOf((*line).startCycles),
	}
	lastLine := d.numberOf(&d.lines[len(d.lines)-1])
	g.height = cmp.Or(d.config.Height, min(max(lastLine-g.firstLine, 0)/g.linesPerRow+1, MaxLines))
	return g
}

// linesPerSource returns after how many lines the program moves on to other
// memory, or 0 if it never does. A fault only ever stretches a row, so the
// shortest one counts.
func (d *Decoder) linesPerSource() int {
	shortestCycles := 0
	top := &d.lines[0]
	for i := range d.lines {
		l := &d.lines[i]
		if l.source == top.source {
			continue
		}
		if cycles := int(l.pulseCycle - top.pulseCycle); shortestCycles == 0 || cycles > 0 && cycles < shortestCycles {
			shortestCycles = cycles
		}
		top = l
	}
	return d.linesIn(shortestCycles)
}

// draw gives each row the first of its lines.
func (d *Decoder) draw(g geometry) {
	picture := &d.field.Picture
	picture.Width, picture.Height = g.width, g.height
	stride := picture.Stride()
	picture.Bits = slices.Grow(picture.Bits, stride*g.height)[:stride*g.height]
	clear(picture.Bits)
	drawn := -1
	for i := range d.lines {
		l := &d.lines[i]
		number := d.numberOf(l)
		y := (number - g.firstLine) / g.linesPerRow
		if number < g.firstLine || y >= g.height {
			continue
		}
		lateCycles := l.startCycles() - g.startCycles
		d.noteDisplacement(l, number, lateCycles)
		if y > drawn {
			drawn = y
			l.copyTo(picture.Bits[y*stride:][:stride], g.width, d.shiftOf(l, lateCycles))
		}
	}
}

// noteDisplacement adds the lateness of a line's own sync pulse to that of its pixels.
func (d *Decoder) noteDisplacement(l *line, number, lateCycles int) {
	if period := d.field.LineCycles; l.intervalCycles != period {
		lateCycles += (l.intervalCycles+period/2)%period - period/2
	}
	if d.field.Displaced.ByCycles == 0 && !d.tolerates(lateCycles) {
		d.field.Displaced = Displacement{number, l.firstCycle, lateCycles}
	}
}

func (d *Decoder) tolerates(cycles int) bool { return max(cycles, -cycles) <= d.config.ToleranceCycles }

// shiftOf returns how many pixels to the right a television would show a line.
func (d *Decoder) shiftOf(l *line, lateCycles int) int {
	if d.tolerates(lateCycles) {
		return 0
	}
	return lateCycles * (l.writes - 1) / max(int(l.lastCycle-l.firstCycle), 1)
}

// copyTo fills a black row with the line's pixels, moved to the right by shift.
func (l *line) copyTo(row []byte, width, shift int) {
	whole := 0
	if shift == 0 {
		whole = min(width, l.width()) / 8
		var bytes [MaxWidth / 8]byte
		for i := range (whole + 7) / 8 {
			binary.BigEndian.PutUint64(bytes[8*i:], l.bits[i])
		}
		copy(row, bytes[:whole])
	}
	for x := max(8*whole, shift); x < min(width, l.width()+shift); x++ {
		from := x - shift
		row[x>>3] |= byte(l.bits[from>>6]<<(from&63)>>63) << (7 - x&7)
	}
}

func (d *Decoder) medianOf(measure func(*line) int) int {
	d.scratch = d.scratch[:0]
	for i := range d.lines {
		d.scratch = append(d.scratch, measure(&d.lines[i]))
	}
	return median(d.scratch)
}

// median reorders values.
func median(values []int) int {
	slices.Sort(values)
	return values[len(values)/2]
}
