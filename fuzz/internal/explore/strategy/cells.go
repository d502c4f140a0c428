package strategy

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/odds"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

// A rollout of length class n lasts from minRolloutFrames<<n to twice that.
const minRolloutFrames, lengthClasses = 4, 8

// Cells is Go-Explore's strategy: return to a cell, and play a little from there.
// It learns which family of cells to start from, and how long to play: a secret code
// wants many tries of a few frames, and a ball needs seconds to come back.
type Cells struct {
	*Env
	// Families, unless it is nil, are the only ones to start from.
	Families []uint8

	byFamily [256]family
	lengths  [lengthClasses]odds.Arm
}

// A family holds, while a round is planned, the cells of one sort of landmark.
type family struct {
	cells, frontier []*archive.Cell // oldest first
	rarity          odds.Distribution
	arms            [selectorCount]odds.Arm
}

const selectorCount = 3

// selectors are the ways to choose among a family's cells.
var selectors = [selectorCount]func(*family, *rand.Rand) *archive.Cell{(*family).rare, (*family).latest, (*family).highest}

// HasWork implements [Strategy].
func (s *Cells) HasWork() bool {
	return s.Families == nil || slices.ContainsFunc(s.Archive.Cells, s.takes)
}

func (s *Cells) takes(c *archive.Cell) bool {
	return s.Families == nil || slices.Contains(s.Families, c.Family)
}

// Plan implements [Strategy]. For each rollout it draws a few cells and takes the
// least used, so that a family with nothing more to give does not use up its share.
func (s *Cells) Plan(frames int) (jobs []Job) {
	const candidates = 3
	families, selectorOdds := s.sortIntoFamilies()
	lengthOdds := s.lengthOdds()
	for frames > 0 {
		var cell *archive.Cell
		var selectorArm *odds.Arm
		for range candidates {
			drawn := selectorOdds.Draw(s.Random)
			f, selector := families[drawn/selectorCount], drawn%selectorCount
			if c := selectors[selector](f, s.Random); cell == nil || c.Uses() < cell.Uses() {
				cell, selectorArm = c, &f.arms[selector]
			}
		}
		class := lengthOdds.Draw(s.Random)
		length := min(minRolloutFrames<<class+s.Random.IntN(minRolloutFrames<<class), frames)
		jobs = append(jobs, s.job(cell, length, selectorArm, &s.lengths[class]))
		frames -= length
	}
	for _, f := range families {
		f.reset()
	}
	return jobs
}

// Count implements [Strategy].
func (s *Cells) Count(*rollout.Census) {}

// sortIntoFamilies also returns a weight for each selector of each family.
func (s *Cells) sortIntoFamilies() (families []*family, selectorOdds odds.Distribution) {
	var arms []*odds.Arm
	for _, c := range s.Archive.Cells {
		if !s.takes(c) {
			continue
		}
		f := &s.byFamily[c.Family]
		if len(f.cells) == 0 {
			families = append(families, f)
			for i := range f.arms {
				arms = append(arms, &f.arms[i])
			}
		}
		f.add(c)
	}
	for _, share := range odds.Shares(arms) {
		selectorOdds = selectorOdds.With(share)
	}
	return families, selectorOdds
}

func (s *Cells) lengthOdds() (lengthOdds odds.Distribution) {
	var arms []*odds.Arm
	for class := 0; class < lengthClasses && 2*minRolloutFrames<<class <= s.RoundFrames/4; class++ {
		arms = append(arms, &s.lengths[class])
	}
	for class, share := range odds.Shares(arms) {
		lengthOdds = lengthOdds.With(share >> class) // it is frames that are shared out, not rollouts
	}
	return lengthOdds
}

func (s *Cells) job(cell *archive.Cell, frames int, selectorArm, lengthArm *odds.Arm) Job {
	from := s.WithRoom(cell.Pick(s.Random))
	return Job{frames, func(ctx context.Context, w *rollout.Worker, random *rand.Rand) []Played {
		r := &rollout.Rollout{From: from, Runs: s.Generator.Generate(random, from.LastInput, frames)}
		// This is reservoir sampling: each frame in the cell is equally likely to be the alternate.
		var alternate *rollout.State
		framesInCell := 0
		r.AfterFrame = func() {
			if slices.ContainsFunc(w.Landmarks(), func(l core.Landmark) bool { return l.Key == cell.Key }) {
				if framesInCell++; random.IntN(framesInCell) == 0 {
					alternate = w.SaveOver(alternate)
				}
			}
		}
		w.Play(ctx, r)
		return []Played{{r, cell, func(gain archive.Gain) {
			hasPaid := s.hasPaid(gain)
			selectorArm.Add(r.CostFrames, hasPaid)
			lengthArm.Add(r.CostFrames, hasPaid)
			if alternate != nil {
				cell.AddAlternate(s.Random, alternate)
			}
		}}}
	}}
}

// hasPaid takes many of firmware's cells, most of which are trivial, to be worth one discovery.
func (s *Cells) hasPaid(gain archive.Gain) bool {
	const cellsPerDiscovery = 32
	hasAdded := gain.HasImproved || gain.NewCells > 0
	return gain.Discovery != nil || hasAdded && (len(s.Archive.Discoveries) == 0 || s.Random.IntN(cellsPerDiscovery) == 0)
}

func (f *family) add(c *archive.Cell) {
	f.cells = append(f.cells, c)
	f.rarity = f.rarity.With(c.Rarity())
	if c.IsOnFrontier() || len(f.frontier) == 0 {
		f.frontier = append(f.frontier, c)
	}
}

// reset lets go of the cells, which may be evicted before the next round.
func (f *family) reset() {
	clear(f.cells)
	clear(f.frontier)
	*f = family{cells: f.cells[:0], frontier: f.frontier[:0], rarity: f.rarity[:0], arms: f.arms}
}

func (f *family) rare(r *rand.Rand) *archive.Cell { return f.cells[f.rarity.Draw(r)] }

// latest keeps trying the newest cells, however little they have given.
func (f *family) latest(r *rand.Rand) *archive.Cell { return odds.Recent(r, f.frontier) }

// highest holds a tournament, which the higher score wins, or else the rarer cell.
func (f *family) highest(r *rand.Rand) *archive.Cell {
	const maxRivals = 256
	winner := f.cells[r.IntN(len(f.cells))]
	for range inputgen.Scale(r, maxRivals) {
		rival := f.cells[r.IntN(len(f.cells))]
		if rival.Score > winner.Score || rival.Score == winner.Score && rival.Rarity() > winner.Rarity() {
			winner = rival
		}
	}
	return winner
}
