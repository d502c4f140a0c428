package explore

const (
	walkRolloutFrames = 512
	// walkPatienceFrames is how long a walk goes on without a discovery.
	walkPatienceFrames = 4096
)

// A walk is one long game of random play. Firmware's memory gives new
// landmarks on every side, so the archive alone would stay near power-on, and
// never see what takes minutes to come, such as the end of a level or a game.
type walk struct {
	end        *state // nil if it must start again
	idleFrames int    // since its last discovery
}

// planWalks spends so many frames on walks.
func (s *Search) planWalks(left int) []*rollout {
	var rollouts []*rollout
	for i := 0; left > 0; i++ {
		if i == len(s.walks) {
			s.walks = append(s.walks, &walk{})
		}
		w := s.walks[i]
		if w.end == nil || w.idleFrames > walkPatienceFrames || w.end.depthFrames > maxDepthFrames {
			*w = walk{end: s.withRoom(s.recentDiscovery().last)}
		}
		r := &rollout{walk: w, from: w.end, frames: min(left, walkRolloutFrames), seed: s.random.Uint64()}
		rollouts = append(rollouts, r)
		left -= r.frames
	}
	return rollouts
}

func (s *Search) mergeWalk(r *rollout, hasFound bool) {
	s.walkArm.add(r.costFrames, hasFound)
	s.memory.count(r.end)
	r.walk.end = r.end
	r.walk.idleFrames += r.costFrames
	if hasFound {
		r.walk.idleFrames = 0
	}
}
