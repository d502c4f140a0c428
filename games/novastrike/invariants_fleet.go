package novastrike

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/oracle"
	"github.com/vblank/vblank/games/internal/rng"
)

// fierceness is how many levels have made the enemy faster: all up to the tenth.
func fierceness(b *battle) int { return int(min(b.level, 10)) - 1 }

func sixteenths(n int) fixed.Num { return fixed.Num(16 * n) }

// checkLevel requires a new level for the last kill, and a whole fleet 90 frames later.
func checkLevel(t *transition) error {
	if !foughtFleet(t) {
		return nil
	}
	was, is := &t.Before.battle, &t.After.battle
	level := was.level
	restFrames := max(was.restFrames, 1) - 1
	if was.fleet.alive != 0 && is.fleet.alive == 0 {
		level = min(level+1, 99)
		restFrames = 90
	}
	return cmp.Or(oracle.Expect("the level", is.level, level), oracle.Expect("the wait for the fleet", is.restFrames, restFrames))
}

func checkFleet(t *transition) error {
	if !foughtFleet(t) {
		return nil
	}
	was, is := &t.Before.battle, &t.After.battle
	if was.restFrames == 1 {
		return oracle.Expect("the new fleet", is.fleet, fleet{alive: 1<<25 - 1, count: 25, x: 46 * fixed.One, heading: 1})
	}
	if arrivals := is.fleet.alive &^ was.fleet.alive; arrivals != 0 {
		return fmt.Errorf("the enemies %025b came from nowhere", arrivals)
	}
	draws := dice{t.Before.random}
	return cmp.Or(checkSweep(was, is), checkBombs(was, is, &draws), checkDiver(was, is, &draws),
		oracle.Expect("the generator", t.After.random, draws.generator))
}

// checkSweep requires the formation to move from side to side, and to turn only at the ends.
func checkSweep(was, is *battle) error {
	if was.fleet.alive == 0 {
		return oracle.Expect("the empty fleet", is.fleet, was.fleet)
	}
	x := was.fleet.x + fixed.Num(was.fleet.heading)*sixteenths(4+fierceness(was))
	stop := min(max(x, fixed.FromInt(ruleLeftX)), fixed.FromInt(ruleRightX-4*rulePitch))
	turned := is.fleet.heading != was.fleet.heading
	if is.fleet.x != stop || turned != (stop != x) {
		return fmt.Errorf("the fleet went from %+v to %+v", was.fleet, is.fleet)
	}
	return nil
}

// dice makes a frame's draws again, on a copy of the generator.
type dice struct{ generator rng.Generator }

// succeed tries odds out of 256. A success takes another draw, which picks the enemy.
func (d *dice) succeed(odds int) bool {
	var meter core.Meter
	if int(d.generator.Next(&meter)%256) >= odds {
		return false
	}
	d.generator.Next(&meter)
	return true
}

// checkBombs requires a new bomb exactly when one is free and the draw says so.
func checkBombs(was, is *battle, draws *dice) error {
	inSlots := was.fleet.alive
	if phase := was.diver.phase; phase == diving || phase == returning && !docks(was) {
		inSlots &^= 1 << was.diver.slot
	}
	anyFree := false
	dropped := 0
	for i, bomb := range is.bombs {
		var err error
		free := was.bombs[i].phase != flying
		anyFree = anyFree || free
		if !free {
			err = checkFlight(was.bombs[i], bomb, sixteenths(12+2*fierceness(was)))
		} else if bomb.phase != unfired {
			dropped++
			err = checkDropped(bomb, is, inSlots)
		}
		if err != nil {
			return err
		}
	}
	due := 0
	if anyFree && inSlots != 0 && draws.succeed(4+2*fierceness(was)) {
		due = 1
	}
	return oracle.Expect("the number of new bombs", dropped, due)
}

func checkDropped(bomb bullet, b *battle, inSlots slots) error {
	for slot := 24; slot >= 0; slot-- {
		if x, y := cornerOf(b, slot); inSlots>>slot&1 == 1 && x+1 == int(bomb.x) {
			return oracle.Expect("the new bomb's y", bomb.y.Int(), y+ruleShipHeight)
		}
	}
	return errors.New("no enemy dropped the new bomb")
}

// docks reports whether a diver's next move brings it back to its slot.
func docks(b *battle) bool {
	_, slotY := cornerOf(b, int(b.diver.slot))
	return b.diver.phase == returning && b.diver.y.Int()+1 == slotY
}

func checkDiver(was, is *battle, draws *dice) error {
	want := movedDiver(was, is)
	if want.phase == docked && was.fleet.alive != 0 && draws.succeed(1+fierceness(was)/3) {
		x, y := cornerOf(is, int(is.diver.slot))
		want = diver{phase: diving, slot: is.diver.slot, x: fixed.FromInt(x), y: fixed.FromInt(y)}
		if was.fleet.alive>>want.slot&1 == 0 {
			return errors.New("a dead enemy dives")
		}
	}
	if want.phase != docked && is.fleet.alive>>want.slot&1 == 0 {
		want.phase = downed
	}
	return oracle.Expect("the diver {phase slot x y}", is.diver, want)
}

// movedDiver has a diver home on the player down to row 72. Once past the player, it comes back from the top.
func movedDiver(was, is *battle) diver {
	d := was.diver
	if d.phase == diving {
		if d.y.Int() < 72 {
			d.x += min(max(fixed.FromInt(int(was.ships[0].x))-d.x, -fixed.One/2), fixed.One/2)
		}
		d.y += sixteenths(10 + fierceness(was))
	}
	if d.phase == diving && d.y.Int() > rulePlayerY[0]+1 {
		d.phase = returning
		d.y = fixed.FromInt(ruleFieldTop)
	}
	if d.phase == returning {
		slotX, _ := cornerOf(is, int(d.slot))
		d.x = fixed.FromInt(slotX)
		d.y += fixed.One
	}
	if d.phase == downed || docks(was) {
		d.phase = docked
	}
	return d
}
