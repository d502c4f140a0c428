package breakout

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/gametest"
)

type console struct{ *gametest.Console[State] }

func powerOn(t *testing.T, options string, seed uint64) console {
	t.Helper()
	return console{gametest.Start(t, Game(), options, seed)}
}

func on(wanted screen) func(*State) bool { return func(s *State) bool { return s.screen == wanted } }

// begin picks a mode in the menu and stops on the first frame of play.
func begin(t *testing.T, m mode, options string) console {
	t.Helper()
	c := powerOn(t, options, 1)
	c.PlayUntil(bots()[m].Name, 600, on(playing))
	c.tilt(2, levelSample, levelSample)
	return c
}

func (c console) tilt(frames int, first, second uint16) {
	in := c.Spec().Idle()
	in.ADC[0] = first
	in.ADC[1] = second
	c.Run(frames, in)
}

// arrange changes the state by hand, and brings the counts and the picture into line.
func (c console) arrange(change func(*State)) {
	s := c.State()
	change(s)
	s.bricks = uint8(rows*columns - countOf(s, empty) - countOf(s, unbreakable))
	var out core.Output
	f := frame{State: s, Output: &out, canvas: core.NewCanvas(s.picture(), &out)}
	f.drawField()
	f.drawMovers()
}

// withBricks starts a game whose grid holds the given bricks, and one more out of the way.
func withBricks(t *testing.T, m mode, bricks map[cell]kind, b ball) console {
	t.Helper()
	c := begin(t, m, "")
	c.arrange(func(s *State) {
		s.grid = [rows][columns]kind{{plain}}
		for at, k := range bricks {
			s.grid[at.row][at.column] = k
		}
		s.balls[0] = b
	})
	return c
}

// flying returns a ball at a pixel, with a velocity in whole pixels.
func flying(x, y, vx, vy int) ball {
	return ball{inPlay: true, x: fixed.FromInt(x), y: fixed.FromInt(y), vx: fixed.FromInt(vx), vy: fixed.FromInt(vy)}
}

// parked is a ball that keeps out of the way.
var parked = flying(120, 60, 0, 0)

// target is a cell that covers x from 44 to 51 and y from 30 to 37, and underTarget is about to hit it.
var (
	target      = cell{2, 5}
	underTarget = flying(47, 38, 0, -1)
)

// withDrop starts a game with a power-up that is about to reach the paddles' rows.
func withDrop(t *testing.T, m mode, k kind, x uint8) console {
	t.Helper()
	c := withBricks(t, m, nil, parked)
	c.arrange(func(s *State) {
		s.drops[0] = drop{y: fixed.FromInt(82), x: x, kind: k}
		s.dropCount = 1
	})
	return c
}

func (c console) waitOutDrops() int {
	return c.WaitUntil(400, func(s *State) bool { return s.dropCount == 0 })
}

// shows reports whether the picture has a text at a place.
func (c console) shows(x, y int, font *core.Font, text string) bool {
	want := c.State().picture().Clone()
	canvas := core.NewCanvas(want, new(core.Output))
	canvas.Text(x, y, font, text, core.Opaque)
	return want.Equal(c.State().picture())
}

func (c console) status(place int, text string) bool {
	return c.shows(1+4*place, statusY, core.SmallFont, text)
}
