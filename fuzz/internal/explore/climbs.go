package explore

import (
	"slices"

	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

// A climb gives way to another after so long without headway, or without a discovery.
const (
	climbPatienceFrames = 6144
	climbSpellFrames    = 12288
)

// climbs is what the search keeps of its climbs.
type climbs struct {
	active []*climb
	// reputations lets a new climb start with what others have learned of each number.
	reputations map[number]reputation
}

// A reputation is the most rungs that a number has had in any climb, and the habits that paid there.
type reputation struct {
	rungs int
	paid  inputgen.Repertoire
}

// planClimbs spends at most so many frames on climbs, in legs of a length.
func (s *Search) planClimbs(left, legFrames int) (legs []*leg) {
	// The eldest may go on for longer as the search does, since a late level can be minutes from any discovery.
	if active := s.climbs.active; len(active) > 0 && int64(active[0].fruitlessFrames) < s.Frames/16 {
		active[0].spellFrames = 0
	}
	s.climbs.active = slices.DeleteFunc(s.climbs.active, (*climb).isSpent)
	for i := 0; left > 0; i++ {
		if i == len(s.climbs.active) && !s.activateClimb() {
			break
		}
		l := &leg{climb: s.climbs.active[i], frames: min(left, legFrames), seed: s.random.Uint64()}
		legs = append(legs, l)
		left -= l.frames
	}
	return legs
}

func (c *climb) isSpent() bool {
	return c.idleFrames >= climbPatienceFrames || c.spellFrames >= climbSpellFrames
}

// activateClimb resumes the climb of a recent discovery, or else starts one there.
// It fails if that climb is under way already.
func (s *Search) activateClimb() bool {
	const rivals = 2
	d := s.recentDiscovery()
	for range rivals {
		if rival := s.recentDiscovery(); rival.promise() > d.promise() {
			d = rival
		}
	}
	if d.climb == nil {
		d.climb = newClimb(s.withRoom(d.first))
	}
	if slices.Contains(s.climbs.active, d.climb) {
		return false
	}
	d.climb.idleFrames = 0
	d.climb.spellFrames = 0
	s.climbs.active = append(s.climbs.active, d.climb)
	return true
}

// promise rises with what the discovery's climb has found, and falls with the frames that it has since played in vain.
func (d *discovery) promise() int {
	const (
		unit           = 1 << 30
		maxDiscoveries = 3
	)
	if d.climb == nil {
		return unit / climbSpellFrames
	}
	return unit / (climbSpellFrames + d.climb.fruitlessFrames) * (1 + min(d.climb.discoveries, maxDiscoveries))
}

func (s *Search) mergeTry(r *rollout, found *discovery) {
	s.climbArm.add(r.costFrames, found != nil)
	s.memory.countFootholds(r.aim.top)
	if aimed := r.aim.record; aimed != nil && aimed.earnedRungs() > s.climbs.reputations[aimed.number].rungs {
		s.climbs.reputations[aimed.number] = reputation{aimed.earnedRungs(), aimed.paid}
	}
	c := r.climb
	c.spellFrames += r.costFrames
	c.idleFrames += r.costFrames
	c.fruitlessFrames += r.costFrames
	if r.aim.isHeadway {
		c.idleFrames = 0
	}
	switch {
	case found == nil || r.aim.summit == nil:
	case found.last.depthFrames > r.aim.summit.depthFrames:
		found.first = found.last // it lies beyond the summit, as the next level does, and gets a climb of its own
	default:
		found.climb = c
		c.discoveries++
		c.spellFrames = 0
		c.fruitlessFrames = 0
	}
}
