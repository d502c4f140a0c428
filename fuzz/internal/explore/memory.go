package explore

import (
	"cmp"
	"slices"
)

// What the archive's parts take, rounded up. They are constants so that every
// architecture evicts alike.
const (
	cellBytes    = 160
	stateBytes   = 96
	segmentBytes = 80
	runBytes     = 48
	recordBytes  = 512
	pointerBytes = 8
)

// A memoryEstimate bounds the search's memory from above. It sees what is added
// but not what is freed, so a recount now and then brings it back down.
type memoryEstimate struct {
	bytes int64
	// epoch numbers the recounts, from 1.
	epoch int
}

// count adds a state and the segments that lead to it, unless they are counted already.
func (m *memoryEstimate) count(s *state) {
	if s == nil || s.countedIn == m.epoch {
		return
	}
	s.countedIn = m.epoch
	m.bytes += stateBytes + int64(len(s.snapshot))*9/8
	for seg := s.segment; seg != nil && seg.countedIn != m.epoch; seg = seg.from.segment {
		seg.countedIn = m.epoch
		m.bytes += segmentBytes + runBytes*int64(len(seg.runs))
	}
}

// countFootholds adds a foothold and those below it.
func (m *memoryEstimate) countFootholds(f *foothold) {
	for ; f != nil && f.heldIn != m.epoch; f = f.below {
		f.heldIn = m.epoch
		m.bytes += int64(len(f.memory))
		m.count(f.state)
	}
}

func (m *memoryEstimate) countClimb(c *climb) {
	if c.countedIn == m.epoch {
		return
	}
	c.countedIn = m.epoch
	for _, r := range c.records {
		m.bytes += recordBytes + pointerBytes*int64(len(r.front.byCondition))
		m.countFootholds(r.best.foothold)
		for _, l := range r.front.ledges {
			m.countFootholds(l.foothold)
		}
	}
}

// evictClimbs keeps those under way, and then the latest for as long as they fit a quarter of the memory.
func (s *Search) evictClimbs() {
	for _, c := range s.climbs.active {
		s.memory.countClimb(c)
	}
	for _, d := range slices.Backward(s.coverage.discoveries) {
		switch {
		case d.climb == nil:
		case s.memory.bytes > s.MemoryBytes/4 && d.climb.countedIn != s.memory.epoch:
			d.climb = nil
		default:
			s.memory.countClimb(d.climb)
		}
	}
}

// evict keeps the search within its memory by dropping the stalest cells. It
// leaves a quarter free, so that recounts are rare.
func (s *Search) evict() {
	if s.memory.bytes <= s.MemoryBytes {
		return
	}
	s.memory = memoryEstimate{epoch: s.memory.epoch + 1}
	s.evictClimbs()
	for _, discovery := range s.coverage.discoveries {
		s.memory.count(discovery.first)
		s.memory.count(discovery.last)
	}
	for _, w := range s.walks {
		s.memory.count(w.end)
	}
	ranked := slices.Clone(s.cells)
	slices.SortStableFunc(ranked, func(x, y *cell) int { return cmp.Compare(y.weight(), x.weight()) })
	for _, c := range ranked {
		if !c.pinned && s.memory.bytes > s.MemoryBytes/4*3 {
			delete(s.byKey, c.key)
			continue
		}
		s.memory.bytes += cellBytes
		s.memory.count(c.best)
		for _, alternate := range c.alternates {
			s.memory.count(alternate)
		}
	}
	s.cells = slices.DeleteFunc(s.cells, func(c *cell) bool { return s.byKey[c.key] == nil })
}
