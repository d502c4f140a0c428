package asteroids

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
	"github.com/vblank/vblank/games/internal/rng"
)

// checkPieces judges each asteroid that a frame has made.
func checkPieces(t *transition) error {
	if !inGame(t) || t.After.hits == (hits{}) && !asteroidsArrive(t) {
		return nil
	}
	old := survivors(t)
	pieces := make([]asteroid, 0, len(t.After.asteroids))
	for slot, a := range &t.After.asteroids {
		if a.size == none || old>>slot&1 == 1 {
			continue
		}
		if err := cmp.Or(checkOrigin(t, a), checkCourse(a, t.After.level)); err != nil {
			return fmt.Errorf("asteroid %d: %w", slot, err)
		}
		pieces = append(pieces, a)
	}
	// More draws come from a second hit, or from hyperspace.
	if len(pieces) == 2 && pieces[0].size != large && afterDraws(t.Before.random, 7) == t.After.random {
		return checkSplit(t.Before.random, pieces, t.After.level)
	}
	return nil
}

func afterDraws(g rng.Generator, draws int) rng.Generator {
	for range draws {
		g.Next(new(core.Meter))
	}
	return g
}

// checkSplit makes the draws for itself: the first piece's slant, each one's speed
// and shape, and between them how many right angles part the two.
func checkSplit(g rng.Generator, pieces []asteroid, level uint8) error {
	draw := func(n int) int { return g.Below(n, new(core.Meter)) }
	heading := 4*draw(4) + 1 + draw(3)
	for _, a := range pieces {
		slowest := int(slowestSpeeds[a.size])
		speed := slowest + draw(slowest/2) + levelSpeedUp(level)
		want := directions[heading] * complex(float64(speed), 0)
		if shape := draw(8); length(velocityOf(a.body)-want) > roundingSlack || int(a.shape) != shape {
			return fmt.Errorf("a piece has the velocity %v and shape %d, but the draws give %.0f and %d", velocityOf(a.body), a.shape, want, shape)
		}
		heading = (heading + 4*(1+draw(3))) % 16
	}
	return nil
}

// slowestSpeeds are in 256ths of a pixel a tick.
var slowestSpeeds = [...]float64{small: 256 * 0.45, medium: 256 * 0.32, large: 256 * 0.20}

func levelSpeedUp(level uint8) int { return 6 * min(int(level), 12) }

// checkOrigin requires a piece to start where its parent broke, and a level's asteroids half a field from the ship.
func checkOrigin(t *transition, a asteroid) error {
	if a.size == large {
		x := (int(a.x/256) - int(t.After.ship.x/256) + 136) % 136
		y := (int(a.y/256) - int(t.After.ship.y/256) + 96) % 96
		return oracle.Expect("whether it arrives half a field from the ship", x == 68 || y == 48, true)
	}
	for _, h := range t.After.hits.shots {
		parent := t.Before.asteroids[h.asteroid]
		at := drifted(parent.body)
		if h.kind == shotAndAsteroid && parent.size == a.size+1 && at.x == a.x && at.y == a.y {
			return nil
		}
	}
	return errors.New("it is no piece of an asteroid that was shot")
}

// checkCourse requires a slant, and a speed that suits the size and the level.
func checkCourse(a asteroid, level uint8) error {
	slowest := slowestSpeeds[a.size]
	speed := length(velocityOf(a.body)) - float64(levelSpeedUp(level))
	if a.vx == 0 || a.vy == 0 || speed < slowest-roundingSlack || speed > 1.5*slowest {
		return fmt.Errorf("it is %v and has the velocity (%v, %v) on level %d", a.size, a.vx, a.vy, level)
	}
	return nil
}

func checkSaucer(t *transition) error {
	if !moved(t) {
		return nil
	}
	was, is := t.Before.saucer, t.After.saucer
	ticksLeft := max(was.ticksLeft, 1) - 1
	switch {
	case slices.Contains(t.After.hits.shots[:], hit{kind: shotAndSaucer}):
		ticksLeft = 0
	case was.ticksLeft == 0 && t.After.saucerRandom == t.Before.saucerRandom:
		return errors.New("the saucer had no chance to come")
	case was.ticksLeft == 0 && is.ticksLeft > 0:
		ticksLeft = 181 // one crossing
	}
	return cmp.Or(oracle.Expect("the saucer's time left", is.ticksLeft, ticksLeft), checkSaucerShot(t))
}

// checkSaucerShot requires the saucer to keep one shot in flight, which lasts 28 ticks or until it hits.
func checkSaucerShot(t *transition) error {
	was, is := t.Before.saucerShot, t.After.saucerShot
	want := shot{body: was.body}
	switch {
	case was.ticksLeft > 1:
		want = shot{drifted(was.body), was.ticksLeft - 1}
	case saucerWasOut(t):
		want = shot{firedFrom(t.After.saucer.body, is), 28}
	}
	if t.After.hits.ship.kind == saucerShotAndShip {
		want.ticksLeft = 0
	}
	return oracle.Expect("the saucer's shot", is, want)
}

// checkExplosions requires old ones to age, and a new one where each target was hit.
func checkExplosions(t *transition) error {
	if !ticked(t) {
		return nil
	}
	var room [6]explosion
	due := explosionsDue(room[:0], t)
	fresh := 0
	for slot, is := range t.After.explosions {
		want := t.Before.explosions[slot]
		if want.ticksLeft > 0 {
			want.ageTicks++
			want.ticksLeft--
		}
		if is.ageTicks == 1 && slices.Contains(due, is) {
			fresh++
		} else if is != want {
			return fmt.Errorf("explosion %d is %+v, but should be %+v", slot, is, want)
		}
	}
	return oracle.Expect("the number of new explosions", fresh, len(due))
}

func explosionsDue(dst []explosion, t *transition) []explosion {
	add := func(at body, ticks uint8) {
		dst = append(dst, explosion{x: uint8(at.x / 256), y: uint8(at.y / 256), ageTicks: 1, ticksLeft: ticks - 1})
	}
	for _, h := range t.After.hits.shots {
		switch h.kind {
		case shotAndAsteroid:
			a := t.Before.asteroids[h.asteroid]
			add(drifted(a.body), [...]uint8{small: 7, medium: 10, large: 13}[a.size])
		case shotAndSaucer:
			add(t.After.saucer.body, 16)
		}
	}
	if died(t) {
		add(t.After.ship.body, 30)
	}
	return dst
}
