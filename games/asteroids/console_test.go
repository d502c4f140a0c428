package asteroids

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/gametest"
)

// console is a game under test, with ways to arrange its field.
type console struct {
	*gametest.Console[State]
}

func powerOn(t *testing.T, options string, seed uint64) console {
	t.Helper()
	c := console{gametest.Start(t, Game(), options, seed)}
	c.Wait(1)
	return c
}

// newGame returns a game at the end of a tick, with level 1's asteroids just arrived.
func newGame(t *testing.T, options string, seed uint64) console {
	t.Helper()
	c := powerOn(t, options, seed)
	c.tap(Fire)
	c.WaitUntil(100, func(s *State) bool { return s.asteroidCount > 0 })
	return c
}

// arena returns a game whose field has these asteroids, in order, and then one
// out of the way, which keeps the level from ending.
func arena(t *testing.T, options string, asteroids ...asteroid) console {
	t.Helper()
	c := newGame(t, options, 1)
	c.set(append(asteroids, rock(small, 10, 85))...)
	return c
}

// rock returns an asteroid that all but stands still.
func rock(z size, x, y int) asteroid {
	a := asteroid{body: bodyAt(point{x, y}), size: z}
	a.vx = 1
	return a
}

func shotAt(x, y int, h heading) shot {
	return shot{bodyAt(point{x, y}).moving(h, shotSpeed), shotTicks}
}

func saucerAt(x, y int) saucer { return saucer{bodyAt(point{x, y}), swerveTicks - 1} }

const (
	north heading = 0
	east  heading = 4
	south heading = 8
	west  heading = 12
)

// midTick lets the first frame of a tick pass and returns the state, so that
// what a test arranges is moved and drawn by the very next frame.
func (c console) midTick() *State {
	if c.State().onTick() {
		c.Hold(1, c.State().buttons.Held)
	}
	return c.State()
}

func (c console) ticks(n int, buttons core.Buttons) {
	c.Hold(n*framesPerTick, buttons)
}

func (c console) tap(buttons core.Buttons) {
	c.ticks(1, buttons)
	c.ticks(1, 0)
}

// field arranges the state and runs the rest of a tick on it.
func (c console) field(arrange func(*State)) *State {
	arrange(c.midTick())
	c.Wait(1)
	return c.State()
}

func (c console) set(asteroids ...asteroid) {
	c.field(func(s *State) {
		s.asteroids = [maxAsteroids]asteroid{}
		s.asteroidCount = uint8(copy(s.asteroids[:], asteroids))
	})
}

// crash drops an asteroid on the ship, and takes it away again.
func (c console) crash() {
	c.WaitUntil(400, func(s *State) bool { return s.ship.live() })
	c.set(rock(large, home.x, home.y))
	c.set(rock(small, 10, 85))
}

// finishWith ends the game with a score, and waits for the screen after game over.
func (c console) finishWith(tens uint16) {
	c.State().scoreTens = tens
	for c.State().ships > 0 {
		c.crash()
	}
	c.WaitUntil(400, func(s *State) bool { return s.screen > gameOverScreen })
}

func (c console) liveShots() (count int) {
	for _, sh := range c.State().shots {
		if sh.live() {
			count++
		}
	}
	return count
}

// pitches returns what the next frames sound like.
func (c console) pitches(frames int) (hz []uint16) {
	for range frames {
		c.Wait(1)
		hz = append(hz, c.Frame.Sound.Hz)
	}
	return hz
}
