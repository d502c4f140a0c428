package invasion

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

var expert = core.Bot[State]{
	Name:  "expert",
	About: "shoots what can be broken, and is in a gap when a row arrives",
	New:   func(uint64) func(*State, *core.Input) { return (&pilot{lane: laneCount / 2}).fly },
}

// pilot is the expert's memory: the lane over which it holds its hand.
type pilot struct{ lane int }

func (p *pilot) fly(s *State, in *core.Input) {
	// Moving the hand between means puts the ship nowhere but in the two lanes.
	if s.sensor.samples == 0 && s.screen == playing {
		p.lane = p.chooseLane(s)
	}
	in.ADC[sensorChannel] = sampleFor(shipXIn(p.lane))
	in.Buttons = p.chooseButton(s) &^ s.buttons.Held
}

// chooseLane returns the nearest safe lane with a target in it, or else the nearest safe one.
func (p *pilot) chooseLane(s *State) int {
	arriving := s.paceFrames-s.waitedFrames <= 2*samplesPerMean
	best := p.lane
	bestCost := 2 * laneCount
	for lane := range laneCount {
		if s.rows[shipRow][lane] != gap || arriving && s.rows[shipRow-1][lane] != gap {
			continue
		}
		cost := fixed.Abs(lane - p.lane)
		if _, found := weaponForTarget(s, lane); !found {
			cost += laneCount
		}
		if cost < bestCost {
			best = lane
			bestCost = cost
		}
	}
	return best
}

func (p *pilot) chooseButton(s *State) core.Buttons {
	const readingFrames = 90
	if s.screen != playing {
		if s.screenFrames < readingFrames {
			return 0
		}
		return Fire
	}
	needed, found := weaponForTarget(s, p.lane)
	switch {
	case !found:
		return 0
	case needed != s.weapon:
		return Switch
	case int(s.shipX) == shipXIn(p.lane):
		return Fire
	}
	return 0
}

// weaponForTarget returns what would destroy the lowest object in a lane now,
// unless a shot is already on its way.
func weaponForTarget(s *State, lane int) (needed weapon, found bool) {
	for i := range s.shots {
		if s.shots[i].flying && s.shots[i].lane() == lane {
			return gun, false
		}
	}
	target := s.lowestObject(lane)
	if target == strongMonster {
		return rocket, s.reloadFrames == 0
	}
	return gun, gun.destroys(target)
}

func shipXIn(lane int) int { return lane*cellWidth + (cellWidth-shipWidth)/2 }

// sampleFor returns the lowest reading that scales to a ship's x.
func sampleFor(x int) uint16 {
	return uint16(((x+sensorOffset)<<8 + scaleNumerator - 1) / scaleNumerator)
}
