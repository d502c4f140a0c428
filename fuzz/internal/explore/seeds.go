package explore

import (
	"cmp"
	"slices"
)

const maxExtraSeeds = 64

// Seeds returns the plays from which a later search would best go on. With the
// corpus, they reach every branch, goal and highest value that this search did.
// The deepest and the rarest landmarks follow by turns, for as long as they cost
// a fraction of the search to replay.
func (s *Search) Seeds() []Play {
	chosen := seedSet{passed: map[*segment]int{}, continued: map[position]bool{}}
	for _, discovery := range slices.Backward(s.coverage.discoveries) {
		if discovery.isCoverage {
			chosen.add(discovery.last)
		}
	}
	for _, c := range s.cells {
		if c.pinned {
			chosen.add(c.best)
		}
	}
	deepest := slices.SortedStableFunc(slices.Values(s.cells), func(a, b *cell) int { return cmp.Compare(b.best.depthFrames, a.best.depthFrames) })
	rarest := slices.SortedStableFunc(slices.Values(s.cells), func(a, b *cell) int { return cmp.Compare(b.weight(), a.weight()) })
	limitSeeds := len(chosen.ends) + maxExtraSeeds
	limitFrames := chosen.frames + (s.Frames+s.corpusFrames)/8
	for i := 0; i < len(s.cells) && len(chosen.ends) < limitSeeds && chosen.frames < limitFrames; i++ {
		chosen.add(deepest[i].best)
		chosen.add(rarest[i].best)
	}

	var plays []Play
	for _, end := range chosen.ends {
		if chosen.passed[end.segment] == end.frames && !chosen.continued[end.position] {
			plays = append(plays, end.play())
		}
	}
	return plays
}

// A seedSet gathers states, leaving out those that lie on the way to another.
type seedSet struct {
	ends   []*state
	frames int64
	passed map[*segment]int // how far into each segment the ends' plays go
	// continued holds the positions from which one of those plays goes on in another segment.
	continued map[position]bool
}

func (set *seedSet) add(s *state) {
	if s.segment.fromCorpus || set.passed[s.segment] >= s.frames {
		return
	}
	set.ends = append(set.ends, s)
	set.frames += int64(s.depthFrames)
	for p := s.position; p.segment != nil; p = p.segment.from {
		set.passed[p.segment] = max(set.passed[p.segment], p.frames)
		set.continued[p.segment.from] = true
	}
}
