package strategy

import "github.com/vblank/vblank/fuzz/internal/explore/rollout"

// A walk from a start goes on without a discovery for at least minPatienceFrames. The most is at first longPatienceFrames.
const minPatienceFrames, longPatienceFrames = 256, 2048

// Starts walks from each of some states in turn, such as the beginning of each level.
// All get the same time, since levels that differ only in data make few discoveries.
type Starts struct {
	*Env
	// AfterFrames keeps it idle until the search has played so many.
	AfterFrames int64

	starts []*rollout.State
	walks  []*walk // the same number for each start, interleaved
	next   int
}

// Add adds a start.
func (s *Starts) Add(start *rollout.State) { s.starts = append(s.starts, start) }

// HasWork implements [Strategy].
func (s *Starts) HasWork() bool { return len(s.starts) > 0 && s.Frames >= s.AfterFrames }

// Plan implements [Strategy].
func (s *Starts) Plan(frames int) (jobs []Job) {
	for ; frames > 0; frames -= jobs[len(jobs)-1].Frames {
		if len(jobs) == len(s.walks) {
			s.next = len(s.walks)
			for range s.starts {
				s.walks = append(s.walks, &walk{})
			}
		}
		w := s.walks[s.next]
		if w.isOver() {
			*w = walk{end: s.starts[s.next%len(s.starts)], patienceFrames: s.drawPatience()}
		}
		jobs = append(jobs, w.job(s.Env, min(frames, MaxRolloutFrames, w.patienceFrames), false))
		s.next = (s.next + 1) % len(s.walks)
	}
	return jobs
}

// drawPatience gives each order of magnitude the same time, as Luby's restarts do. In
// one game a level takes minutes to scroll past, and in another the player is dead in seconds.
func (s *Starts) drawPatience() int {
	frames, most := minPatienceFrames, max(longPatienceFrames, s.Frames/int64(8*len(s.starts)))
	for int64(frames) < most && s.Random.IntN(2) == 0 {
		frames *= 2
	}
	return frames
}

// Count implements [Strategy].
func (s *Starts) Count(census *rollout.Census) {
	for _, start := range s.starts {
		census.Add(start)
	}
	for _, w := range s.walks {
		census.Add(w.end)
	}
}
