package fighter

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/gametest"
)

type console = gametest.Console[State]

func on(want screen) func(*State) bool { return func(s *State) bool { return s.screen == want } }

// started returns a game at the beginning of its first life.
func started(t *testing.T, options string) *console {
	t.Helper()
	c := gametest.Start(t, Game(), options, 1)
	c.Hold(6, D)
	c.WaitUntil(30, on(playing))
	return c
}

// scene is a field arranged by hand. Objects take the slots in order.
type scene struct {
	options             string
	score               uint16
	fighter             point
	monsters, asteroids []point
}

// stage is a game in which nothing spawns.
type stage struct{ *console }

func (sc scene) stage(t *testing.T) stage {
	t.Helper()
	c := started(t, sc.options)
	s := c.State()
	s.score = sc.score
	s.fighter.point = sc.fighter
	for i, at := range sc.monsters {
		s.monsters[i] = monster{point: at, live: true}
	}
	for i, at := range sc.asteroids {
		s.asteroids[i] = asteroid{point: at, live: true}
	}
	picture := emptyField
	picture.addStatus(s)
	picture.addObjects(s)
	s.pixels = picture
	return stage{c}
}

// run holds an input, and keeps the generator on a draw that names no slot.
func (st stage) run(frames int, in core.Input) {
	for range frames {
		st.State().random = 1
		st.Run(1, in)
	}
}

// until holds an input until done says so, or for 1,000 frames, and reports which.
func (st stage) until(in core.Input, done func(*State) bool) bool {
	for range 1000 {
		if done(st.State()) {
			return true
		}
		st.run(1, in)
	}
	return false
}

func tilted(x, y int) core.Input {
	return core.Input{ADC: [core.Channels]uint16{uint16(restSample + x), uint16(restSample + y)}}
}

var (
	level  = tilted(0, 0)
	firing = core.Input{Buttons: Fire, ADC: level.ADC}
)

// newFrame lets a test call one part of a step.
func newFrame(s *State) *frame {
	out := new(core.Output)
	return &frame{State: s, canvas: core.NewCanvas(s.picture(), out), meter: &out.Meter}
}
