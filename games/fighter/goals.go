package fighter

import "github.com/vblank/vblank/core"

func goals() []core.Goal[State] {
	return []core.Goal[State]{
		zoneGoal("fast-left", axisX, -fast), zoneGoal("slow-left", axisX, -slow), zoneGoal("still-x", axisX, still),
		zoneGoal("slow-right", axisX, slow), zoneGoal("fast-right", axisX, fast),
		zoneGoal("fast-up", axisY, -fast), zoneGoal("slow-up", axisY, -slow), zoneGoal("still-y", axisY, still),
		zoneGoal("slow-down", axisY, slow), zoneGoal("fast-down", axisY, fast),

		behaviourGoal("monster-climbs", "a monster climbs an asteroid that bars its way", climbing, -1),
		behaviourGoal("monster-ducks", "a monster descends from under something lit", ducking, 1),
		behaviourGoal("monster-gives-up", "a monster far behind the fighter turns back", leaving, 1),
		outcomeGoal("monster-leaves", "a monster leaves by the bottom", departed),
		outcomeGoal("monster-crushed", "an asteroid removes a monster", crushed),
		outcomeGoal("monster-shot", "a bullet kills a monster", shot),
		outcomeGoal("point-blank", "a monster is shot as the bullet leaves the gun", shotPointBlank),

		core.NewGoal("three-bullets", "three bullets are in flight", func(t *transition) bool {
			return t.After.screen == playing && t.After.bulletsInFlight() == maxBullets
		}),
		crashGoal("asteroid-crash", "the fighter crashes into an asteroid", asteroidSize),
		crashGoal("monster-crash", "the fighter crashes into a monster", monsterSize),
		core.NewGoal("last-wave", "the score reaches the most crowded wave", func(t *transition) bool {
			return t.After.wave() == len(waves)-1
		}),
		core.NewGoal("game-over", "the last life is lost", func(t *transition) bool {
			return t.After.screen == gameOver
		}),
		core.NewGoal("restart", "D starts a new game after game over", func(t *transition) bool {
			return t.Before.screen == gameOver && startsGame(t)
		}),
	}
}

func zoneGoal(name string, axis int, z zone) core.Goal[State] {
	return core.NewGoal(name, "the fighter is steered in the zone "+name, func(t *transition) bool {
		return t.After.screen == playing && t.After.tilt[axis].zone == z
	})
}

// behaviourGoal is reached when a monster that behaves so moves by dy.
func behaviourGoal(name, about string, want behaviour, dy int16) core.Goal[State] {
	return core.NewGoal(name, about, func(t *transition) bool {
		for i := range t.After.monsters {
			if from, to := &t.Before.monsters[i], &t.After.monsters[i]; to.behaviour == want && from.live && to.y-from.y == dy {
				return true
			}
		}
		return false
	})
}

func outcomeGoal(name, about string, want outcome) core.Goal[State] {
	return core.NewGoal(name, about, func(t *transition) bool {
		for i := range t.After.monsters {
			if t.Before.monsters[i].live && !t.After.monsters[i].live && outcomeOf(t, i) == want {
				return true
			}
		}
		return false
	})
}

// crashGoal tells the kinds of hazard apart by their size.
func crashGoal(name, about string, size int) core.Goal[State] {
	return core.NewGoal(name, about, func(t *transition) bool {
		if t.Before.screen != playing || t.After.screen != exploding {
			return false
		}
		for hazard := range t.After.hazardRects {
			if hazard.Dx() == size && within(1, hazard, fighterRect(t.After)) {
				return true
			}
		}
		return false
	})
}
