package novastrike

import (
	"testing"

	"github.com/vblank/vblank/core"
)

func TestInvariantsFire(t *testing.T) {
	pause := func(c console) { c.tap(C) }
	for name, fault := range map[string]struct {
		invariant string
		arrange   func(console)
		sabotage  func(*State)
	}{
		"a miscount": {"enemy-count", nil, func(s *State) { s.battle.fleet.count-- }},
		"a phantom kill": {"score", nil, func(s *State) {
			s.battle.kills = 1
			s.battle.score = killPoints
		}},
		"unearned points":   {"score", nil, func(s *State) { s.battle.score++ }},
		"a fourth life":     {"lives", nil, func(s *State) { s.battle.ships[0].lives++ }},
		"a life that leaks": {"lives", console.bomb, func(s *State) { s.battle.ships[0].lives-- }},
		"death under a shield": {
			"lives", func(c console) { c.bomb(); c.holdUnattacked(250, 0) },
			func(s *State) {
				s.battle.ships[0].phase = exploding
				s.battle.ships[0].lives = 1
			},
		},
		"motion in a pause":   {"pause-freezes", pause, func(s *State) { s.battle.fleet.x++ }},
		"drawing in a pause":  {"pause-freezes", pause, func(s *State) { s.pixels[60*stride]++ }},
		"a kill from nowhere": {"hits", nil, func(s *State) { s.battle.fleet.alive-- }},
		"a shot that is ignored": {
			"hits", func(c console) { c.aimAt(20) }, func(s *State) { s.battle.fleet.alive = allSlots },
		},
		"a shot that flies on": {
			"hits", func(c console) { c.aimAt(20) }, func(s *State) { s.battle.ships[0].shot.phase = flying },
		},
		"a bomb that is ignored": {
			"hits", func(c console) { c.battle().bombs[0] = bulletAt(centerX, bottomY) },
			func(s *State) { s.battle.ships[0].phase = exposed },
		},
		"a hole in the last ship": {"enemies-whole", nil, func(s *State) {
			x, y := s.battle.slotAt(fleetSize - 1)
			darken(s, x+2, y+1)
		}},
		"a hole in the diver": {
			"enemies-whole", func(c console) { c.launchDiver(centerX, 60) },
			func(s *State) { darken(s, centerX+1, s.battle.diver.y.Int()+4) },
		},
		"a ship that drifts":       {"ships", nil, func(s *State) { s.battle.ships[0].x++ }},
		"a shot unasked":           {"ships", nil, func(s *State) { s.battle.ships[0].shot = bulletAt(10, 60) }},
		"an explosion that stalls": {"ships", console.bomb, func(s *State) { s.battle.ships[0].phaseFrames++ }},
		"a fleet that hurries":     {"fleet", nil, func(s *State) { s.battle.fleet.x++ }},
		"a bomb from nowhere":      {"fleet", nil, func(s *State) { s.battle.bombs[0] = bulletAt(10, 60) }},
		"a diver that strays":      {"fleet", func(c console) { c.launchDiver(centerX, 60) }, func(s *State) { s.battle.diver.x++ }},
		"a level unearned":         {"level", nil, func(s *State) { s.battle.level++ }},
		"a pause unasked":          {"screens", nil, func(s *State) { s.paused = true }},
		"an early end":             {"screens", nil, func(s *State) { s.screen = wipeScreen }},
		"a pixel left behind":      {"no-litter", nil, func(s *State) { s.pixels[70*stride] = 4 }},
		"a table out of order":     {"scores-sorted", nil, func(s *State) { s.best[4].Points = 10 }},
		"a table not saved":        {"scores-sorted", nil, func(s *State) { s.best[0] = entry(10, "ABC") }},
	} {
		t.Run(name, func(t *testing.T) {
			c := inBattle(t)
			if fault.arrange != nil {
				fault.arrange(c)
			}
			c.Fires(fault.invariant, core.Input{}, fault.sabotage)
		})
	}
}

func darken(s *State, x, y int) { s.pixels[y*stride+x/8] &^= 0x80 >> (x % 8) }

func TestTheFourthFlashInASecondFires(t *testing.T) {
	c := atMenu(t, "")
	c.Allow("screens") // which no lawful play lets change so often
	hurry := func() {
		clear(c.State().pixels[:])
		c.State().screen = wipeScreen
		c.State().screenFrames = wipeFrames - 1
	}
	for range 2 {
		hurry()
		c.Wait(18)
	}
	hurry()
	c.Fires("no-flashing", core.Input{}, nil)
}
