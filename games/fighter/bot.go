package fighter

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

func bots() []core.Bot[State] {
	return []core.Bot[State]{
		{Name: "expert", About: "dodges, and lines up under monsters to shoot them", New: newPilot(true)},
		{Name: "pacifist", About: "dodges but never fires, so monsters hunt it round the field", New: newPilot(false)},
	}
}

// pilot flies whichever course looks safest a little way ahead.
type pilot struct {
	armed  bool
	course [2]zone
}

func newPilot(armed bool) func(uint64) func(*State, *core.Input) {
	return func(uint64) func(*State, *core.Input) { return (&pilot{armed: armed}).fly }
}

func (p *pilot) fly(s *State, in *core.Input) {
	if s.screen != playing {
		const readingFrames = 90
		if s.screenFrames >= readingFrames {
			in.Buttons = D
		}
		return
	}
	if s.tick%4 == 0 { // the sensor is read no more often
		p.course = p.bestCourse(s)
	}
	for axis, z := range p.course {
		const countsPerZone = (slowTilt + fastTilt) / 2
		in.ADC[axis] = uint16(fixed.Clamp(s.tilt[axis].level+int16(z)*countsPerZone, 0, core.MaxSample))
	}
	if p.armed && hasShot(s) {
		in.Buttons = Fire
	}
}

// hasShot reports whether a bullet fired now would meet a monster. The last
// bullet is kept for close quarters.
func hasShot(s *State) bool {
	const closeRows = 20
	ship := s.fighter.box()
	for i := range s.monsters {
		m := &s.monsters[i]
		rows := ship.y - m.box().bottom()
		if m.live && rows >= 0 && (s.fighter.ammo > 1 || rows < closeRows) && inSights(ship, pursued(m.box(), ship, rows/2)) {
			return true
		}
	}
	return false
}

func inSights(ship, target box) bool {
	return target.overlaps(box{ship.x + fighterSize/2, 0, 1, ship.y}) && target.bottom() <= ship.y
}

// nearestAhead returns the lowest monster that is higher than the fighter, or nil.
func nearestAhead(s *State) (nearest *monster) {
	for i := range s.monsters {
		m := &s.monsters[i]
		if m.live && m.box().bottom() <= s.fighter.y && (nearest == nil || m.y > nearest.y) {
			nearest = m
		}
	}
	return nearest
}

func (p *pilot) bestCourse(s *State) (best [2]zone) {
	destination := point{startX, fieldBottom - 9} // low down, where monsters seldom get behind it
	if target := nearestAhead(s); !p.armed {
		destination.y = screenHeight / 2
	} else if target != nil {
		destination.x = target.x
	}
	hazards := s.hazards(make([]box, 0, maxHazards))
	leastCost := math.MaxInt
	for x := -fast; x <= fast; x++ {
		for y := -fast; y <= fast; y++ {
			course := [2]zone{x, y}
			soon := flown(s.fighter.box(), course, 12)
			cost := int(fixed.Abs(soon.x-destination.x)+fixed.Abs(soon.y-destination.y)) + p.danger(s.fighter.box(), course, hazards)
			if cost < leastCost {
				best = course
				leastCost = cost
			}
		}
	}
	return best
}

// danger grows as a course comes near to hazards, the more so the sooner.
// A monster that is about to be shot is none.
func (p *pilot) danger(ship box, course [2]zone, hazards []box) int {
	const (
		safeGap = 3
		urgency = 192
	)
	total := 0
	for _, frames := range [...]int16{6, 12, 24, 36} {
		there := flown(ship, course, frames)
		for _, hazard := range hazards {
			hazard = pursued(hazard, there, frames)
			if p.armed && hazard.width == monsterSize && inSights(there, hazard) {
				continue
			}
			if shortfall := int(safeGap - gap(there, hazard)); shortfall > 0 {
				total += shortfall * shortfall * int(urgency/frames)
			}
		}
	}
	return total
}

// flown returns where a course takes the fighter in so many frames.
func flown(ship box, course [2]zone, frames int16) box {
	travel := func(z zone) int16 { return z.direction() * frames / (4 - int16(fixed.Abs(z))) }
	ship.x = fixed.Clamp(ship.x+travel(course[axisX]), fieldLeft, fieldRight-fighterSize)
	ship.y = fixed.Clamp(ship.y+travel(course[axisY]), fieldTop, fieldBottom-fighterSize)
	return ship
}

// pursued returns where a hazard will be in so many frames, if nothing is in its way.
func pursued(hazard, ship box, frames int16) box {
	if hazard.width == asteroidSize {
		return hazard.moved(0, frames/6)
	}
	reach := frames / 4
	return hazard.moved(fixed.Clamp(ship.x-hazard.x, -reach, reach), fixed.Clamp(ship.y-hazard.y, -reach, reach))
}

// gap counts the pixels between two boxes, the way that a king moves: 0 if they
// touch, and less if they overlap.
func gap(a, b box) int16 {
	return max(a.x-b.x-b.width, b.x-a.x-a.width, a.y-b.y-b.height, b.y-a.y-a.height)
}

const maxHazards = maxAsteroids + maxMonsters

// hazards appends the squares of the live asteroids and monsters to dst.
func (s *State) hazards(dst []box) []box {
	for r := range s.hazardRects {
		dst = append(dst, box{int16(r.Min.X), int16(r.Min.Y), int16(r.Dx()), int16(r.Dy())})
	}
	return dst
}
