package asteroids

import (
	"cmp"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// shipAtHome is a new ship: in the middle, at rest, and pointing up.
var shipAtHome = ship{body: body{x: 68 * 256, y: 48 * 256}}

// pressLog holds the buttons that were pressed since the last tick.
type pressLog struct{ buttons core.Buttons }

// take returns the presses that this frame must act on.
func (log *pressLog) take(t *transition) core.Buttons {
	presses := log.buttons | t.After.buttons.Pressed
	log.buttons = 0
	switch {
	case ticked(t):
		return presses
	case inGame(t):
		log.buttons = presses
	}
	return 0
}

// underControl reports whether the ship obeyed the buttons in this frame.
func underControl(t *transition) bool { return ticked(t) && t.Before.ship.status == flying }

func checkShipStatus(log *pressLog, t *transition) error {
	presses := log.take(t)
	was, is := t.Before.ship, t.After.ship
	switch {
	case startsGame(t):
		return oracle.Expect("the first ship", is, shipAtHome)
	case !inGame(t):
		return nil
	case !ticked(t):
		return oracle.Expect("the ship between ticks", is, was)
	case was.status == wrecked:
		return checkWreck(t)
	}
	status, ticksLeft := statusDue(t, presses)
	if status == flying && died(t) {
		status = wrecked
		ticksLeft = 30
	}
	if is.status != status || is.ticksLeft != ticksLeft {
		return fmt.Errorf("the ship is %v for %d ticks, but should be %v for %d", is.status, is.ticksLeft, status, ticksLeft)
	}
	if was.status != flying {
		return oracle.Expect("the place of the absent ship", is.body, was.body)
	}
	return nil
}

// statusDue returns what a tick makes of a ship that nothing hits.
func statusDue(t *transition, presses core.Buttons) (status shipStatus, ticksLeft uint8) {
	switch was := t.Before.ship; {
	case was.status == flying && presses.Has(Down):
		return inHyperspace, 10
	case was.ticksLeft <= 1, was.status == waiting && !crowdsHome(t):
		return flying, 0
	default:
		return was.status, was.ticksLeft - 1
	}
}

// crowdsHome reports whether an asteroid's square has drifted to within 15 pixels of the middle.
func crowdsHome(t *transition) bool {
	for _, a := range &t.Before.asteroids {
		at := drifted(a.body)
		reach := 15 + [...]int{small: 4, medium: 6, large: 8}[a.size]
		x := int(at.x/256) - 68
		y := int(at.y/256) - 48
		if a.size != none && max(x, -x, y, -y) <= reach {
			return true
		}
	}
	return false
}

// checkWreck requires play to stand still for 30 ticks, and then to keep only the asteroids.
func checkWreck(t *transition) error {
	was, s := t.Before, t.After
	want := play{ship: was.ship, shots: was.shots, saucer: was.saucer, saucerShot: was.saucerShot}
	want.ship.ticksLeft--
	if want.ship.ticksLeft == 0 {
		want = play{ship: shipAtHome}
		want.ship.status = waiting
		want.ship.ticksLeft = 120
	}
	return cmp.Or(
		oracle.Expect("the ship after a wreck", s.ship, want.ship),
		oracle.Expect("the list of shots after a wreck", s.shots, want.shots),
		oracle.Expect("the saucer after a wreck", s.saucer, want.saucer),
		oracle.Expect("the saucer's shot after a wreck", s.saucerShot, want.saucerShot),
	)
}

// checkControls remembers for how many ticks the ship has been turning.
func checkControls(turningTicks *int, t *transition) error {
	was, is := t.Before.ship, t.After.ship
	if is.status != flying && is.thrusting {
		return fmt.Errorf("the ship thrusts while %v", is.status)
	}
	if !inGame(t) || was.status != flying {
		*turningTicks = 0
	}
	if !underControl(t) {
		return nil
	}
	held := t.After.buttons.Held
	turn := turnDue(turningTicks, held)
	err := oracle.Expect("the heading", int(is.heading), (int(was.heading)+16+turn)%16)
	if err != nil || is.status != flying {
		return err
	}
	return cmp.Or(oracle.Expect("whether the ship thrusts", is.thrusting, held.Has(Up)), checkAcceleration(was, is))
}

// turnDue gives one step at once, and then one every third tick.
func turnDue(turningTicks *int, held core.Buttons) int {
	if held.Has(Left) == held.Has(Right) {
		*turningTicks = 0
		return 0
	}
	*turningTicks++
	switch {
	case *turningTicks%3 != 1:
		return 0
	case held.Has(Left):
		return -1
	}
	return 1
}

// checkAcceleration allows for the game's cheap estimate of speed, which is up to 12% high.
func checkAcceleration(was, is ship) error {
	const thrust, drag, top = 0.15 * 256, 0.02 * 256, 2 * 256
	pushed := velocityOf(was.body)
	if is.thrusting {
		pushed += thrust * directions[is.heading]
	}
	speed := length(pushed)
	got := velocityOf(is.body)
	least := min(speed-drag, top/1.12) - roundingSlack
	most := max(speed-drag/1.12, 0) + roundingSlack
	onCourse := length(got-pushed) <= speed-least+roundingSlack
	if length(got) < least || length(got) > most || !onCourse {
		return fmt.Errorf("the ship's velocity went from (%v, %v) to (%v, %v) on heading %d", was.vx, was.vy, is.vx, is.vy, is.heading)
	}
	return nil
}
