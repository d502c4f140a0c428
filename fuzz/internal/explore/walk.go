package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/replay"
)

const (
	walkRolloutFrames = 512
	// walkPatienceFrames is how long a walk goes on without a discovery.
	walkPatienceFrames = 4096
	// One walk in so many starts by cycling the power, to play on from what the game has saved.
	walksPerPowerCycle = 6
)

// A walk is one long game of random play. Firmware's memory gives new
// landmarks on every side, so the archive alone would stay near power-on, and
// never see what takes minutes to come, such as the end of a level or a game.
type walk struct {
	end        *state // nil if it must start again
	idleFrames int    // since its last discovery
	hasBegun   bool
}

// planWalks spends so many frames on walks. The first goes faster, and its patience grows with the search.
func (s *Search) planWalks(left int) []*rollout {
	var rollouts []*rollout
	for i := 0; left > 0; i++ {
		if i == len(s.walks) {
			s.walks = append(s.walks, &walk{})
		}
		frames := walkRolloutFrames
		patienceFrames := int64(walkPatienceFrames)
		if i == 0 {
			frames *= 2
			patienceFrames = max(patienceFrames, s.Frames/8)
		}
		w := s.walks[i]
		if w.end == nil || int64(w.idleFrames) > patienceFrames || w.end.depthFrames > maxDepthFrames {
			*w = walk{end: s.withRoom(s.recentDiscovery().last)}
		}
		r := &rollout{walk: w, from: w.end, frames: min(left, frames), seed: s.random.Uint64()}
		rollouts = append(rollouts, r)
		left -= r.frames
	}
	return rollouts
}

// generate returns the walk's next frames, which follow on from an input.
func (w *walk) generate(random *rand.Rand, generator inputgen.Generator, in core.Input, frames int) replay.Runs {
	if w.hasBegun || generator.NoPowerCycle || random.IntN(walksPerPowerCycle) > 0 {
		return generator.GenerateVaried(random, in, frames)
	}
	in.PowerCycle = true
	return slices.Concat(replay.Runs{{Frames: 1, Input: in}}, generator.GenerateVaried(random, in, frames-1))
}

func (s *Search) mergeWalk(r *rollout, hasFound bool) {
	s.walkArm.add(r.costFrames, hasFound)
	s.memory.count(r.end)
	r.walk.end = r.end
	r.walk.hasBegun = true
	r.walk.idleFrames += r.costFrames
	if hasFound {
		r.walk.idleFrames = 0
	}
}
