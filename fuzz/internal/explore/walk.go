package explore

import (
	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

const (
	walkRolloutFrames = 512
	// walkPatienceFrames is how long a walk goes on without reaching a new branch.
	walkPatienceFrames = 4096
)

// A walk is one long game of random play. Firmware's memory and picture give new
// landmarks on every side, so the archive alone would stay near power-on, and
// never see what takes minutes to come, such as the end of a level or a game.
type walk struct {
	end        *state // nil if it must start again
	idleFrames int    // since it last reached a new branch
}

// planWalks spends some of a round's frames on walks. They and the archive share
// by how fast each has lately found branches, but each gets at least a quarter.
func (s *Search) planWalks(roundFrames int) []*rollout {
	if len(s.coverage.discoveries) == 0 {
		return nil
	}
	walking := s.walkArm.yield()
	share := walking * 256 / max(walking+s.archiveArm.yield(), 1)
	left := roundFrames * int(min(max(share, 64), 192)) / 256
	var rollouts []*rollout
	for i := 0; left > 0; i++ {
		if i == len(s.walks) {
			s.walks = append(s.walks, &walk{})
		}
		w := s.walks[i]
		if w.end == nil || w.idleFrames > walkPatienceFrames || w.end.depthFrames > maxDepthFrames {
			*w = walk{end: s.recentDiscovery()}
		}
		r := &rollout{walk: w, from: w.end, frames: min(left, walkRolloutFrames), seed: s.random.Uint64()}
		rollouts = append(rollouts, r)
		left -= r.frames
	}
	return rollouts
}

// recentDiscovery returns a state at which a branch was first reached, more likely a late one.
func (s *Search) recentDiscovery() *state {
	discoveries := s.coverage.discoveries
	return s.withRoom(discoveries[len(discoveries)-inputgen.Scale(s.random, len(discoveries))])
}

func (s *Search) mergeWalk(r *rollout, foundBranch bool) {
	s.walkArm.add(r.playedFrames, foundBranch)
	s.memory.count(r.end)
	r.walk.end = r.end
	r.walk.idleFrames += r.playedFrames
	if foundBranch {
		r.walk.idleFrames = 0
	}
}
