package explore

import "slices"

// A cell is what the archive knows of one landmark key.
type cell struct {
	key    uint64
	family uint8
	// pinned cells are never evicted.
	pinned bool
	score  int64
	// best is the shortest way to the highest score.
	best *state
	// alternates are other states of the cell, whatever their score. The best one
	// may be doomed, and these move on for as long as they survive.
	alternates [3]*state
	lead       *lead // nil unless the cell is a comparison's

	// picks counts the rollouts from the cell since its score last rose, and
	// visits the other rollouts that have matched that score.
	picks, visits int
	improvements  int
	// laterSiblings is how many more cells of the family the same rollout went on to find.
	laterSiblings int
}

func (c *cell) beatenBy(score int64, depthFrames int) bool {
	return c == nil || score > c.score || score == c.score && depthFrames < c.best.depthFrames
}

type archive struct {
	byKey  map[uint64]*cell
	cells  []*cell // oldest first
	memory memoryEstimate
}

// absorb merges what a rollout from a cell observed. It returns the new cells,
// and whether a score rose in the family of that cell.
func (a *archive) absorb(observations []observation, origin *cell) (added []*cell, improved bool) {
	known := len(a.cells)
	for _, o := range observations {
		switch c := a.byKey[o.Key]; {
		case c == nil:
			a.add(o)
		case o.state != nil && c.beatenBy(o.Score, o.state.depthFrames):
			if o.Score > c.score {
				c.raiseScore(o.Score)
				improved = improved || origin != nil && c.family == origin.family
			}
			c.best = o.state
			a.memory.count(o.state)
		case o.Score >= c.score && c != origin:
			c.visits++
		}
	}
	added = a.cells[known:]
	var laterByFamily [256]int
	for _, c := range slices.Backward(added) {
		c.laterSiblings = laterByFamily[c.family]
		laterByFamily[c.family]++
	}
	return added, improved
}

func (a *archive) add(o observation) {
	c := &cell{key: o.Key, family: o.Family, pinned: o.pinned, score: o.Score, best: o.state}
	a.byKey[c.key] = c
	a.cells = append(a.cells, c)
	a.memory.bytes += cellBytes
	a.memory.count(o.state)
}

func (c *cell) raiseScore(score int64) {
	c.score = score
	c.improvements++
	c.picks = 0
	c.visits = 0
}
