package explore

import "math/rand/v2"

// A rollout of length class n lasts from minRolloutFrames<<n to twice that.
const (
	minRolloutFrames = 4
	lengthClasses    = 8
	maxRolloutFrames = minRolloutFrames << lengthClasses
)

// A picker plans rollouts from the archive. It learns which family of landmarks
// to start from, and how long to play: a secret code wants many tries of a few
// frames, and a ball needs seconds to come back.
type picker struct {
	byFamily [256]family
	lengths  [lengthClasses]arm

	// These hold for one round. selectorOdds has a weight for each selector of each family.
	families                 []*family
	selectorOdds, lengthOdds distribution
}

// prepare readies the picker for a round of rollouts of at most limitFrames each.
func (p *picker) prepare(cells []*cell, limitFrames int) {
	var selectorArms, lengthArms []*arm
	for _, c := range cells {
		f := &p.byFamily[c.family]
		f.add(c)
		if len(f.cells) == 1 {
			p.families = append(p.families, f)
			for i := range f.arms {
				selectorArms = append(selectorArms, &f.arms[i])
			}
		}
	}
	for _, share := range shares(selectorArms) {
		p.selectorOdds = p.selectorOdds.with(share)
	}
	for class := 0; class < lengthClasses && 2*minRolloutFrames<<class <= limitFrames; class++ {
		lengthArms = append(lengthArms, &p.lengths[class])
	}
	for class, share := range shares(lengthArms) {
		p.lengthOdds = p.lengthOdds.with(share >> class) // it is frames that are shared out, not rollouts
	}
}

// finish ends the round's planning.
func (p *picker) finish() {
	for _, f := range p.families {
		f.reset()
	}
	p.families = nil
	p.selectorOdds = nil
	p.lengthOdds = nil
}

// plan draws a few cells and takes the least used, so that a family with
// nothing more to give does not use up its share.
func (p *picker) plan(r *rand.Rand) *rollout {
	const candidates = 3
	planned := &rollout{seed: r.Uint64()}
	class := p.lengthOdds.draw(r)
	for range candidates {
		drawn := p.selectorOdds.draw(r)
		f := p.families[drawn/selectorCount]
		selector := drawn % selectorCount
		c := selectors[selector](f, r)
		if planned.cell == nil || c.picks+c.visits < planned.cell.picks+planned.cell.visits {
			planned.cell = c
			planned.arms = [...]*arm{&f.arms[selector], &p.lengths[class]}
		}
	}
	planned.from = planned.cell.pickState(r)
	planned.frames = minRolloutFrames<<class + r.IntN(minRolloutFrames<<class)
	return planned
}

// pickState returns the state for a rollout. The longer the best has led nowhere, the likelier it is to be doomed.
func (c *cell) pickState(r *rand.Rand) *state {
	const patienceRollouts = 8
	c.picks++
	alternate := c.alternates[r.IntN(len(c.alternates))]
	if alternate != nil && r.IntN(c.picks+patienceRollouts) >= patienceRollouts && r.IntN(3) > 0 {
		return alternate
	}
	return c.best
}
