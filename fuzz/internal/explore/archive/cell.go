package archive

import (
	"math/rand/v2"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
)

// A Cell is what the archive knows of one landmark key.
type Cell struct {
	// Landmark has the highest score, and Best is the shortest way to it.
	core.Landmark
	Best *rollout.State
	// IsPinned says that the cell is never evicted.
	IsPinned bool
	// Picks counts the rollouts from the cell since its score last rose.
	Picks int

	// alternates are other states of the cell, whatever their score. The best one
	// may be doomed, and these move on for as long as they survive.
	alternates [3]*rollout.State
	// visits counts the rollouts from elsewhere that have matched its score since that last rose.
	visits       int
	improvements int
	// laterSiblings is how many more cells of the family the same rollout went on to find.
	laterSiblings int
}

func (c *Cell) isBeatenBy(score int64, depthFrames int) bool {
	return c == nil || score > c.Score || score == c.Score && depthFrames < c.Best.DepthFrames
}

// IsOnFrontier reports whether the cell was the last of its family that a rollout found.
func (c *Cell) IsOnFrontier() bool { return c.laterSiblings == 0 }

// Uses counts the rollouts that have started in the cell or passed through it, since its score last rose.
func (c *Cell) Uses() int { return c.Picks + c.visits }

// Rarity is high for a cell that other rollouts seldom reach. It falls more slowly
// with the cell's own rollouts, since the hardest step may take many. A score
// that keeps rising is worth less, and so is one of many cells found together,
// because both are the marks of a counter.
func (c *Cell) Rarity() uint64 {
	staleness := uint64(min(1+c.visits+c.Picks/8+min(c.improvements, 8)+min(c.laterSiblings, 8), 1<<13))
	return 1 << 40 / (staleness * staleness * staleness)
}

// Pick returns the state for a rollout. The longer the best has led nowhere, the likelier it is to be doomed.
func (c *Cell) Pick(r *rand.Rand) *rollout.State {
	const patienceRollouts = 8
	c.Picks++
	alternate := c.alternates[r.IntN(len(c.alternates))]
	if alternate != nil && r.IntN(c.Picks+patienceRollouts) >= patienceRollouts && r.IntN(3) > 0 {
		return alternate
	}
	return c.Best
}

// AddAlternate keeps a state of the cell, in place of a random one.
func (c *Cell) AddAlternate(r *rand.Rand, s *rollout.State) {
	c.alternates[r.IntN(len(c.alternates))] = s
}
