package invasion

import "github.com/vblank/vblank/core"

const impactFrames = 12

// impact is the latest hit, which shows as a burst or a spark for a moment.
type impact struct {
	framesLeft uint8
	weapon     weapon
	target     cell
	x, y       uint8
}

func (i *impact) fade(meter *core.Meter) {
	meter.Charge(core.Compare8, 1)
	if i.framesLeft > 0 {
		meter.Charge(core.Add8, 1)
		i.framesLeft--
	}
}

func (w weapon) destroys(target cell) bool {
	return target == glass || target == weakMonster || target == strongMonster && w == rocket
}

// advanceShots moves the shots and tests each against all that it swept. Seen
// from a row, a descent is one more rise of the shot.
func (s *State) advanceShots(descended bool, meter *core.Meter) {
	if s.timedCollisions {
		s.advanceShotsOnTimer(meter)
		return
	}
	meter.Charge(core.Compare8, 2*len(s.shots))
	for i := range s.shots {
		shot := &s.shots[i]
		if !shot.flying {
			continue
		}
		closed := shot.advance(meter)
		if descended {
			closed += cellHeight
		}
		if closed > 0 {
			s.strike(shot, shotHeight+closed, meter)
		}
		shot.retireAtTop(meter)
	}
}

// strike spends a shot on the lowest object in its lane that lies within so
// many pixels down from its tip, if there is one.
func (s *State) strike(sh *shot, lengthPixels int, meter *core.Meter) {
	meter.Charge(core.Call, 1)
	meter.Charge(core.Div8, 1)
	lane := sh.lane()
	tip := int(sh.y)
	for r := shipRow; r >= 0 && rowTop(r)+objectHeight > tip; r-- {
		meter.Charge(core.Add8, 1)
		meter.Charge(core.Compare8, 3)
		if rowTop(r) < tip+lengthPixels && s.rows[r][lane] != gap {
			s.hit(sh.weapon, r, lane, meter)
			*sh = shot{}
			return
		}
	}
}

func (s *State) hit(w weapon, r, lane int, meter *core.Meter) {
	meter.Charge(core.Add8, 12)
	meter.Charge(core.Compare8, 3)
	target := s.rows[r][lane]
	s.impact = impact{framesLeft: impactFrames, weapon: w, target: target, x: uint8(objectLeft(lane)), y: uint8(rowTop(r))}
	if !w.destroys(target) {
		s.sound.Start(glanceEffect)
		return
	}
	s.rows[r][lane] = gap
	s.award(cellPoints[target], meter)
	s.sound.Start(hitEffect)
}

// shipCollides looks at the two lanes, at most, whose objects the ship can touch.
func (s *State) shipCollides(meter *core.Meter) bool {
	meter.Charge(core.Div8, 2)
	meter.Charge(core.Lookup, 2)
	left := (int(s.shipX) + objectMargin) / cellWidth
	right := (int(s.shipX) + shipWidth - 1 - objectMargin) / cellWidth
	return s.rows[shipRow][left] != gap || s.rows[shipRow][right] != gap
}
