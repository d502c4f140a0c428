package route

import (
	"slices"

	"github.com/vblank/vblank/core"
)

// minScoreRises in one game tell play that got somewhere from a few lucky points.
const minScoreRises = 16

// A scoreHistory finds the round numbers that a score passed. They are the milestones of a game without levels.
type scoreHistory struct {
	core.StateVariable
	last, highest int64
	riseFrames    []int // since it last fell
	milestones    []Milestone
}

func (h *scoreHistory) add(frame int, score int64) {
	if score < h.last {
		h.riseFrames = nil
	} else if score > h.last {
		h.riseFrames = append(h.riseFrames, frame)
	}
	if round := roundDown(score); round > h.highest && len(h.riseFrames) >= minScoreRises {
		h.milestones = append(h.milestones, Milestone{Frame: frame, Values: []Value{{h.StateVariable, round}}, riseFrames: h.riseFrames})
	}
	h.last, h.highest = score, max(h.highest, score)
}

// roundDown keeps the first digit, so that a recording which is repaired again and again keeps the same last milestone.
func roundDown(score int64) int64 {
	unit := int64(1)
	for score/unit >= 10 {
		unit *= 10
	}
	return score / unit * unit
}

// watchScore also takes a game that scores as often, since the points for each hit may have changed.
func (m Milestone) watchScore(score core.StateVariable, from int) func(*core.Frame) bool {
	rises, _ := slices.BinarySearch(m.riseFrames, from)
	var last *int64
	return func(frame *core.Frame) bool {
		if frame.State.Memory == nil {
			return false
		}
		now := score.Int(frame.State.Memory)
		if last != nil && now < *last {
			rises = 0
		} else if last != nil && now > *last {
			rises++
		}
		last = &now
		return now >= m.Values[0].Number || rises >= len(m.riseFrames)
	}
}
