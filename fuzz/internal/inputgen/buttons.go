package inputgen

import (
	"github.com/vblank/vblank/core"
)

func buttonDriver(r stretch, count int) driver {
	if count == 0 {
		return leaveAlone
	}
	switch style := r.IntN(16); {
	case style == 0:
		return leaveAlone
	case style == 1:
		return func(in *core.Input) { in.Buttons = 0 }
	case style < 9:
		return tap(r, swarm(r, count))
	}
	return mash(r, swarm(r, count))
}

// swarm picks the buttons of one stretch, as swarm testing does. Leaving some out keeps pause and its
// like from undoing what the others achieve.
func swarm(r stretch, count int) []core.Buttons {
	var buttons []core.Buttons
	for _, i := range r.Perm(count)[:Scale(r.Rand, count)] {
		buttons = append(buttons, 1<<i)
	}
	return buttons
}

// tap presses one button at a time, as menus and codes want.
func tap(r stretch, buttons []core.Buttons) driver {
	return atIntervals(r, func(in *core.Input) {
		if in.Buttons == 0 {
			in.Buttons = buttons[r.IntN(len(buttons))]
		} else {
			in.Buttons = 0
		}
	})
}

// mash gives each button its own rhythm, so that one is held while another fires.
func mash(r stretch, buttons []core.Buttons) driver {
	var used core.Buttons
	var toggles []driver
	for _, button := range buttons {
		used |= button
		toggles = append(toggles, atIntervals(r, func(in *core.Input) { in.Buttons ^= button }))
	}
	return func(in *core.Input) {
		in.Buttons &= used
		for _, move := range toggles {
			move(in)
		}
	}
}
