package invasion

import (
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// sensorLog is an oracle's own record of the sensor.
type sensorLog struct{ sum, samples int }

// sample takes a frame's reading. On every eighth it returns the ship's x before clamping.
func (log *sensorLog) sample(t *transition) (x int, due bool) {
	log.sum += int(t.Input.ADC[sensorChannel])
	log.samples++
	if log.samples < 8 {
		return 0, false
	}
	mean := log.sum / 8
	*log = sensorLog{}
	return mean*172/1024 - 11, true
}

func checkShipPosition(log *sensorLog, t *transition) error {
	want := int(t.Before.shipX)
	if t.Input.PowerCycle {
		want = 75
	}
	if x, due := log.sample(t); due && t.Before.screen != crashed {
		want = min(max(x, 0), 147)
	}
	return oracle.Expect("the ship's x", int(t.After.shipX), want)
}

// debouncer is one button's four states, written out.
type debouncer struct{ held, changing bool }

// read reports whether this reading completes a press.
func (d *debouncer) read(down bool) bool {
	switch {
	case down == d.held:
		d.changing = false
	case !d.changing:
		d.changing = true
	default:
		*d = debouncer{held: down}
		return down
	}
	return false
}

func checkDebounce(debouncers *[2]debouncer, t *transition) (err error) {
	got := &t.After.buttons
	for i, button := range [...]core.Buttons{Fire, Switch} {
		pressed := debouncers[i].read(t.Input.Buttons.Has(1 << i))
		if held := debouncers[i].held; got.Pressed.Has(button) != pressed || got.Held.Has(button) != held {
			err = fmt.Errorf("button %d should read as held: %t, newly pressed: %t", i, held, pressed)
		}
	}
	return err
}

// checkWeapons remembers how many more frames of play must pass before a rocket.
func checkWeapons(reloadFrames *int, t *transition) error {
	if started(t) {
		*reloadFrames = 0
	}
	if !played(t) {
		return nil
	}
	*reloadFrames = max(*reloadFrames-1, 0)
	var pressed core.Buttons
	if t.After.screen == playing {
		pressed = t.After.buttons.Pressed
	}
	if switched := t.After.weapon != t.Before.weapon; switched != pressed.Has(Switch) {
		return fmt.Errorf("the weapon changed: %t; but switch was pressed: %t", switched, !switched)
	}
	launched, older := countShots(t)
	var due [weaponKinds]int
	switch w := t.After.weapon; {
	case !pressed.Has(Fire):
	case w == gun && older[gun] < 6:
		due[gun] = 1
	case w == rocket && *reloadFrames == 0:
		due[rocket] = 1
		*reloadFrames = 60
	}
	return oracle.Expect("the count of [bullets rockets] launched", launched, due)
}

// countShots counts each weapon's shots after a frame of play.
func countShots(t *transition) (launched, older [weaponKinds]int) {
	for slot := range t.After.shots {
		if sh := &t.After.shots[slot]; stillFlying(t, slot) {
			older[sh.weapon]++
		} else if sh.flying {
			launched[sh.weapon]++
		}
	}
	return launched, older
}
