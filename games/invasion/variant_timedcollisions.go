package invasion

import "github.com/vblank/vblank/core"

var timedCollisions = core.Variant[State]{
	Name:  "timed-collisions",
	About: "shots are compared with rows every 14 frames by their current y alone, so they can cross unseen",
	Set:   func(s *State) { s.timedCollisions = true },
}

const collisionPeriodFrames = 14

// advanceShotsOnTimer moves the shots blindly, and now and then looks where they are.
func (s *State) advanceShotsOnTimer(meter *core.Meter) {
	meter.Charge(core.Add8, 1)
	meter.Charge(core.Compare8, 1+2*len(s.shots))
	s.collisionTimerFrames = (s.collisionTimerFrames + 1) % collisionPeriodFrames
	for i := range s.shots {
		shot := &s.shots[i]
		if !shot.flying {
			continue
		}
		shot.advance(meter)
		if s.collisionTimerFrames == 0 {
			s.strike(shot, shotHeight, meter)
		}
		shot.retireAtTop(meter)
	}
}
