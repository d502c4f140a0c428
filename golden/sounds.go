package golden

import (
	"github.com/vblank/vblank/core"
)

// The two sides of a comparison.
const (
	expectedSide = iota
	actualSide
)

// soundComparer finds the frames whose sound differs. A pitch on either side
// must be heard on the other within the tolerance, so each frame is judged once
// that many more have come.
type soundComparer struct {
	toleranceFrames int
	// recent is a ring of both sides' sounds.
	recent [][2]core.Sound
	frames int

	runs  []Run
	first [2]core.Sound // of the first frame that differs
}

func newSoundComparer(toleranceFrames int) soundComparer {
	toleranceFrames = max(toleranceFrames, 0)
	return soundComparer{toleranceFrames: toleranceFrames, recent: make([][2]core.Sound, 2*toleranceFrames+1)}
}

func (c *soundComparer) at(n int) *[2]core.Sound { return &c.recent[n%len(c.recent)] }

func (c *soundComparer) add(expected, actual core.Sound) {
	*c.at(c.frames) = [2]core.Sound{expected, actual}
	c.frames++
	if n := c.frames - 1 - c.toleranceFrames; n >= 0 {
		c.judge(n)
	}
}

// finish judges the last frames.
func (c *soundComparer) finish() {
	for n := max(c.frames-c.toleranceFrames, 0); n < c.frames; n++ {
		c.judge(n)
	}
}

func (c *soundComparer) judge(n int) {
	sounds := *c.at(n)
	if sounds[expectedSide] == sounds[actualSide] || c.echoed(n, expectedSide) && c.echoed(n, actualSide) {
		return
	}
	if len(c.runs) == 0 {
		c.first = sounds
	}
	c.runs = appendRun(c.runs, Run{n, n})
}

// echoed reports whether the other side plays this side's pitches near frame n.
func (c *soundComparer) echoed(n, side int) bool {
	missing := c.at(n)[side]
	hear := func(sound core.Sound) {
		if sound.Hz == missing.Hz {
			missing.Hz = 0
		}
		if sound.SecondHz == missing.SecondHz {
			missing.SecondHz = 0
		}
	}
	for near := max(n-c.toleranceFrames, 0); near <= min(n+c.toleranceFrames, c.frames-1); near++ {
		hear(c.at(near)[1-side])
	}
	// A tone that the recording's end cuts off may have been about to start on the other side.
	if n+c.toleranceFrames >= c.frames {
		hear(c.at(c.frames - 1)[side])
	}
	return missing == core.Sound{}
}
