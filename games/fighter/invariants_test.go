package fighter

import (
	"testing"
)

func TestEachInvariantFires(t *testing.T) {
	for _, fault := range []struct {
		invariant, name string
		sabotage        func(*State)
	}{
		{"movement", "fighter jumps", func(s *State) { s.fighter.x += 2 }},
		{"movement", "bullet stalls", func(s *State) { s.bullets[0].y++ }},
		{"movement", "monster jumps", func(s *State) { s.monsters[0].x += 3 }},
		{"movement", "asteroid jumps", func(s *State) { s.asteroids[0].y += 2 }},
		{"movement", "asteroid drifts", func(s *State) { s.asteroids[0].x++ }},
		{"steering", "fighter drifts", func(s *State) { s.fighter.y-- }},
		{"pace", "asteroids hurry", func(s *State) {
			s.asteroids[0].y++
			s.asteroids[1].y++
		}},
		{"pace", "monsters hurry", func(s *State) {
			s.monsters[0].x++
			s.monsters[1].x++
		}},
		{"bullets", "a fourth bullet", func(s *State) { s.fighter.ammo++ }},
		{"picture", "stray pixel", func(s *State) { s.pixels[1000] ^= 4 }},
		{"separation", "monsters merge", func(s *State) { s.monsters[1].point = s.monsters[0].point }},
		{"separation", "bullet in asteroid", func(s *State) { s.bullets[0].point = s.asteroids[0].point }},
		{"crash", "missed", func(s *State) { s.monsters[0].point = point{67, 87} }},
		{"crash", "phantom", func(s *State) { s.screen = exploding }},
		{"score", "free point", func(s *State) { s.score++ }},
		{"score", "monster vanishes", func(s *State) { s.monsters[0].live = false }},
		{"gun", "a bullet ends in the open", func(s *State) { s.bullets[0].live = false }},
		{"gun", "ready too soon", func(s *State) { s.fighter.reload = 0 }},
		{"monsters", "one flees", func(s *State) { s.monsters[0].x -= 2 }},
		{"spawns", "no draw names it", func(s *State) { s.monsters[3].live = true }},
		{"spawns", "a second draw", func(s *State) { s.random++ }},
		{"screens", "a crash without a blast", func(s *State) { s.screen = whitening }},
		{"best-score", "raised in play", func(s *State) { s.best++ }},
		{"lives", "a fourth life", func(s *State) { s.lives++ }},
		{"lives", "early game over", func(s *State) { s.screen = gameOver }},
	} {
		t.Run(fault.invariant+"/"+fault.name, func(t *testing.T) {
			st := scene{fighter: point{60, 80}, monsters: []point{{30, 10}, {80, 10}}, asteroids: []point{{2, 40}, {100, 40}}}.stage(t)
			st.run(8, firing)
			st.Fires(fault.invariant, level, fault.sabotage)
		})
	}
}
