// Package archive holds what a search has found: a cell for each landmark key,
// and on firmware the coverage and the discoveries that added to it.
package archive

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/internal/feedback"
)

// CellBytes is what a cell takes, rounded up.
const CellBytes = 160

// An Archive is safe for concurrent reading.
type Archive struct {
	// Root is the state in which the search began.
	Root *rollout.State
	// Cells and Discoveries have the oldest first.
	Cells       []*Cell
	Discoveries []*Discovery
	// Added counts the cells that there have ever been.
	Added int

	byKey    map[uint64]*Cell
	pinned   map[uint64]bool
	coverage *coverage // nil for a Go game
}

// A Gain is what a rollout added to the archive.
type Gain struct {
	NewCells int
	// HasImproved says that a score rose in the family of the cell that it started from.
	HasImproved bool
	// Discovery is nil if it made none.
	Discovery *Discovery
}

// New returns an archive of a machine's present state alone.
func New(m *rollout.Observer, setup core.Setup) *Archive {
	a := &Archive{Root: rollout.Root(m, setup), byKey: map[uint64]*Cell{}, pinned: map[uint64]bool{rollout.GoalKey(""): true}}
	for _, goal := range m.Spec().Goals {
		a.pinned[rollout.GoalKey(goal.Name)] = true
	}
	if m.Firmware != nil {
		a.coverage = &coverage{firmware: m.Firmware, branches: map[int]bool{}, explored: map[uint64]bool{}, comparisons: map[uint64]*comparison{}}
		for i := range m.Firmware.Maximized() {
			a.pinned[feedback.Landmark(feedback.Maximum, i, 0, 0).Key] = true
		}
	}
	a.add(rollout.Observation{Landmark: core.Landmark{Key: rollout.GoalKey("")}, State: a.Root})
	return a
}

// Cell returns the cell of a key, or nil.
func (a *Archive) Cell(key uint64) *Cell { return a.byKey[key] }

// IsImprovedBy implements [rollout.Known].
func (a *Archive) IsImprovedBy(l core.Landmark, depthFrames int) bool {
	return a.byKey[l.Key].isBeatenBy(l.Score, depthFrames)
}

// Merge adds what a rollout observed. The origin is the cell that it started from, or nil.
func (a *Archive) Merge(r *rollout.Result, origin *Cell) (gain Gain) {
	known := len(a.Cells)
	for _, o := range r.Observations {
		switch c := a.byKey[o.Key]; {
		case c == nil:
			a.add(o)
		case o.State != nil && c.isBeatenBy(o.Score, o.State.DepthFrames):
			if o.Score > c.Score {
				c.Score = o.Score
				c.improvements++
				c.Picks, c.visits = 0, 0
				gain.HasImproved = gain.HasImproved || origin != nil && c.Family == origin.Family
			}
			c.Best = o.State
		case o.Score >= c.Score && c != origin:
			c.visits++
		}
	}
	gain.NewCells = len(a.Cells) - known
	var laterByFamily [256]int
	for _, c := range slices.Backward(a.Cells[known:]) {
		c.laterSiblings = laterByFamily[c.Family]
		laterByFamily[c.Family]++
	}
	if gain.Discovery = a.coverage.merge(r); gain.Discovery != nil {
		a.Discoveries = append(a.Discoveries, gain.Discovery)
	}
	return gain
}

func (a *Archive) add(o rollout.Observation) {
	c := &Cell{Landmark: o.Landmark, Best: o.State, IsPinned: a.pinned[o.Key]}
	a.byKey[c.Key] = c
	a.Cells = append(a.Cells, c)
	a.Added++
}

// RarestFirst returns the cells in that order.
func (a *Archive) RarestFirst() []*Cell {
	return slices.SortedStableFunc(slices.Values(a.Cells), func(x, y *Cell) int { return cmp.Compare(y.Rarity(), x.Rarity()) })
}

// DeepestFirst returns the cells in the order of their plays' lengths.
func (a *Archive) DeepestFirst() []*Cell {
	return slices.SortedStableFunc(slices.Values(a.Cells), func(x, y *Cell) int { return rollout.ByDepth(y.Best, x.Best) })
}

// Evict adds the archive to a census, and drops the oldest discoveries and commonest cells that would take that past a limit.
func (a *Archive) Evict(census *rollout.Census, limitBytes int64) {
	// Coverage is bounded by the size of the program, but the situations that a user names are not.
	var kept []*Discovery
	for _, d := range slices.Backward(a.Discoveries) {
		if d.IsCoverage || census.Bytes < limitBytes/2 || len(kept) == 0 {
			kept = append(kept, d)
			census.Add(d.Last)
		}
	}
	slices.Reverse(kept)
	a.Discoveries = kept
	for _, c := range a.RarestFirst() {
		if !c.IsPinned && census.Bytes > limitBytes {
			delete(a.byKey, c.Key)
			continue
		}
		census.Bytes += CellBytes
		census.Add(c.Best)
		for _, alternate := range c.alternates {
			census.Add(alternate)
		}
	}
	a.Cells = slices.DeleteFunc(a.Cells, func(c *Cell) bool { return a.byKey[c.Key] == nil })
}

// Seeds returns the plays from which a later search would best go on. With those
// that were given, they reach every branch, goal and highest value in the archive.
// The deepest and the rarest cells follow by turns, until they add so many frames.
func (a *Archive) Seeds(extraFrames int64) []rollout.Play {
	const maxExtraSeeds = 64
	cover := rollout.NewCover()
	for _, d := range slices.Backward(a.Discoveries) {
		if d.IsCoverage {
			cover.Add(d.Last)
		}
	}
	for _, c := range a.Cells {
		if c.IsPinned {
			cover.Add(c.Best)
		}
	}
	deepest, rarest := a.DeepestFirst(), a.RarestFirst()
	limitSeeds := len(cover.Ends) + maxExtraSeeds
	limitFrames := cover.Frames + extraFrames
	for i := 0; i < len(a.Cells) && len(cover.Ends) < limitSeeds && cover.Frames < limitFrames; i++ {
		cover.Add(deepest[i].Best)
		cover.Add(rarest[i].Best)
	}
	return cover.Plays()
}
