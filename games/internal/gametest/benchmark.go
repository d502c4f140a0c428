package gametest

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/replay"
)

// Benchmark plays a game's corpus. It reports the time of a bare step,
// and of a machine's step with every invariant and goal, as multiples of the time
// to copy and hash the framebuffer.
func Benchmark[S comparable](b *testing.B, game *core.Game[S]) {
	var stretches []*stretch[S]
	paths, err := corpus.Paths(corpusDir)
	require.NoError(b, err)
	for _, path := range paths {
		recording, err := replay.Open(path)
		require.NoError(b, err)
		stretches = append(stretches, cut(b, game, recording)...)
		require.NoError(b, recording.Close())
	}
	yardstick := newStopwatch(stretches, (*stretch[S]).copyAndHash)
	step := newStopwatch(stretches, (*stretch[S]).step)
	checked := newStopwatch(stretches, (*stretch[S]).stepMachine)
	for b.Loop() {
		for i := range stretches {
			yardstick.time(i)
			step.time(i)
			checked.time(i)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(yardstick.frameNanoseconds(), "copy+hash-ns")
	b.ReportMetric(step.frameNanoseconds()/yardstick.frameNanoseconds(), "x-step")
	b.ReportMetric(checked.frameNanoseconds()/yardstick.frameNanoseconds(), "x-checked")
	b.ReportMetric(step.allocations(), "step-allocs")
	b.ReportMetric(checked.allocations(), "checked-allocs")
}

// stretchFrames is short enough for a stretch to run, now and then, without being preempted.
const stretchFrames = 250

// stretch is a part of a recording that can be played again and again.
type stretch[S comparable] struct {
	game     *core.Game[S]
	machine  core.Machine
	snapshot []byte
	state    S
	inputs   []core.Input // as the step function sees them
	copied   []byte
	hash     uint64
}

// cut also starts a stretch at each power cycle, where the machine replaces the state.
func cut[S comparable](b *testing.B, game *core.Game[S], recording *replay.Recording) (stretches []*stretch[S]) {
	machine, err := game.Open(recording.Setup)
	require.NoError(b, err)
	var snapshot []byte
	watched := *game
	last := new(stretch[S])
	watched.Step = func(state S, in core.Input) (S, core.Output) {
		if in.PowerCycle || len(last.inputs) == stretchFrames {
			last = &stretch[S]{game: game, machine: machine, snapshot: append([]byte(nil), snapshot...), state: state}
			stretches = append(stretches, last)
		}
		last.inputs = append(last.inputs, in)
		return game.Step(state, in)
	}
	scout, err := watched.Open(recording.Setup)
	require.NoError(b, err)
	player := replay.NewPlayer(recording, scout)
	for range recording.Frames() {
		snapshot = scout.Snapshot(snapshot[:0])
		_, err := player.Next()
		require.NoError(b, err)
	}
	return stretches
}

func (s *stretch[S]) copyAndHash() {
	pixels := s.game.Picture(&s.state).Bits
	for range s.inputs {
		s.copied = append(s.copied[:0], pixels...)
		s.hash += xxh3.Hash(s.copied)
	}
}

func (s *stretch[S]) step() {
	state := s.state
	for _, in := range s.inputs {
		state, _ = s.game.Step(state, in)
	}
}

func (s *stretch[S]) stepMachine() {
	if err := s.machine.Restore(s.snapshot); err != nil {
		panic(err)
	}
	for _, in := range s.inputs {
		s.machine.Step(in)
	}
}

// stopwatch keeps the best time of one kind of work on each stretch, so other
// programs on the computer hardly show in the sum.
type stopwatch[S comparable] struct {
	stretches []*stretch[S]
	work      func(*stretch[S])
	best      []time.Duration
}

func newStopwatch[S comparable](stretches []*stretch[S], work func(*stretch[S])) *stopwatch[S] {
	w := &stopwatch[S]{stretches: stretches, work: work}
	for range stretches {
		w.best = append(w.best, math.MaxInt64)
	}
	return w
}

func (w *stopwatch[S]) time(i int) {
	start := time.Now()
	w.work(w.stretches[i])
	w.best[i] = min(w.best[i], time.Since(start))
}

func (w *stopwatch[S]) frameNanoseconds() float64 {
	var total time.Duration
	frames := 0
	for i, s := range w.stretches {
		total += w.best[i]
		frames += len(s.inputs)
	}
	return float64(total) / float64(frames)
}

// allocations counts those of one pass over the whole corpus.
func (w *stopwatch[S]) allocations() float64 {
	return testing.AllocsPerRun(1, func() {
		for _, s := range w.stretches {
			w.work(s)
		}
	})
}
