package invasion

import (
	"fmt"

	"github.com/vblank/vblank/core"
)

func goals() []core.Goal[State] {
	var all []core.Goal[State]
	for w := range weaponKinds {
		all = append(all, gapGoal(w))
		for target := glass; target < cellKinds; target++ {
			all = append(all, hitGoal(w, target))
		}
	}
	return append(all,
		core.NewGoalWithMemory("left-clamp", "a hand too far for the screen holds the ship at the left edge",
			func(log *sensorLog, t *transition) bool { return log.overshoot(t) < 0 && t.After.shipX == 0 }),
		core.NewGoalWithMemory("right-clamp", "a hand too near for the screen holds the ship at the right edge",
			func(log *sensorLog, t *transition) bool { return log.overshoot(t) > 0 && t.After.shipX == maxShipX }),
		core.NewGoalWithMemory("bounce-rejected", "a button changes for one frame, and the debouncer ignores it", bounceRejected),
		core.NewGoal("crash", "the ship loses a life", func(t *transition) bool { return changed(t, playing, crashed) }),
		core.NewGoal("pace-20", "the rows reach their fastest pace", func(t *transition) bool {
			return t.After.paceFrames == fastestPaceFrames && t.Before.paceFrames > fastestPaceFrames
		}),
		core.NewGoal("game-over", "the last life is lost", func(t *transition) bool { return changed(t, crashed, gameOver) }),
		core.NewGoal("restart", "fire restarts a finished game, with the high score kept", func(t *transition) bool {
			return changed(t, gameOver, playing) && t.After.highScore > 0 && t.After.highScore >= t.Before.score
		}),
	)
}

func hitGoal(w weapon, target cell) core.Goal[State] {
	name := fmt.Sprintf("%v-%v", w, target)
	about := fmt.Sprintf("a shot from the %v hits a %v cell", w, target)
	return core.NewGoal(name, about, func(t *transition) bool {
		hit := &t.After.impact
		return hit.framesLeft == impactFrames && hit.weapon == w && hit.target == target && played(t)
	})
}

func gapGoal(w weapon) core.Goal[State] {
	name := fmt.Sprintf("%v-gap", w)
	about := fmt.Sprintf("a shot from the %v flies through a gap in a row of objects", w)
	return core.NewGoal(name, about, func(t *transition) bool {
		for c := range contacts(t) {
			if c.weapon == w && c.was == gap && c.beyond && !c.spent {
				return true
			}
		}
		return false
	})
}

// overshoot returns how far off the screen a mean that ends in this frame of play would put the ship.
func (log *sensorLog) overshoot(t *transition) int {
	if t.Input.PowerCycle {
		*log = sensorLog{}
	}
	x, due := log.sample(t)
	if !due || !played(t) {
		return 0
	}
	return x - min(max(x, 0), maxShipX)
}

// bounceRejected remembers the buttons that were read against their settled state in the last frame.
func bounceRejected(unsettled *core.Buttons, t *transition) bool {
	was := *unsettled
	*unsettled = (t.Input.Buttons ^ t.After.buttons.Held) & (Fire | Switch)
	settled := t.After.buttons.Pressed | t.After.buttons.Released
	return !t.Input.PowerCycle && was&^settled != 0
}
