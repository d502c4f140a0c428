package asteroids

import (
	"errors"
	"fmt"
)

// drifted returns a body one tick on.
func drifted(b body) body {
	const across, down = 136 * 256, 96 * 256
	b.x = uint16((int(b.x) + int(b.vx) + across) % across)
	b.y = uint16((int(b.y) + int(b.vy) + down) % down)
	return b
}

// arrives reports whether a body got from one place to another at its new velocity.
func arrives(from, to body) bool {
	from.vx, from.vy = to.vx, to.vy
	return drifted(from) == to
}

func speedSquared(b body) int { return int(b.vx)*int(b.vx) + int(b.vy)*int(b.vy) }

// survivors has a bit for each slot whose asteroid was there before the frame and was not shot.
func survivors(t *transition) (slots uint16) {
	for i := range t.Before.asteroids {
		if t.Before.asteroids[i].size != none {
			slots |= 1 << i
		}
	}
	for _, h := range t.After.hits.shots {
		if h.kind == shotAndAsteroid {
			slots &^= 1 << h.asteroid
		}
	}
	return slots
}

func checkMotion(t *transition) error {
	if !inGame(t) {
		return nil
	}
	slots := survivors(t)
	moved := moved(t)
	for i, want := range &t.Before.asteroids {
		if moved {
			want.body = drifted(want.body)
		}
		got := t.After.asteroids[i]
		if slots>>i&1 == 1 && got != want {
			return fmt.Errorf("asteroid %d is %+v, but should be %+v", i, got, want)
		}
		if got.size != none && got.vx == 0 && got.vy == 0 {
			return fmt.Errorf("asteroid %d stands still", i)
		}
	}
	if !moved {
		return nil
	}
	if before, after := t.Before.saucer, t.After.saucer; before.ticksLeft > 0 && after.ticksLeft > 0 && !arrives(before.body, after.body) {
		return fmt.Errorf("the saucer jumped from %+v to %+v", before.body, after.body)
	}
	return checkFlight(t.Before.ship, t.After.ship)
}

func checkFlight(before, after ship) error {
	const top = 2 * 256
	was, is := speedSquared(before.body), speedSquared(after.body)
	switch {
	case is > top*top:
		return fmt.Errorf("the ship's velocity (%v, %v) is over 2 pixels a tick", after.vx, after.vy)
	case before.status != flying || after.status != flying:
		return nil
	case !after.thrusting && is > 0 && is >= was:
		return errors.New("the ship coasts without slowing")
	case !arrives(before.body, after.body):
		return fmt.Errorf("the ship jumped from %+v to %+v", before.body, after.body)
	}
	return nil
}

// trigger remembers the fire button as the player worked it, before debouncing.
type trigger struct{ held, pressedSinceShot bool }

func checkShots(fire *trigger, t *transition) error {
	held := t.Input.Buttons.Has(Fire)
	if held && !fire.held {
		fire.pressedSinceShot = true
	}
	fire.held = held
	if !moved(t) {
		return nil
	}
	for i, before := range t.Before.shots {
		after := t.After.shots[i]
		spent := t.After.hits.shots[i].kind != noCollision
		want := shot{drifted(before.body), before.ticksLeft - 1}
		if before.ticksLeft <= 1 {
			if after.ticksLeft == 0 && !spent {
				continue
			}
			if !fire.pressedSinceShot && !t.After.autofire {
				return errors.New("a shot was fired without a new press")
			}
			fire.pressedSinceShot = false
			gun := body{t.Before.ship.x, t.Before.ship.y, after.vx, after.vy}
			want = shot{drifted(gun), 16}
		}
		if spent {
			want.ticksLeft = 0
		}
		if after != want {
			return fmt.Errorf("shot %d is %+v, but should be %+v", i, after, want)
		}
	}
	return nil
}
