package archive

import (
	"math"
	"slices"

	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/internal/feedback"
)

// A Discovery is the last state of a rollout in which firmware reached new branches,
// came markedly closer to one, met a new situation of the user's, or read new data
// from flash. Levels are data, so that tells a new part of one from a part that is played again.
type Discovery struct {
	Last *rollout.State
	// IsCoverage says that it reached new branches or data.
	IsCoverage bool
}

// coverage is the branches and the data that the search has reached.
type coverage struct {
	firmware    feedback.Source
	branches    map[int]bool
	explored    map[uint64]bool // by key
	isFlashRead [1 << 16]bool
	comparisons map[uint64]*comparison // by key
}

// A comparison decides some branches, as that of a score with the next level's does.
type comparison struct {
	outcomes []int
	// distance is the gap between its operands when they last came markedly closer.
	distance int64
}

// merge returns a rollout's discovery, or nil.
func (c *coverage) merge(r *rollout.Result) *Discovery {
	if c == nil {
		return nil
	}
	var covering, closer []*rollout.State
	for _, o := range r.Observations {
		switch {
		case o.State == nil:
		case o.Family == feedback.Branch && !c.branches[feedback.Place(o.Landmark)]:
			c.branches[feedback.Place(o.Landmark)] = true
			covering = append(covering, o.State)
		case o.Family == feedback.Explored && !c.explored[o.Key]:
			c.explored[o.Key] = true
			closer = append(closer, o.State)
		case o.Family == feedback.Comparison && c.comesCloser(o):
			closer = append(closer, o.State)
		}
	}
	for _, read := range r.FlashReads {
		if !c.isFlashRead[read.Address] {
			c.isFlashRead[read.Address] = true
			covering = append(covering, read.State)
		}
	}
	all := slices.Concat(covering, closer)
	if len(all) == 0 {
		return nil
	}
	return &Discovery{Last: slices.MaxFunc(all, rollout.ByDepth), IsCoverage: len(covering) > 0}
}

// comesCloser reports whether a comparison closed an eighth of its distance to a
// new branch. A clock does that only a few times, however long it runs.
func (c *coverage) comesCloser(o rollout.Observation) bool {
	known := c.comparisons[o.Key]
	if known == nil {
		c.comparisons[o.Key] = &comparison{c.firmware.BranchesAfter(o.Landmark), -o.Score}
		return false
	}
	if -o.Score >= known.distance-known.distance/8 || !c.guardsNewBranch(known) {
		return false
	}
	known.distance = -o.Score
	return true
}

func (c *coverage) guardsNewBranch(known *comparison) bool {
	return slices.ContainsFunc(known.outcomes, func(outcome int) bool { return !c.branches[outcome] })
}

// HasRead implements [rollout.Known].
func (a *Archive) HasRead(flashAddress uint16) bool { return a.coverage.isFlashRead[flashAddress] }

// Branches returns how many outcomes of branches have been reached.
func (a *Archive) Branches() int {
	if a.coverage == nil {
		return 0
	}
	return len(a.coverage.branches)
}

// CountMissing returns how many of some outcomes have not been reached.
func (a *Archive) CountMissing(outcomes []int) (count int) {
	for _, outcome := range outcomes {
		if !a.coverage.branches[outcome] {
			count++
		}
	}
	return count
}

// RetireComparisons drops the cells of those that have gone every way. Their
// keys stay, with a score that nothing beats, so that they do not come back.
func (a *Archive) RetireComparisons() {
	if a.coverage == nil {
		return
	}
	a.Cells = slices.DeleteFunc(a.Cells, func(c *Cell) bool {
		known := a.coverage.comparisons[c.Key]
		isRetired := known != nil && known.outcomes != nil && !a.coverage.guardsNewBranch(known)
		if isRetired {
			*c = Cell{}
			c.Score = math.MaxInt64
		}
		return isRetired
	})
}
