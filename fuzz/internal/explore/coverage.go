package explore

import "slices"

// A Legend is a [core.Guide] that can say what some of its landmarks stand for.
type Legend interface {
	// BranchOf returns the outcome of a branch that a landmark key marks. Several keys may mark one.
	BranchOf(key uint64) (outcome int, ok bool)
	// BranchesAfter returns the outcomes that depend on the comparison that a key marks,
	// or nil. Its score is the gap between the operands, negated.
	BranchesAfter(key uint64) (outcomes []int)
	// MaximizedBy returns the expression whose highest value is the score of a key, or "".
	MaximizedBy(key uint64) string
	// FlashReads returns the addresses of the data read from flash since the last Restore, in order.
	FlashReads() []uint16
	// WatchedMemory returns the bytes in which to look for progress, as they are now.
	WatchedMemory() []byte
}

// Growth is a point on the curve of a search's coverage.
type Growth struct {
	Frames int64
	// Reached counts branch outcomes, or landmarks if the machine reports no branches.
	Reached int
}

// A discovery is the stretch of a rollout in which it reached new branches, came
// closer on a lead, or read new data from flash. Levels are data, so that tells a
// new part of one from a part that is played again.
type discovery struct {
	first, last *state
	isCoverage  bool   // and not only a lead
	climb       *climb // that made it by making headway, or that starts from it; or nil
}

// coverage follows the branches and the data that the search has reached.
type coverage struct {
	branches    map[int]bool
	isFlashRead [1 << 16]bool
	// The plays of the discoveries reach all of those between them.
	discoveries []*discovery
	// maximized holds the cells that keep the highest values of the user's expressions.
	maximized []*cell
	landmarks int
	curve     []Growth
}

// noteNews takes a rollout and its new cells, and returns its discovery or nil.
func (s *Search) noteNews(r *rollout, added []*cell) *discovery {
	c := &s.coverage
	c.landmarks += len(added)
	if s.legend == nil {
		return nil
	}
	var news []*state
	for _, cell := range added {
		if s.legend.MaximizedBy(cell.key) != "" {
			cell.pinned = true
			c.maximized = append(c.maximized, cell)
		}
		if outcomes := s.legend.BranchesAfter(cell.key); outcomes != nil {
			cell.lead = &lead{outcomes, -cell.score}
		}
		outcome, isBranch := s.legend.BranchOf(cell.key)
		if isBranch && !c.branches[outcome] {
			c.branches[outcome] = true
			news = append(news, cell.best)
		}
	}
	for _, read := range r.flashReads {
		if !c.isFlashRead[read.address] {
			c.isFlashRead[read.address] = true
			news = append(news, read.state)
		}
	}
	isCoverage := len(news) > 0
	news = append(news, s.followLeads(r)...)
	if len(news) == 0 {
		return nil
	}
	found := &discovery{first: slices.MinFunc(news, byDepth), last: slices.MaxFunc(news, byDepth), isCoverage: isCoverage}
	c.discoveries = append(c.discoveries, found)
	return found
}

func (s *Search) recentDiscovery() *discovery { return drawLate(s.random, s.coverage.discoveries) }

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
