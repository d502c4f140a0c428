package invasion

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/gametest"
)

// restLane is the lane that shots fly up when the hand is at rest.
const restLane = 4

// console holds a hand steady over the sensor.
type console struct {
	*gametest.Console[State]
	sample uint16
}

func powerOn(t *testing.T, options string) *console {
	c := &console{gametest.Start(t, Game(), options, 1), restSample}
	c.hold(samplesPerMean-2, 0)
	return c
}

// newGame returns a game on its first frame, which ends a mean, with the field emptied.
func newGame(t *testing.T, options string) *console {
	c := powerOn(t, options)
	c.hold(2, Fire)
	c.State().rows = [rowCount]row{}
	return c
}

func (c *console) input(buttons core.Buttons) core.Input {
	in := c.Spec().Idle()
	in.Buttons = buttons
	in.ADC[sensorChannel] = c.sample
	return in
}

func (c *console) hold(frames int, buttons core.Buttons) { c.Run(frames, c.input(buttons)) }

// press releases everything and then holds buttons, ending on the frame in which they count.
func (c *console) press(buttons core.Buttons) {
	c.hold(2, 0)
	c.hold(2, buttons)
}

// moveTo ends on the first frame in which the ship has had a whole mean to reach x.
func (c *console) moveTo(x int) {
	c.hold((samplesPerMean-int(c.State().sensor.samples))%samplesPerMean, 0)
	c.sample = sampleFor(x)
	c.hold(samplesPerMean, 0)
}

// put places an object, and makes its row one of the fourth rows.
func (c *console) put(object cell, r, lane int) {
	c.State().rows[r][lane] = object
	c.State().descents = uint8(r)
}

func (c *console) arm(w weapon) {
	if c.State().weapon != w {
		c.press(Switch)
	}
}

// crash drops a stone on the resting ship, ending on the frame of the crash.
func (c *console) crash() {
	c.State().rows = [rowCount]row{}
	c.State().incoming = row{}
	c.put(stone, shipRow-1, restLane)
	c.WaitUntil(slowestPaceFrames, on(crashed))
}

func (c *console) lose() {
	for c.State().lives > 0 {
		c.crash()
		c.Wait(freezeFrames)
	}
}

func (c *console) cyclePower() {
	in := c.input(0)
	in.PowerCycle = true
	c.Run(1, in)
}

func on(want screen) func(*State) bool { return func(s *State) bool { return s.screen == want } }

func shotsFlying(s *State) (n int) {
	for _, sh := range s.shots {
		if sh.flying {
			n++
		}
	}
	return n
}

func noShots(s *State) bool { return shotsFlying(s) == 0 }

func firstSlot(w weapon) int { return int(w) * maxBullets }
