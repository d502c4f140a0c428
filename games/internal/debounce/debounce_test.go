package debounce

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

func TestAChangeCountsAfterTwoFrames(t *testing.T) {
	const (
		read     = "0101101100"
		held     = "0000111110"
		pressed  = "0000100000"
		released = "0000000001"
	)
	var b Buttons
	for frame := range read {
		b.Update(core.Buttons(read[frame]-'0'), new(core.Meter))
		assert.Equal(t,
			[]byte{held[frame], pressed[frame], released[frame]},
			[]byte{'0' + byte(b.Held), '0' + byte(b.Pressed), '0' + byte(b.Released)}, "frame %d", frame)
	}
}
