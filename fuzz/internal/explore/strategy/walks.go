package strategy

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/replay"
)

const (
	walkRolloutFrames = MaxRolloutFrames / 2
	// walkPatienceFrames is how long a walk goes on without a discovery.
	walkPatienceFrames = 4096
	// One walk in so many starts by cycling the power, to play on from what the game has saved.
	walksPerPowerCycle = 6
)

// Walks plays long random games from recent discoveries. Firmware's memory gives
// new cells on every side, so [Cells] alone would stay near power-on, and never see
// what takes minutes to come, such as the end of a level or a game.
type Walks struct {
	*Env
	walks []*walk
}

// A walk is one game, played a rollout at a time.
type walk struct {
	end *rollout.State // nil if it must start again
	// idleFrames counts those since its last discovery, up to patienceFrames.
	idleFrames, patienceFrames int
}

func (w *walk) isOver() bool { return w.end == nil || w.idleFrames >= w.patienceFrames }

// HasWork implements [Strategy].
func (s *Walks) HasWork() bool { return len(s.Archive.Discoveries) > 0 }

// Plan implements [Strategy]. The first walk goes faster, and its patience grows with the search.
func (s *Walks) Plan(frames int) (jobs []Job) {
	for i := 0; frames > 0; i++ {
		if i == len(s.walks) {
			s.walks = append(s.walks, &walk{})
		}
		w, length, cyclesPower := s.walks[i], walkRolloutFrames, false
		if w.isOver() {
			*w = walk{end: s.RecentDiscovery().Last, patienceFrames: walkPatienceFrames}
			cyclesPower = !s.Generator.NoPowerCycle && s.Random.IntN(walksPerPowerCycle) == 0
		}
		if i == 0 {
			length, w.patienceFrames = 2*length, max(walkPatienceFrames, int(min(s.Frames/8, replay.MaxFrames)))
		}
		jobs = append(jobs, w.job(s.Env, min(length, frames), cyclesPower))
		frames -= length
	}
	return jobs
}

// Count implements [Strategy].
func (s *Walks) Count(census *rollout.Census) {
	for _, w := range s.walks {
		census.Add(w.end)
	}
}

func (w *walk) job(env *Env, frames int, cyclesPower bool) Job {
	from := env.WithRoom(w.end)
	return Job{frames, func(ctx context.Context, worker *rollout.Worker, random *rand.Rand) []Played {
		r := &rollout.Rollout{From: from, Runs: env.Generator.GenerateVaried(random, from.LastInput, frames)}
		if in := from.LastInput; cyclesPower {
			in.PowerCycle = true
			r.Runs = slices.Concat(replay.Runs{{Frames: 1, Input: in}}, r.Runs.Between(1, frames))
		}
		worker.Play(ctx, r)
		w.end = nil
		if r.StoppedBy == "" && r.PlayedFrames > 0 {
			w.end = worker.State()
		}
		return []Played{{Rollout: r, Learn: func(gain archive.Gain) {
			if env.lastWalked == nil || env.Random.IntN(2) == 0 {
				env.lastWalked = w.end
			}
			w.idleFrames += r.CostFrames
			if gain.Discovery != nil {
				w.idleFrames = 0
			}
		}}}
	}}
}
