package asteroids

import (
	"errors"
	"fmt"
	"math"
)

// Velocities are complex numbers here, in 256ths of a pixel a tick. The game's
// whole numbers may be off from them by roundingSlack.
const roundingSlack = 3

func velocityOf(b body) complex128 { return complex(float64(b.vx), float64(b.vy)) }

func length(v complex128) float64 { return math.Sqrt(real(v)*real(v) + imag(v)*imag(v)) }

// directions has a unit vector for each heading, clockwise from up.
var directions = func() (units [16]complex128) {
	for h := range units {
		sin, cos := math.Sincos(float64(h) * math.Pi / 8)
		units[h] = complex(sin, -cos)
	}
	return units
}()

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
	before, after := t.Before.saucer, t.After.saucer
	if before.ticksLeft > 0 && after.ticksLeft > 0 && !arrives(before.body, after.body) {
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

// firedFrom returns where a new shot should be, having left a gun at its own velocity.
func firedFrom(gun body, sh shot) body {
	gun.vx, gun.vy = sh.vx, sh.vy
	return drifted(gun)
}

// trigger is an oracle's own record of the fire button.
type trigger struct {
	pressLog
	// waitTicks must pass under control before autofire shoots again.
	waitTicks uint8
}

// pulled reports whether this frame asks for a shot.
func (fire *trigger) pulled(t *transition) bool {
	pressed := fire.take(t).Has(Fire)
	if !inGame(t) || t.Before.ship.status != flying {
		fire.waitTicks = 0
	}
	if !underControl(t) {
		return false
	}
	fire.waitTicks = max(fire.waitTicks, 1) - 1
	return pressed || t.After.autofire && t.After.buttons.Held.Has(Fire) && fire.waitTicks == 0
}

func checkShots(fire *trigger, t *transition) error {
	owed := fire.pulled(t)
	if !moved(t) {
		return nil
	}
	for i, was := range t.Before.shots {
		is := t.After.shots[i]
		want := shot{body: was.body}
		switch {
		case was.ticksLeft > 1:
			want = shot{drifted(was.body), was.ticksLeft - 1}
		case owed && length(velocityOf(is.body)-4*256*directions[t.After.ship.heading]) > roundingSlack:
			return fmt.Errorf("no shot %d left along heading %d at 4 pixels a tick", i, t.After.ship.heading)
		case owed:
			want = shot{firedFrom(t.Before.ship.body, is), 16}
			owed = false
			fire.waitTicks = 5
		}
		if t.After.hits.shots[i].kind != noCollision {
			want.ticksLeft = 0
		}
		if is != want {
			return fmt.Errorf("shot %d is %+v, but should be %+v", i, is, want)
		}
	}
	return nil
}
