// Package composite turns the activity on a sync pin and a video pin into
// pictures, as a television would, and measures how well they are timed.
//
// Unlike a television it sees every write to the video pin, even one that
// leaves it black. A burst of closely spaced writes is a line and each write a
// pixel, so the geometry never depends on what is drawn, and an uneven pixel
// clock does no harm. Each field is measured on its own, so the geometry
// follows the program from one video mode to the next.
package composite

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

const (
	// MaxWidth is the widest picture: a pixel every two cycles for a whole line.
	MaxWidth = 512
	// MaxLines bounds a field, at two of PAL's.
	MaxLines = 625
	// MaxFieldCycles is how long vertical sync may stay away before the signal
	// counts as gone: 25 ms, where PAL needs 20.
	MaxFieldCycles = 400_000

	// MinVerticalPulseCycles tells a line's sync pulse, of 75 cycles, from those of
	// vertical sync, which last from 430 to a few whole lines.
	MinVerticalPulseCycles = 320
	maxVerticalPulseCycles = 8 * 1024
)

// Config overrides what the decoder would find by itself. Zero leaves a value to it.
type Config struct {
	Width, Height int
	// FirstLine is the picture's top line, counted from the start of vertical sync.
	FirstLine   int
	LinesPerRow int
	// DefaultLinesPerRow applies when the addresses that the lines read don't tell.
	DefaultLinesPerRow int
	// PixelCycles makes the decoder sample the pin at that pitch, from
	// StartCycles after each sync pulse begins, instead of counting writes.
	PixelCycles, StartCycles int
	// ToleranceCycles is how far a line may lie from the others before it is displaced.
	ToleranceCycles int
}

// A Decoder follows one video signal.
type Decoder struct {
	config Config
	state
	lines     []line // the visible lines of the field under way
	intervals []int  // between its sync pulses, in cycles

	field   Field
	scratch []int
}

type state struct {
	pulseCycle     uint64 // when sync last fell; 0 before it has
	intervalCycles int    // from the fall before that
	inVertical     bool
	fieldCycle     uint64 // when the field under way began; 0 if none has
	current        line
	level          bool // of the video pin, when sampling
}

// New returns a decoder that has seen no signal.
func New(config Config) *Decoder {
	return &Decoder{
		config:    config,
		lines:     make([]line, 0, MaxLines),
		intervals: make([]int, 0, MaxLines),
		scratch:   make([]int, 0, MaxLines),
	}
}

// Reset forgets the signal, as at power-on.
func (d *Decoder) Reset() {
	d.state = state{}
	d.beginField(0)
}

// Write takes activity on the video pin. Give it all that precedes a sync edge before that edge.
func (d *Decoder) Write(runs []output.Pixels) {
	if d.config.PixelCycles > 0 {
		d.sample(runs)
	} else {
		d.count(runs)
	}
}

// SyncFell takes the start of a sync pulse.
func (d *Decoder) SyncFell(cycle uint64) {
	if d.pulseCycle != 0 {
		d.intervalCycles = int(min(cycle-d.pulseCycle, MaxFieldCycles))
		if len(d.intervals) < MaxLines {
			d.intervals = append(d.intervals, d.intervalCycles)
		}
	}
	d.pulseCycle = cycle
	if d.config.PixelCycles > 0 {
		d.sampleUntil(cycle)
		d.endLine()
		d.beginLine(cycle+uint64(d.config.StartCycles), 0, false)
	}
}

// SyncRose takes the end of a sync pulse. If it was the first long one of
// vertical sync, SyncRose returns the field that this ends, which is valid
// until the next one.
func (d *Decoder) SyncRose(cycle uint64) *Field {
	if d.pulseCycle == 0 {
		return nil
	}
	pulseCycles := cycle - d.pulseCycle
	wasVertical := d.inVertical
	d.inVertical = pulseCycles >= MinVerticalPulseCycles && pulseCycles <= maxVerticalPulseCycles
	if wasVertical || !d.inVertical {
		return nil
	}
	d.endLine()
	d.field = Field{Picture: core.Picture{Bits: d.field.Picture.Bits[:0]}}
	if d.HasSignal(d.pulseCycle) {
		d.measure(int(d.pulseCycle - d.fieldCycle))
	}
	d.beginField(d.pulseCycle)
	return &d.field
}

// HasSignal reports whether vertical sync has come recently enough.
func (d *Decoder) HasSignal(now uint64) bool {
	return d.fieldCycle != 0 && now-d.fieldCycle < MaxFieldCycles
}

func (d *Decoder) beginField(cycle uint64) {
	d.fieldCycle = cycle
	d.lines = d.lines[:0]
	d.intervals = d.intervals[:0]
}

// Snapshot appends the decoder's state, with the part of a field that it has seen.
func (d *Decoder) Snapshot(dst []byte) []byte {
	return snapshot.AppendList(snapshot.AppendList(snapshot.Append(dst, &d.state), d.lines), d.intervals)
}

// Restore undoes Snapshot.
func (d *Decoder) Restore(r *snapshot.Reader) {
	snapshot.Read(r, &d.state)
	snapshot.ReadList(r, &d.lines)
	snapshot.ReadList(r, &d.intervals)
}
