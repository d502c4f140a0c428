package composite

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

const lineCycles, topLine, startCycles = 1016, 40, 200

// A signal describes a way to send a picture.
type signal struct {
	lines, linesPerRow, pixelCycles int
	byteGapCycles                   int
	shifted, changesOnly            bool
	oneSource                       bool
	runLength                       int         // writes in a run; 1 if 0
	lateCycles                      map[int]int // by line
	afterLine                       func(n int) // lets a test interrupt
}

// send gives the decoder a field, and then enough of the next to end it.
func (s signal) send(d *Decoder, p core.Picture) (field *Field) {
	for n := range s.lines + 1 {
		start, pulse := uint64(5000+n*lineCycles), uint64(75)
		if n%s.lines < 3 {
			pulse = 940
		}
		d.SyncFell(start)
		field = d.SyncRose(start + pulse)
		if y := (n - topLine) / s.linesPerRow; n >= topLine && y < p.Height {
			d.Write(s.row(p, y, start+uint64(startCycles+s.lateCycles[n])))
		}
		if s.afterLine != nil {
			s.afterLine(n)
		}
	}
	return field
}

func (s signal) row(p core.Picture, y int, start uint64) (runs []output.Pixels) {
	source, writes := uint16(0x100+y*p.Stride()), p.Width+1
	if s.oneSource {
		source = 0x100
	}
	if s.shifted {
		writes = p.Width
	}
	for x := range writes {
		if s.changesOnly && p.Lit(x, y) == p.Lit(x-1, y) {
			continue
		}
		if x%cmp.Or(s.runLength, 1) == 0 {
			at := start + uint64(x*s.pixelCycles+x/8*s.byteGapCycles)
			runs = append(runs, output.Pixels{Cycle: at, Source: source, PitchCycles: uint16(s.pixelCycles), Shifted: s.shifted})
		}
		run := &runs[len(runs)-1]
		if p.Lit(x, y) {
			run.Bits |= 1 << 63 >> run.Count
		}
		run.Count++
	}
	return runs
}

func noise(width, height int) core.Picture {
	p, random := core.NewPicture(width, height), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			p.Bits[y*p.Stride()+x/8] |= byte(random.IntN(2)) << (7 - x%8)
		}
	}
	return p
}

var usual = Config{DefaultLinesPerRow: 2, ToleranceCycles: 8}

func TestGeometryIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		signal
		width, height int
	}{
		"TVout":             {signal{lines: 263, linesPerRow: 2, pixelCycles: 5}, 136, 98},
		"PAL, five lines":   {signal{lines: 313, linesPerRow: 5, pixelCycles: 6}, 64, 48},
		"33-cycle bytes":    {signal{lines: 262, linesPerRow: 1, pixelCycles: 4, byteGapCycles: 1, runLength: 8}, 144, 200},
		"shift register":    {signal{lines: 262, linesPerRow: 1, pixelCycles: 4, shifted: true, runLength: 8}, 160, 200},
		"odd width":         {signal{lines: 262, linesPerRow: 3, pixelCycles: 7, runLength: 7}, 100, 60},
		"one line buffer":   {signal{lines: 262, linesPerRow: 2, pixelCycles: 5, oneSource: true}, 128, 100},
		"as wide as can be": {signal{lines: 262, linesPerRow: 1, pixelCycles: 1, runLength: 3}, MaxWidth, 10},
	} {
		for _, picture := range []core.Picture{noise(c.width, c.height), core.NewPicture(c.width, c.height)} {
			field := c.send(New(usual), picture)
			require.NotNil(t, field, name)
			assert.True(t, picture.Equal(field.Picture), "%s: got %d×%d", name, field.Picture.Width, field.Picture.Height)
			assert.Equal(t, c.lines, field.Lines, name)
			assert.Zero(t, field.Displaced, name)
		}
	}
}

func TestDisplacement(t *testing.T) {
	picture := noise(128, 100)
	for late, shift := range map[int]int{8: 0, -8: 0, 10: 2, -20: -4} {
		s := signal{lines: 262, linesPerRow: 1, pixelCycles: 5, lateCycles: map[int]int{50: late}}
		field := s.send(New(usual), picture)
		if shift == 0 {
			assert.Zero(t, field.Displaced)
		} else {
			assert.Equal(t, []int{50, late}, []int{field.Displaced.Line, field.Displaced.ByCycles})
		}
		for x := range picture.Width {
			require.Equal(t, picture.Lit(x-shift, 10), field.Picture.Lit(x, 10), "%d cycles late, at x=%d", late, x)
		}
	}
}

func TestSamplingReadsAProgramThatWritesOnlyChanges(t *testing.T) {
	picture := noise(60, 50)
	config := Config{Width: 60, Height: 50, FirstLine: topLine, LinesPerRow: 4, StartCycles: startCycles, PixelCycles: 12, ToleranceCycles: 8}
	field := signal{lines: 262, linesPerRow: 4, pixelCycles: 12, changesOnly: true}.send(New(config), picture)
	assert.Equal(t, picture.String(), field.Picture.String())
}

func TestOverridesCrop(t *testing.T) {
	picture := noise(128, 100)
	config := Config{Width: 20, Height: 3, FirstLine: topLine + 4, ToleranceCycles: 8}
	got := signal{lines: 262, linesPerRow: 2, pixelCycles: 5}.send(New(config), picture).Picture
	require.Equal(t, []int{20, 3}, []int{got.Width, got.Height})
	assert.Equal(t, []byte{picture.Bits[32], picture.Bits[33], picture.Bits[34] & 0xF0}, got.Bits[:3])
}

func TestSnapshotHoldsHalfAField(t *testing.T) {
	picture, d := noise(128, 100), New(usual)
	s := signal{lines: 262, linesPerRow: 2, pixelCycles: 5, afterLine: func(int) {
		r := snapshot.NewReader(d.Snapshot(nil))
		d.Reset()
		d.Restore(r)
		require.NoError(t, r.Close())
	}}
	assert.True(t, picture.Equal(s.send(d, picture).Picture))
}

// Firmware under a fuzzer can put anything on the pins.
func TestNoiseOnThePinsStaysWithinLimits(t *testing.T) {
	random, fields := rand.New(rand.NewPCG(3, 4)), 0
	for _, config := range []Config{usual, {Width: 512, Height: 9, FirstLine: 1, StartCycles: 9, PixelCycles: 1}} {
		d, cycle := New(config), uint64(1)
		pass := func(limit int) uint64 { cycle += uint64(random.IntN(limit)); return cycle }
		for range 5000 {
			d.SyncFell(pass(1 << random.IntN(14)))
			if field := d.SyncRose(pass(340)); field != nil {
				fields++
				require.LessOrEqual(t, field.Picture.Width, MaxWidth)
				require.LessOrEqual(t, field.Picture.Height, MaxLines)
			}
			for range random.IntN(100) {
				d.Write([]output.Pixels{{Cycle: pass(4), Source: uint16(random.IntN(2)), PitchCycles: 1, Bits: output.PixelBits(0xFF), Count: 8}})
				cycle += 8
			}
		}
	}
	assert.Greater(t, fields, 100)
}
