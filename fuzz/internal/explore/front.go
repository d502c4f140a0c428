package explore

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A ledge is a foothold with the score that one number has there.
type ledge struct {
	*foothold
	score int
	// wear grows with each try from the ledge.
	wear int
	// conditions counts those of its front for which it is the best.
	conditions int
}

// conditionsPerByte are its values from 0 to 6, and any higher one.
const conditionsPerByte = 8

// A front holds the best score of a number under each small value of each byte. The
// very best is often doomed, as in a fall that carries far. The best with feet on
// the ground, or with full health, is not.
type front struct {
	byCondition []*ledge
	ledges      []*ledge
}

// offer keeps a foothold if it is the best under the value of any of some bytes.
func (f *front) offer(at *foothold, score int, indexes []int) {
	if f.byCondition == nil {
		f.byCondition = make([]*ledge, conditionsPerByte*len(at.memory))
	}
	var added *ledge
	for _, i := range indexes {
		best := &f.byCondition[conditionsPerByte*i+min(int(at.memory[i]), conditionsPerByte-1)]
		if *best != nil {
			if (*best).score >= score {
				continue
			}
			(*best).conditions--
		}
		if added == nil {
			added = &ledge{foothold: at, score: score}
			f.ledges = append(f.ledges, added)
		}
		added.conditions++
		*best = added
	}
}

// prune drops the ledges that others have displaced, and puts the highest first.
func (f *front) prune() {
	f.ledges = slices.DeleteFunc(f.ledges, func(l *ledge) bool { return l.conditions == 0 })
	slices.SortStableFunc(f.ledges, func(a, b *ledge) int { return cmp.Compare(b.score, a.score) })
}

// pick favours high ledges that are little worn.
func (f *front) pick(random *rand.Rand) *ledge {
	odds := make(distribution, 0, len(f.ledges))
	for rank, l := range f.ledges {
		odds = odds.with(1 + 1<<32/uint64((rank+4)*(rank+4))/uint64(l.wear+2))
	}
	return f.ledges[odds.draw(random)]
}
