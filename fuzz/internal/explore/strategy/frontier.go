package strategy

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/odds"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/internal/feedback"
)

const (
	// setbackFrames below the score that it started with end a rollout, which spares watching the player die.
	setbackFrames = 16
	// A rollout leaves an alternate in the cell that it is in about once in so many frames.
	alternateFrames = 16
	// maxDetourFrames keeps the alternates from using up a level's time.
	maxDetourFrames = 512
)

// Frontier plays on from those of the user's cells that have made most progress: the
// highest in score and, among equals, the furthest from power-on.
type Frontier struct {
	*Env
	paid inputgen.Repertoire
}

func isExplored(l core.Landmark) bool { return l.Family == feedback.Explored }

func isExploredCell(c *archive.Cell) bool { return isExplored(c.Landmark) }

func (e *Env) exploredCells() []*archive.Cell {
	return slices.DeleteFunc(slices.Clone(e.Archive.Cells), func(c *archive.Cell) bool { return !isExploredCell(c) })
}

// HasWork implements [Strategy].
func (s *Frontier) HasWork() bool { return slices.ContainsFunc(s.Archive.Cells, isExploredCell) }

// Plan implements [Strategy]. The foremost cell is often doomed, as in a fall that carries far, so each pick makes it less likely.
func (s *Frontier) Plan(frames int) (jobs []Job) {
	const leaders, unitFrames, maxUnits = 8, 32, 8
	cells := s.exploredCells()
	slices.SortStableFunc(cells, func(a, b *archive.Cell) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), rollout.ByDepth(b.Best, a.Best))
	})
	var weights odds.Distribution
	for rank, c := range cells {
		weights = weights.With(1 + 1<<48/uint64(rank+leaders)/uint64(rank+leaders)/uint64(c.Picks+2))
	}
	for ; frames > 0; frames -= jobs[len(jobs)-1].Frames {
		length := unitFrames * (1 + inputgen.Scale(s.Random, maxUnits))
		jobs = append(jobs, s.job(cells[weights.Draw(s.Random)], min(length, frames)))
	}
	return jobs
}

// job tries again after each setback, for as long as it has frames.
func (s *Frontier) job(cell *archive.Cell, frames int) Job {
	from := s.WithRoom(cell.Pick(s.Random))
	return Job{frames, func(ctx context.Context, w *rollout.Worker, random *rand.Rand) (played []Played) {
		for left := frames; left > 0; left -= max(played[len(played)-1].CostFrames, setbackFrames) {
			habit := s.Generator.NewHabit(random, &s.paid)
			r := &rollout.Rollout{From: from}
			if random.IntN(4) == 0 {
				r.Runs = s.Generator.Generate(random, from.LastInput, left)
			} else {
				r.Runs = s.Generator.Follow(random, habit, from.LastInput, left)
			}
			passed := playUntilSetback(ctx, w, random, r, cell.Score)
			played = append(played, Played{r, cell, func(gain archive.Gain) {
				if gain.Discovery != nil {
					s.paid.Remember(s.Random, habit)
				}
				if r.IsOver {
					cell.Picks++
				}
				s.addAlternates(cell, passed)
			}})
		}
		return played
	}}
}

// playUntilSetback returns some of the states on the way, each with its cell's landmark.
func playUntilSetback(ctx context.Context, w *rollout.Worker, random *rand.Rand, r *rollout.Rollout, score int64) (passed []rollout.Observation) {
	keptUpFrames := 0
	r.AfterFrame = func() {
		i := slices.IndexFunc(w.Landmarks(), isExplored)
		if i < 0 {
			return
		}
		if w.Landmarks()[i].Score >= score {
			keptUpFrames = r.PlayedFrames
		}
		r.IsOver = r.PlayedFrames > keptUpFrames+setbackFrames
		if random.IntN(alternateFrames) == 0 {
			passed = append(passed, rollout.Observation{Landmark: w.Landmarks()[i], State: w.State()})
		}
	}
	w.Play(ctx, r)
	return passed
}

// addAlternates gives cells other states than the quickest, which is often in mid-air.
func (s *Frontier) addAlternates(origin *archive.Cell, passed []rollout.Observation) {
	for _, o := range passed {
		c := s.Archive.Cell(o.Key)
		if c != nil && o.Score >= c.Score && (c == origin || o.State.DepthFrames < c.Best.DepthFrames+maxDetourFrames) {
			c.AddAlternate(s.Random, o.State)
		}
	}
}

// Count implements [Strategy].
func (s *Frontier) Count(*rollout.Census) {}
