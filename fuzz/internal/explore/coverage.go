package explore

// A Legend is a [core.Guide] that can say what some of its landmarks stand for.
type Legend interface {
	// BranchOf returns the outcome of a branch that a landmark key marks. Several keys may mark one.
	BranchOf(key uint64) (outcome int, ok bool)
	// MaximizedBy returns the expression whose highest value is the score of a key, or "".
	MaximizedBy(key uint64) string
}

// Growth is a point on the curve of a search's coverage.
type Growth struct {
	Frames int64
	// Reached counts branch outcomes, or landmarks if the machine reports no branches.
	Reached int
}

// coverage follows the branches that the search has reached.
type coverage struct {
	branches map[int]bool
	// discoveries has, for each rollout that reached new branches, its state after
	// the last of them. Their plays reach every branch between them.
	discoveries []*state
	// maximized holds the cells that keep the highest values of the user's expressions.
	maximized []*cell
	landmarks int
	curve     []Growth
}

// noteCells takes the new cells of one rollout, and reports whether any is a new branch.
func (s *Search) noteCells(added []*cell) bool {
	c := &s.coverage
	c.landmarks += len(added)
	if s.legend == nil {
		return false
	}
	var last *state
	for _, cell := range added {
		if s.legend.MaximizedBy(cell.key) != "" {
			cell.pinned = true
			c.maximized = append(c.maximized, cell)
		}
		outcome, isBranch := s.legend.BranchOf(cell.key)
		if !isBranch || c.branches[outcome] {
			continue
		}
		c.branches[outcome] = true
		if last == nil || cell.best.depthFrames > last.depthFrames {
			last = cell.best
		}
	}
	if last != nil {
		c.discoveries = append(c.discoveries, last)
	}
	return last != nil
}

// extendCurve adds a point if the coverage has grown.
func (c *coverage) extendCurve(frames int64) {
	reached := len(c.branches)
	if reached == 0 {
		reached = c.landmarks
	}
	if len(c.curve) == 0 || c.curve[len(c.curve)-1].Reached != reached {
		c.curve = append(c.curve, Growth{frames, reached})
	}
}

// Branches returns how many outcomes of branches have been reached.
func (s *Search) Branches() int { return len(s.coverage.branches) }

// Curve returns the coverage after each round in which it grew.
func (s *Search) Curve() []Growth { return s.coverage.curve }

// Maxima returns the highest value of each expression that is being maximized.
func (s *Search) Maxima() map[string]int64 {
	maxima := map[string]int64{}
	for _, c := range s.coverage.maximized {
		maxima[s.legend.MaximizedBy(c.key)] = c.score
	}
	return maxima
}
