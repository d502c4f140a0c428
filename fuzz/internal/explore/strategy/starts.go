package strategy

import "github.com/vblank/vblank/fuzz/internal/explore/rollout"

// startPatienceFrames is how long a walk from a start goes on without a discovery, at first.
const startPatienceFrames = 2048

// Starts walks from each of some states in turn, such as the beginning of each level.
// All get the same time, since levels that differ only in data make few discoveries.
type Starts struct {
	*Env
	// AfterFrames keeps it idle until the search has played so many.
	AfterFrames int64

	starts []*rollout.State
	walks  []*walk
	next   int
}

// Add adds a start.
func (s *Starts) Add(start *rollout.State) {
	s.starts = append(s.starts, start)
	s.walks = append(s.walks, &walk{})
}

// HasWork implements [Strategy].
func (s *Starts) HasWork() bool { return len(s.starts) > 0 && s.Frames >= s.AfterFrames }

// Plan implements [Strategy].
func (s *Starts) Plan(frames int) (jobs []Job) {
	patienceFrames := max(startPatienceFrames, s.Frames/int64(8*len(s.walks)))
	for ; frames > 0 && len(jobs) < len(s.walks); s.next = (s.next + 1) % len(s.walks) {
		w := s.walks[s.next]
		if w.end == nil || int64(w.idleFrames) > patienceFrames {
			*w = walk{end: s.starts[s.next]}
		}
		jobs = append(jobs, w.job(s.Env, min(frames, MaxRolloutFrames), false))
		frames -= MaxRolloutFrames
	}
	return jobs
}

// Count implements [Strategy].
func (s *Starts) Count(census *rollout.Census) {
	for i, start := range s.starts {
		census.Add(start)
		census.Add(s.walks[i].end)
	}
}
