package profile

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/replay"
)

func noProgress(int) {}

// summaryOf sums up frames with a budget of 100. A frame of 0 cycles has no
// picture, and the work of a negative one is unknown.
func summaryOf(cycles ...int) *Profile {
	p := &Profile{Range: Range{0, len(cycles) - 1}}
	for _, n := range cycles {
		frame := Frame{Work: core.Work{Cycles: max(n, -n), BudgetCycles: 100, Basis: core.Counted}, shown: n != 0, Overran: n > 100}
		if n < 0 {
			frame.Basis = core.Unknown
		}
		p.Frames = append(p.Frames, frame)
	}
	p.summarize()
	return p
}

func TestSummary(t *testing.T) {
	p := summaryOf(0, -100, 30, 70, 10, 70, 20, 0)
	assert.Equal(t, core.Counted, p.Basis)
	assert.Equal(t, []int{3, 5, 2, 6, 4}, p.Ranking)
	assert.Equal(t, []Figure{{"budget", 100}, {"median", 30}, {"99th percentile", 70}, {"worst", 70}, {"headroom", 30}}, p.Figures())

	assert.Equal(t, core.Unknown, summaryOf(10, -100, -100).Basis, "most frames are unknown")
	assert.Equal(t, core.Unknown, summaryOf(0, 0).Basis, "there is no picture")
	assert.Equal(t, []int{1}, summaryOf(10, 100, 10).Full())
}

func TestBudgetOfAStretchedFrame(t *testing.T) {
	p := summaryOf(10, 190, 10)
	p.Frames[1].BudgetCycles = 200
	p.summarize()
	assert.Equal(t, -90, p.HeadroomCycles())
}

func TestTopKeepsAFunctionThatIsGone(t *testing.T) {
	now := &Breakdown{Functions: []Function{{Name: "draw", Cycles: 50}, {Name: "beep", Cycles: 5}}}
	before := &Breakdown{Functions: []Function{{Name: "divide", Cycles: 900}, {Name: "draw", Cycles: 40}}}
	assert.Equal(t, []Function{{Name: "divide"}, {Name: "draw", Cycles: 50}}, now.Top(2, before))
}

func has(img image.Image, box image.Rectangle, ink color.RGBA) bool {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if img.At(x, y) == ink {
				return true
			}
		}
	}
	return false
}

func TestChartShowsOneSpikeAmongManyFrames(t *testing.T) {
	for _, frames := range []int{1, 3, 50_000} {
		cycles := slices.Repeat([]int{10}, frames)
		cycles[frames/2] = 150
		r := Report{Build: Build{summaryOf(cycles...), new(Breakdown)}}
		p := newPlot(nil, r)
		x, chart := p.x(frames/2), r.Chart()
		assert.True(t, has(chart, image.Rect(x, p.y(140), x+1, p.y(130)), limitInk), "%d frames", frames)
		assert.Equal(t, frames == 1, has(chart, image.Rect(p.x(0), p.y(140), p.x(0)+1, p.y(130)), limitInk), "%d frames", frames)
	}
}

// measureCard profiles 40 frames of a test card.
func measureCard(t *testing.T) *Profile {
	image, err := os.ReadFile("../../../examples/testcards/cornell32.elf")
	require.NoError(t, err)
	m, err := firmware.Open(core.Setup{Target: "card.elf", Image: image, Board: "cornell32"})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "card.vbr")
	_, err = replay.Record(path, m, replay.Runs{{Frames: 40, Input: m.Spec().Idle()}}.Inputs())
	require.NoError(t, err)
	r, err := replay.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	p, err := Measure(r, firmware.Open, Range{0, r.Frames() - 1}, noProgress)
	require.NoError(t, err)
	return p
}

func TestFunctionsAddUpToTheFrame(t *testing.T) {
	p := measureCard(t)
	b, err := p.Explain(39, false, noProgress)
	require.NoError(t, err)
	total := 0
	for _, f := range b.Functions {
		total += f.Cycles
	}
	assert.Equal(t, p.Frames[39].Cycles, total)
	assert.Contains(t, b.Functions, Function{"main", b.Cycles("main"), total})
}

func TestPprof(t *testing.T) {
	p := measureCard(t)
	b, err := p.Explain(20, true, noProgress)
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, b.WritePprof(&file, "card.elf"))
	parsed, err := pprof.Parse(&file)
	require.NoError(t, err)

	var work, inFrame, wantWork int64
	for _, sample := range parsed.Sample {
		work, inFrame = work+sample.Value[0], inFrame+sample.Value[1]
	}
	for _, frame := range p.Frames {
		wantWork += int64(frame.Cycles)
	}
	assert.Equal(t, wantWork, work)
	assert.EqualValues(t, p.Frames[20].Cycles, inFrame)
	assert.Regexp(t, `draw_bits \S*card\.c:\d\d`, parsed.String())
}
