package repair

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/route"
)

// A goal is what one search looks for: a waypoint, or a spot of the route from which the old input can go on.
type goal struct {
	chart     *route.Map
	waypoints []*waypoint
	standing  *route.Standing
	relapses  func(*core.Frame) bool
	// keepsTallies takes a waypoint only with all that the route had picked up by then.
	keepsTallies bool
	// These give the first frame at which the route, from the take's end up to end, is at each spot.
	exact, rough, stages map[uint64]int
	rejoinFrom, end      int
}

func (j *job) goalOf(missing []*waypoint, chart *route.Map) *goal {
	g := &goal{
		chart: chart, exact: map[uint64]int{}, rough: map[uint64]int{}, stages: map[uint64]int{},
		rejoinFrom: math.MaxInt, end: missing[len(missing)-1].frame + 1,
	}
	for _, w := range missing {
		// An expectation that holds already would be met by doing nothing.
		if w.holds != nil && (w.expectation == "" || !w.holds(j.Machine, nil)) {
			g.waypoints = append(g.waypoints, w)
		}
	}
	for n := missing[0].frame - 1; n >= max(j.Next()-1, 0); n-- {
		spot := chart.Spots[n]
		g.exact[spot.Exact], g.rough[spot.Rough], g.stages[spot.Stage] = n, n, n
	}
	return g
}

// arrival returns the frame of the route that a frame stands for, if it ends the search.
func (g *goal) arrival(m core.Machine, frame *core.Frame, spot route.Spot) (n int, isMet bool) {
	for _, w := range g.waypoints {
		if (!g.keepsTallies || spot.Stage == g.chart.Spots[w.frame].Stage) && w.holds(m, frame) {
			return w.frame, true
		}
	}
	n, isOnRoute := g.exact[spot.Exact]
	return n, isOnRoute && n >= g.rejoinFrom
}

// judge keeps a search from dying where the route did not, and from going back to the title, where a menu may choose the level.
func (g *goal) judge(m core.Machine, frame *core.Frame) fuzz.Judgement {
	spot := g.chart.SpotOf(frame)
	_, isMet := g.arrival(m, frame, spot)
	health, isSpent := g.standing.Health(frame)
	return fuzz.Judgement{
		IsMet: isMet, IsAvoided: isSpent || g.relapses(frame),
		Progress: g.progress(spot) + int64(g.standing.Gain(frame))*offRouteCells, Health: uint8(min(max(health, 0), math.MaxUint8)),
	}
}

const offRouteCells = 1024

// progress is how far along the route a spot is. Off the route, each rough spot has its own
// value below where its stage begins, so that the search spreads out over a world that has changed.
func (g *goal) progress(spot route.Spot) int64 {
	if n, isOnRoute := g.rough[spot.Rough]; isOnRoute {
		return int64(n) * offRouteCells
	}
	return int64(g.stages[spot.Stage])*offRouteCells - 1 - int64(spot.Rough%(offRouteCells-1))
}
