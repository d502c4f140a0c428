package fuzz

import (
	"cmp"
	"context"
	"runtime"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore"
	"github.com/vblank/vblank/internal/feedback"
	"github.com/vblank/vblank/replay"
)

// SeekOptions says where [Seek] starts, and what it looks for.
type SeekOptions struct {
	Open  core.Opener
	Setup core.Setup
	// Snapshot is that of a machine of the setup, and Last is the input of its last frame. Without one, the search starts at power-on.
	Snapshot []byte
	Last     core.Input
	// Judge is called from several goroutines, for frames in no order, so it must keep no memory.
	Judge func(core.Machine, *core.Frame) Judgement
	// Example is input that did well on another build. The search often follows it, from any of its frames.
	Example replay.Runs
	// Restrict, unless nil, replaces the buttons that the search would press.
	Restrict func(core.Buttons) core.Buttons
	// Stream picks one of the seed's sequences of random choices, so that a second try need not repeat the first.
	Stream uint64
	// Frames bounds the frames explored. Workers and PlayThrough are as in [Options].
	Frames      int64
	Workers     int
	PlayThrough []string
}

// A Judgement is what the caller of [Seek] makes of a frame.
type Judgement struct {
	// IsMet says that it is the one sought, and IsAvoided that no input may lead through it.
	IsMet, IsAvoided bool
	// Progress is how far along the way it is. Of frames with the same, the search keeps the one with most Health.
	Progress int64
	Health   uint8
}

// The landmarks of a [seeking] machine that are not steps of progress.
var (
	metLandmark      = feedback.Landmark(feedback.Explored, 1, 0, 0)
	furthestLandmark = feedback.Landmark(feedback.Explored, 2, 0, 0)
)

// Seek searches for input that ends in a frame which meets a condition, and never cycles the power except as the example
// does. If the frames run out or the context ends, it returns the input that made most progress, and false.
func Seek(ctx context.Context, o SeekOptions) (runs replay.Runs, isMet bool, err error) {
	search, err := explore.New(explore.Config{
		Open: o.open, Setup: o.Setup, Workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), MemoryBytes: DefaultMemoryBytes / 3,
		NoPowerCycle: true, PlayThrough: o.PlayThrough, Example: o.Example, Stream: o.Stream,
	})
	if err != nil {
		return nil, false, err
	}
	if o.Snapshot != nil {
		search.Archive.Root.LastInput = o.Last.Held()
	}
	for search.Frames < o.Frames && ctx.Err() == nil {
		if _, err := search.Round(ctx, o.Frames-search.Frames); err != nil {
			return nil, false, err
		}
		if met := search.Archive.Cell(metLandmark.Key); met != nil {
			return met.Best.Play().Runs.Edit(o.restrict), true, nil
		}
	}
	if furthest := search.Archive.Cell(furthestLandmark.Key); furthest != nil {
		runs = furthest.Best.Play().Runs.Edit(o.restrict)
	}
	return runs, false, nil
}

func (o SeekOptions) restrict(in *core.Input) {
	if o.Restrict != nil {
		in.Buttons = o.Restrict(in.Buttons)
	}
}

func (o SeekOptions) open(setup core.Setup) (core.Machine, error) {
	m, err := o.Open(setup)
	if err == nil && o.Snapshot != nil {
		err = m.Restore(o.Snapshot)
	}
	return &seeking{Machine: m, options: &o}, err
}

// A seeking machine adds the caller's judgement of each frame to its landmarks.
type seeking struct {
	core.Machine
	options *SeekOptions
	last    Judgement
	avoided core.Frame
}

func (m *seeking) Machines() []core.Machine { return []core.Machine{m.Machine} }

func (m *seeking) Step(in core.Input) *core.Frame {
	m.options.restrict(&in)
	frame := m.Machine.Step(in)
	if m.last = m.options.Judge(m.Machine, frame); !m.last.IsAvoided {
		return frame
	}
	m.avoided = *frame
	m.avoided.Violations = []core.Violation{{Name: "avoided"}} // which ends the rollout
	return &m.avoided
}

func (m *seeking) Landmarks(dst []core.Landmark) []core.Landmark {
	if m.last.IsMet {
		dst = append(dst, metLandmark)
	}
	furthest := furthestLandmark
	furthest.Score = m.last.Progress<<8 + int64(m.last.Health)
	return append(dst, furthest, feedback.Landmark(feedback.Explored, 0, int(m.last.Progress), furthest.Score))
}
