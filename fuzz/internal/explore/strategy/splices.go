package strategy

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/replay"
)

// Splices plays parts of an example from the cells that have made most progress.
type Splices struct {
	*Env
	Example replay.Runs
	// offsets has the frame of the example that came next, by the key of each cell that a splice has reached.
	offsets map[uint64]int
}

// HasWork implements [Strategy].
func (s *Splices) HasWork() bool { return len(s.Example) > 0 }

// Plan implements [Strategy]. Most splices go on from about where the example
// had got to. The others start anywhere in it, and some begin with a wait.
func (s *Splices) Plan(frames int) (jobs []Job) {
	const maxShiftFrames = 64
	var progress family
	for _, c := range s.exploredCells() {
		progress.add(c)
	}
	for exampleFrames := s.Example.Frames(); frames > 0; frames -= jobs[len(jobs)-1].Frames {
		from, offset := s.Archive.Root, 0
		if len(progress.cells) > 0 && s.Random.IntN(8) > 0 {
			cell := selectors[s.Random.IntN(selectorCount)](&progress, s.Random)
			if from, offset = cell.Best, s.offsetAt(cell, progress.cells); s.Random.IntN(4) == 0 {
				from = cell.Pick(s.Random)
			}
			from = s.WithRoom(from)
		}
		waitFrames := 0
		switch shift := inputgen.Scale(s.Random, maxShiftFrames); s.Random.IntN(5) {
		case 0:
			offset = s.Random.IntN(exampleFrames)
		case 1:
			offset = max(offset-shift, 0)
		case 2:
			offset += shift
		case 3:
			waitFrames = shift
		}
		offset %= exampleFrames
		wait := replay.Runs{}.Append(waitFrames, from.LastInput)
		runs := slices.Concat(wait, s.Example.Between(offset, offset+inputgen.Scale(s.Random, MaxRolloutFrames/16)*16))
		jobs = append(jobs, s.job(&rollout.Rollout{From: from, Runs: runs.Between(0, min(frames, MaxRolloutFrames))}, offset-waitFrames))
	}
	return jobs
}

// offsetAt returns that of a cell or, if other play has found it, of the nearest before it that a splice has reached.
func (s *Splices) offsetAt(cell *archive.Cell, all []*archive.Cell) int {
	nearest := s.Archive.Cells[0]
	for _, c := range all {
		if _, isKnown := s.offsets[c.Key]; isKnown && c.Score <= cell.Score && (c.Score > nearest.Score || c == cell) {
			nearest = c
		}
	}
	return s.offsets[nearest.Key]
}

func (s *Splices) job(r *rollout.Rollout, offset int) Job {
	learn := func(archive.Gain) {
		if s.offsets == nil {
			s.offsets = map[uint64]int{}
		}
		for _, o := range r.Observations {
			if isExplored(o.Landmark) && o.State != nil {
				s.offsets[o.Key] = max(offset+o.State.DepthFrames-r.From.DepthFrames, 0)
			}
		}
	}
	return Job{r.Runs.Frames(), func(ctx context.Context, w *rollout.Worker, _ *rand.Rand) []Played {
		w.Play(ctx, r)
		return []Played{{Rollout: r, Learn: learn}}
	}}
}

// Count implements [Strategy].
func (s *Splices) Count(*rollout.Census) {}
