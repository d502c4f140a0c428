package inputgen

import (
	"math/rand/v2"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// A Habit is a way to work each button, such as "hold right and jump now and
// then". One that has paid can be played again, with other timing.
type Habit []rhythm

// A rhythm is the longest that a button stays down and up. Zero is never.
type rhythm struct{ downFrames, upFrames int }

// A Repertoire holds habits that have paid. The zero value is one of pressing nothing.
type Repertoire [16]Habit

// Remember adds a habit, in place of a random one.
func (p *Repertoire) Remember(r *rand.Rand, habit Habit) { p[r.IntN(len(p))] = habit }

// NewHabit crosses two habits of a repertoire, and changes how a button or two are worked.
func (g Generator) NewHabit(r *rand.Rand, paid *Repertoire) Habit {
	parents := [...]Habit{paid[r.IntN(len(paid))], paid[r.IntN(len(paid))]}
	habit := make(Habit, len(g.Spec.Buttons))
	if len(habit) == 0 {
		return habit
	}
	changes := r.IntN(3)
	if parents[0] == nil {
		parents[0] = parents[1]
	}
	if parents[0] == nil {
		changes++
	}
	copy(habit, parents[0])
	for i, rhythm := range parents[1] {
		if oneIn(r, 2) {
			habit[i] = rhythm
		}
	}
	for range changes {
		i := r.IntN(len(habit))
		if habit[i].downFrames > 0 && oneIn(r, 2) {
			habit[i] = rhythm{}
		} else {
			habit[i] = newRhythm(r)
		}
	}
	return habit
}

func newRhythm(r *rand.Rand) rhythm {
	if oneIn(r, 3) {
		return rhythm{downFrames: 1}
	}
	return rhythm{downFrames: 2 << r.IntN(5), upFrames: 2 << r.IntN(5)}
}

// Follow returns so many frames of a habit. It never cycles the power.
func (g Generator) Follow(r *rand.Rand, habit Habit, last core.Input, frames int) replay.Runs {
	g.NoPowerCycle = true
	waitFrames := make([]int, len(habit))
	for i, rhythm := range habit {
		waitFrames[i] = r.IntN(max(rhythm.downFrames, rhythm.upFrames, 1))
	}
	return g.drive(stretch{r, frames}, last, func(in *core.Input) {
		for i, rhythm := range habit {
			button := core.Buttons(1) << i
			switch {
			case rhythm.downFrames == 0:
				in.Buttons &^= button
			case rhythm.upFrames == 0:
				in.Buttons |= button
			case waitFrames[i] > 0:
				waitFrames[i]--
			case in.Buttons.Has(button):
				in.Buttons &^= button
				waitFrames[i] = r.IntN(rhythm.upFrames)
			default:
				in.Buttons |= button
				waitFrames[i] = r.IntN(rhythm.downFrames)
			}
		}
	})
}
