package firmware

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

func TestProfilingChangesNoFrameAndAccountsForAllWork(t *testing.T) {
	for board := range cards {
		plain, profiled := plugIn(t, cardSetup(t, board, nil)), plugIn(t, cardSetup(t, board, nil))
		profiler := profiled.Profile()
		for n := range 8 {
			in := plain.Spec().Idle()
			in.Buttons = core.Buttons(n % 2)
			in.PowerCycle = n == 4
			want, got := plain.Step(in), profiled.Step(in)
			require.Equal(t, want, got, "frame %d on %s", n, board)

			var work int64
			for _, sample := range profiler.Take() {
				if sample.Activity == Working {
					work += sample.Cycles
				}
			}
			require.EqualValues(t, want.Work.Cycles, work, "frame %d on %s", n, board)
		}
	}
}

func TestProfileShowsInlinedCallsAndHandlers(t *testing.T) {
	c := plugIn(t, cardSetup(t, "cornell32", nil))
	profiler := c.Profile()
	c.play(bootFrames)
	stacks := map[string]Activity{}
	for _, sample := range profiler.Take() {
		var names []string
		for _, place := range sample.Stack {
			for _, line := range place.Lines {
				if line.Number > 0 {
					names = append(names, fmt.Sprintf("%s %s", line.Function, path.Base(line.File)))
				}
			}
		}
		stacks[strings.Join(names, " < ")] = sample.Activity
	}
	require.Empty(t, c.symbols.Entries("move_marker"), "this test needs it to be inlined")
	assert.Equal(t, Working, stacks["move_marker card.c < tick card.c < main card.c"])
	assert.Equal(t, Video, stacks["send_row scanline.h < TIMER1_COMPA_vect cornell.c"])
}

func TestFreeStack(t *testing.T) {
	c := boot(t, cardSetup(t, "cornell32", nil))
	free, known := c.FreeStack()
	require.True(t, known)

	// Paint the free RAM, as people do on the chip, and see how much paint is left.
	const paint = 0xA5
	unused := c.chip.RAM()[c.stackLimit:][:free]
	for i := range unused {
		unused[i] = paint
	}
	c.chip.RAM()[int(c.stackLimit)+free] = paint
	c.play(1)
	assert.Equal(t, strings.Repeat("\xA5", free), string(unused))
	assert.NotEqualValues(t, paint, c.chip.RAM()[int(c.stackLimit)+free])
}
