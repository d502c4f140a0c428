package invasion

import (
	"testing"

	"github.com/vblank/vblank/core"
)

// aboutToHit stops one frame before a shot reaches an object in row 9.
func aboutToHit(w weapon, target cell) func(*console) {
	return func(c *console) {
		c.arm(w)
		c.put(target, 9, restLane)
		c.press(Fire)
		c.Wait(int(risePeriodFrames[w]) - 1)
	}
}

func aboutToCrash(c *console) {
	c.put(stone, shipRow-1, restLane)
	c.Wait(slowestPaceFrames - 1)
}

func inFlight(w weapon) func(*console) {
	return func(c *console) {
		c.arm(w)
		c.press(Fire)
	}
}

func aboutToFireEarly(c *console) {
	inFlight(rocket)(c)
	c.Wait(57)
	c.hold(1, Fire)
}

func TestEachInvariantFires(t *testing.T) {
	nothing := func(*console) {}
	for _, test := range []struct {
		invariant, fault string
		arrange          func(*console)
		buttons          core.Buttons
		sabotage         func(*State)
	}{
		{"ship-position", "a pixel off", nothing, 0, func(s *State) { s.shipX++ }},
		{"debounce", "a press on its first frame", nothing, Switch, func(s *State) { s.buttons.Pressed = Switch }},
		{"no-pass-through", "glass outlives a hit", aboutToHit(gun, glass), 0, func(s *State) { s.rows[9][restLane] = glass }},
		{"no-pass-through", "stone descends past a bullet", func(c *console) {
			c.put(stone, 9, restLane)
			c.Wait(slowestPaceFrames - 5)
			c.press(Fire)
		}, 0, func(s *State) { s.shots[0] = shot{flying: true, x: 79, y: 182, ageFrames: 1} }},
		{"breakage", "stone breaks", aboutToHit(rocket, stone), 0, func(s *State) { s.rows[9][restLane] = gap }},
		{"breakage", "a bullet kills a strong monster", aboutToHit(gun, strongMonster), 0, func(s *State) { s.rows[9][restLane] = gap }},
		{"breakage", "glass goes untouched", func(c *console) { c.put(glass, 4, 0) }, 0, func(s *State) { s.rows[4][0] = gap }},
		{"shot-flight", "an early rise", inFlight(gun), 0, func(s *State) { s.shots[0].y -= risePixels }},
		{"shot-flight", "a shot vanishes", inFlight(gun), 0, func(s *State) { s.shots[0] = shot{} }},
		{"weapons", "a rocket after 59 frames", aboutToFireEarly, Fire, func(s *State) { s.shots[maxShots-1] = shot{flying: true, weapon: rocket} }},
		{"weapons", "a switch unasked", nothing, 0, func(s *State) { s.weapon = rocket }},
		{"rows", "no gap", nothing, 0, func(s *State) { s.rows[0] = row{1, 1, 1, 1, 1, 1, 1, 1} }},
		{"rows", "objects in a second row", nothing, 0, func(s *State) { s.rows[1][0] = glass }},
		{"pace", "a rise", nothing, 0, func(s *State) { s.paceFrames++ }},
		{"pace", "below 20", nothing, 0, func(s *State) { s.paceFrames = 19 }},
		{"pace", "an early descent", nothing, 0, func(s *State) { s.descents++ }},
		{"lives", "a life lost for nothing", nothing, 0, func(s *State) { s.lives-- }},
		{"lives", "a free crash", aboutToCrash, 0, func(s *State) { s.lives++ }},
		{"lives", "an overlap unnoticed", nothing, 0, func(s *State) { s.rows[shipRow][restLane] = glass }},
		{"stand", "too short", (*console).crash, 0, func(s *State) { s.screen = playing }},
		{"stand", "the clock runs", (*console).crash, 0, func(s *State) { s.waitedFrames++ }},
		{"score", "a kill unpaid", aboutToHit(gun, glass), 0, func(s *State) { s.score = 0 }},
		{"high-score", "forgotten", (*console).lose, 0, func(s *State) { s.highScore = 0 }},
		{"high-score", "not stored", (*console).lose, 0, func(s *State) { s.eeprom[0]++ }},
		{"rows", "a draw out of turn", nothing, 0, func(s *State) { s.random++ }},
		{"impact", "a hit unseen", aboutToHit(gun, stone), 0, func(s *State) { s.impact = impact{} }},
		{"impact", "sparks from nothing", nothing, 0, func(s *State) { s.impact.framesLeft++ }},
		{"screens", "a restart unasked", (*console).lose, 0, func(s *State) { s.screen = playing }},
		{"picture", "a stray pixel", nothing, 0, func(s *State) { s.pixels[2000] ^= 1 }},
	} {
		t.Run(test.invariant+"/"+test.fault, func(t *testing.T) {
			c := newGame(t, "")
			test.arrange(c)
			c.Fires(test.invariant, c.input(test.buttons), test.sabotage)
		})
	}
}
