package explore

import (
	"math"
	"slices"
)

// A lead is a comparison that has yet to send a branch one of its ways, such as
// that of a score with the next level's.
type lead struct {
	outcomes []int
	// gap is that between its operands when they last came markedly closer.
	gap int64
}

func (c *coverage) isOpen(l *lead) bool {
	return slices.ContainsFunc(l.outcomes, func(outcome int) bool { return !c.branches[outcome] })
}

// followLeads returns the states in which a rollout closed an eighth of a lead's
// gap. A clock does that only a few times, however long it runs.
func (s *Search) followLeads(r *rollout) (closer []*state) {
	for _, o := range r.observations {
		if o.state == nil {
			continue
		}
		l := s.byKey[o.Key].lead
		if l != nil && -o.Score < l.gap-l.gap/8 && s.coverage.isOpen(l) {
			l.gap = -o.Score
			closer = append(closer, o.state)
		}
	}
	return closer
}

// closeLeads retires the cells of comparisons that have gone every way. Their
// keys stay, with a score that nothing beats, so that they do not come back.
func (s *Search) closeLeads() {
	s.cells = slices.DeleteFunc(s.cells, func(c *cell) bool {
		isClosed := c.lead != nil && !s.coverage.isOpen(c.lead)
		if isClosed {
			*c = cell{score: math.MaxInt64}
		}
		return isClosed
	})
}
