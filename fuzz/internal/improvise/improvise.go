// Package improvise makes up stretches of play.
//
// Uniform noise goes nowhere: it cancels itself out. So each stretch has a style
// of its own, which uses a few of the controls and holds them for a while.
package improvise

import (
	"math/bits"
	"math/rand/v2"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

const powerCycleOdds = 48

// Player improvises on a target's controls.
type Player struct {
	Spec         *core.Spec
	NoPowerCycle bool
}

// A stylist makes the random choices for a stretch of so many frames.
type stylist struct {
	*rand.Rand
	frames int
}

// A hand works some of the controls. It is called once a frame.
type hand func(in *core.Input)

// Play returns so many frames that follow on from the input last.
func (p Player) Play(r *rand.Rand, last core.Input, frames int) replay.Runs {
	style := stylist{r, frames}
	hands := []hand{buttonHand(style, len(p.Spec.Buttons))}
	for _, sensor := range p.Spec.Sensors {
		hands = append(hands, sensorHand(style, sensor))
	}
	cycleAt := -1
	if !p.NoPowerCycle && oneIn(r, powerCycleOdds) {
		cycleAt = Scale(r, frames) - 1
	}
	var runs replay.Runs
	for n := range frames {
		for _, move := range hands {
			move(&last)
		}
		last.PowerCycle = n == cycleAt
		runs = runs.Append(1, last)
	}
	return runs
}

// Scale returns a number from 1 to limit, each order of magnitude about as likely as any other.
func Scale(r *rand.Rand, limit int) int {
	low := 1 << r.IntN(bits.Len(uint(limit)))
	return low + r.IntN(min(low, limit-low+1))
}

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

// nowAndThen calls move at a tempo of its own, from every frame to once in
// the stretch or every two seconds.
func nowAndThen(r stylist, move hand) hand {
	longestFrames := 2 << r.IntN(min(bits.Len(uint(r.frames)), 7))
	waitFrames := 0
	if oneIn(r.Rand, 3) {
		waitFrames = r.IntN(longestFrames)
	}
	return func(in *core.Input) {
		waitFrames--
		if waitFrames < 0 {
			move(in)
			waitFrames = r.IntN(longestFrames)
		}
	}
}

func keepStill(*core.Input) {}
