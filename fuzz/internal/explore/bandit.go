package explore

import (
	"math/rand/v2"
	"slices"
)

// An arm is one way of planning rollouts, as in a multi-armed bandit, with what
// it has lately gained and cost.
type arm struct{ gains, frames uint64 }

func (a *arm) add(frames int, gained bool) {
	const (
		recentGains  = 64
		recentFrames = 1 << 20
	)
	a.frames += uint64(frames)
	if gained {
		a.gains++
	}
	if a.gains > recentGains || a.frames > recentFrames {
		a.gains /= 2
		a.frames /= 2
	}
}

// yield is gains a frame. What is untried counts as promising. It is in fixed
// point, since floating point differs between architectures.
func (a *arm) yield() uint64 { return (a.gains + 1) << 32 / (a.frames + maxRolloutFrames) }

// shares weighs arms by their yields. The worst still gets some, since what pays
// changes as the search goes on.
func shares(arms []*arm) []uint64 {
	var yields []uint64
	for _, a := range arms {
		yields = append(yields, a.yield())
	}
	floor := slices.Max(yields)/8 + 1<<lengthClasses
	for i := range yields {
		yields[i] += floor
	}
	return yields
}

// A distribution holds the running totals of weights.
type distribution []uint64

func (d distribution) with(weight uint64) distribution {
	if len(d) > 0 {
		weight += d[len(d)-1]
	}
	return append(d, weight)
}

// draw returns the index of a weight, in proportion to it.
func (d distribution) draw(r *rand.Rand) int {
	i, _ := slices.BinarySearch(d, 1+r.Uint64N(d[len(d)-1]))
	return i
}
