package breakout

import (
	"fmt"

	"github.com/vblank/vblank/games/internal/fixed"
)

// tiltLog is an oracle's own record of the sensors, which are read by turns.
type tiltLog struct {
	next    uint8
	samples [2]uint16
}

func checkPaddles(log *tiltLog, t *transition) error {
	log.samples[log.next] = t.Input.ADC[log.next]
	log.next = 1 - log.next
	if t.Before.screen != playing {
		return nil
	}
	for player, is := range paddlesOf(t.After) {
		was := t.Before.paddles[player]
		x := min(max(was.x+paddleSpeedAt(log.samples[player]), fixed.One), fixed.FromInt(127-int(was.width)))
		if is.x != x || is.y != was.y {
			return fmt.Errorf("paddle %d is at (%v, %d), but should be at (%v, %d)", player+1, is.x, is.y, x, was.y)
		}
		if room := 127 - x.Int(); int(is.width) < min(int(was.fullWidth), room) || is.width > was.fullWidth {
			return fmt.Errorf("paddle %d is %d wide, with a right to %d and room for %d", player+1, is.width, was.fullWidth, room)
		}
		if due := fullWidthDue(t, player); is.fullWidth != due {
			return fmt.Errorf("paddle %d may grow to %d pixels, but has a right to %d", player+1, is.fullWidth, due)
		}
	}
	return nil
}

// paddleSpeedAt gives a fifth of a pixel a frame for each zone between a sample and level.
func paddleSpeedAt(sample uint16) fixed.Num {
	if sample < 512 {
		return -paddleSpeedAt(1023 - sample)
	}
	zones := 0
	for _, edge := range [...]uint16{598, 683, 768, 854, 939} {
		if sample >= edge {
			zones++
		}
	}
	return fixed.Num((256*zones + 2) / 5)
}

// fullWidthDue gives a caught lengthener to each paddle in its column.
func fullWidthDue(t *transition, player int) uint8 {
	for _, d := range dropsOf(t.Before) {
		column := box(int(d.x), 0, 7, 100)
		if d.kind == lengthener && resultOf(d, t.After) == caught && column.Overlaps(paddleBox(t.After.paddles[player])) {
			return 32
		}
	}
	return t.Before.paddles[player].fullWidth
}
