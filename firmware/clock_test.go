package firmware

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
	"github.com/vblank/vblank/internal/needs"
)

var steadyClock = keys{"clock": "steady"}

func buildPaced(t *testing.T, flags ...string) core.Setup {
	t.Helper()
	path := filepath.Join(t.TempDir(), "paced.elf")
	common := []string{"-Os", "-gdwarf-2", "-mmcu=atmega32u4", "-DF_CPU=16000000UL", "-I", cardsFolder, "-o", path, "testdata/paced.c"}
	output, err := exec.CommandContext(t.Context(), needs.Program(t, "avr-gcc"), append(common, flags...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return setupOf(t, path, "arduboy", nil)
}

// playPaced returns the pictures and sounds of a short game.
func playPaced(t *testing.T, setup core.Setup, options keys, seed uint64) (frames []string) {
	t.Helper()
	setup.Options = options
	setup.Seed = seed
	c := plugIn(t, setup)
	c.play(2)
	for range 40 {
		frame := c.play(1, "a", "right")
		frames = append(frames, fmt.Sprintf("%x %v", frame.Picture.Bits, frame.Sound))
	}
	assert.Empty(t, c.warned)
	return frames
}

func TestSteadyPlaySurvivesARebuild(t *testing.T) {
	original := buildPaced(t)
	for _, flag := range []string{"-O2", "-DEXTRA_CYCLES=50", "-DEXTRA_CYCLES=5000"} {
		rebuilt := buildPaced(t, flag)
		assert.Equal(t, playPaced(t, original, steadyClock, 1), playPaced(t, rebuilt, steadyClock, 1), flag)
		assert.NotEqual(t, playPaced(t, original, nil, 1), playPaced(t, rebuilt, nil, 1), flag)
	}
	assert.NotEqual(t, playPaced(t, original, steadyClock, 1), playPaced(t, original, steadyClock, 2), "the seed varies it")
}

func TestSteadyWorkIsCountedInTrueCycles(t *testing.T) {
	frameOf := func(flags ...string) core.Frame {
		setup := buildPaced(t, append(flags, "-DFIXED_SEED")...)
		setup.Options = keys{"clock": "steady", "wait": "pause_until"} // which is always inlined
		c := plugIn(t, setup)
		frame := *c.play(8, "a")
		assert.Empty(t, c.warned)
		return frame
	}
	plain, slow := frameOf(), frameOf("-DEXTRA_CYCLES=5000")
	assert.Equal(t, core.Counted, plain.Work.Basis)
	assert.Less(t, plain.Work.Cycles, 40_000)
	assert.InDelta(t, 5000, slow.Work.Cycles-plain.Work.Cycles, 50)
	assert.Equal(t, plain.DurationCycles, slow.DurationCycles)
	assert.Equal(t, plain.DurationCycles, plain.Work.BudgetCycles)
}

func TestWaitingForAKeyIsNotWork(t *testing.T) {
	for _, lap := range []string{"laps++", "_delay_ms(50)"} {
		setup := buildPaced(t, "-DWHILE_NO_KEY="+lap)
		for _, clock := range []string{"exact", "steady"} {
			setup.Options = keys{"clock": clock, "wait": "pause_until"}
			c := plugIn(t, setup)
			for n, button := range []string{"b", "b", "b", "b", "a", "a"} {
				work := c.play(1, button).Work
				assert.Less(t, work.Cycles, 60_000, "frame %d of %s on the %s clock", n, lap, clock)
				assert.Equal(t, core.Counted, work.Basis)
			}
		}
	}
}

func TestSteadyClockSaysWhereItCannotServe(t *testing.T) {
	for flag, want := range map[string]string{"-DFRAME_TICKS=0": "runs too fast", "-DBUSY_SECONDS=2": ", in main"} {
		setup := buildPaced(t, flag)
		setup.Options = steadyClock
		c := plugIn(t, setup)
		for n := 0; n < 2*maxUnpacedPictures && len(c.warned) == 0; n++ {
			c.play(1, "a")
		}
		require.Len(t, c.warned, 1, flag)
		assert.Contains(t, c.warned[0], want)
	}
	_, err := New(cardSetup(t, "hackvision", keys{"clock": "steady", "video.interrupts": "TIMER2_COMPB"}))
	require.ErrorContains(t, err, "drawn by an interrupt")
	_, err = New(cardSetup(t, "hackvision", keys{"clock": "stable"}))
	require.ErrorContains(t, err, `"stable" is neither exact nor steady`)
}

func TestCardsShowTheSameOnBothClocks(t *testing.T) {
	for _, board := range []string{
		"arduboy", "arduboy-sh1106", "arduboy-fx", "uno-oled", "gamebuino", "hackvision", "cornell32", "cornell644", "cornell1284",
	} {
		t.Run(board, func(t *testing.T) {
			exact, steady := boot(t, cardSetup(t, board, nil)), boot(t, cardSetup(t, board, steadyClock))
			for _, c := range []*console{exact, steady} {
				c.play(3, c.Spec().Buttons...)
				c.play(2)
			}
			assert.Equal(t, exact.play(1).Picture.String(), steady.play(1).Picture.String())
			assert.Empty(t, steady.violations)
			assert.Equal(t, board == "cornell32" || board == "cornell644", len(steady.warned) > len(exact.warned), "cpu-budget is owned up to: %q", steady.warned)
			open := func(setup core.Setup) (core.Machine, error) { return New(setup) }
			require.NoError(t, coretest.CheckMachine(open, steady.Setup(), 8))
		})
	}
}
