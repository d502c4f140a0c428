package fuzz_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
)

// lagging is the test game's state on a machine that takes two frames to start,
// and shows each picture a frame late.
type lagging struct {
	game  testgame.State
	shown [3 * testgame.Height]byte
	age   uint8
}

// noisyGame places the star from a floating channel, as firmware would have to.
func noisyGame() *core.Game[testgame.State] {
	game := testgame.Game()
	step := game.Step
	game.Step = func(s testgame.State, in core.Input) (testgame.State, core.Output) {
		in.Rand = uint32(in.ADC[5])
		return step(s, in)
	}
	return game
}

func laggingGame() *core.Game[lagging] {
	const bootFrames = 2
	inner := noisyGame()
	return &core.Game[lagging]{
		Name: "lagging", Board: inner.Board, Buttons: []string{"fire", "left", "right"}, Sensors: inner.Sensors,
		Picture: func(s *lagging) core.Picture {
			return core.Picture{Width: testgame.Width, Height: testgame.Height, Bits: s.shown[:]}
		},
		Step: func(s lagging, in core.Input) (_ lagging, out core.Output) {
			s.age = min(s.age+1, 9)
			if s.age > bootFrames {
				in.Buttons = in.Buttons>>1 | in.Buttons&1<<2
				in.PowerCycle = s.age == bootFrames+1
				s.shown = s.game.Screen
				s.game.Speed = 1
				s.game.BeepHz = 441
				s.game, out = inner.Step(s.game, in)
			}
			return s, out
		},
	}
}

func pair(first, second core.Target, secondOptions string, alignment fuzz.Alignment) core.Opener {
	return func(setup core.Setup) (core.Machine, error) {
		a, err := first.Open(setup)
		if err != nil {
			return nil, err
		}
		setup.Options = core.ParseSetup(secondOptions).Options
		b, err := second.Open(setup)
		if err != nil {
			return nil, err
		}
		return fuzz.NewLockstep(a, b, alignment)
	}
}

func differences(t *testing.T, open core.Opener) []fuzz.Finding {
	return run(t, fuzz.Options{Open: open, Frames: 10_000}).Findings
}

func TestLockstepNeedsTheTrueAlignment(t *testing.T) {
	aligned := func(offset, latency int) core.Opener {
		return pair(noisyGame(), laggingGame(), "", fuzz.Alignment{OffsetFrames: offset, LatencyFrames: latency})
	}
	assert.Empty(t, differences(t, aligned(2, 1)))
	require.NoError(t, coretest.CheckMachine(aligned(2, 1), core.Setup{}, 300))
	for _, wrong := range [][2]int{{0, 0}, {2, 0}, {1, 1}, {3, 1}, {2, 2}} {
		assert.Equal(t, []string{fuzz.DifferenceInvariant}, names(differences(t, aligned(wrong[0], wrong[1]))), "%v", wrong)
	}
}

func TestLockstepComparesSoundUnlessToldNotTo(t *testing.T) {
	game := testgame.Game()
	findings := differences(t, pair(game, game, ":pitch=500", fuzz.Alignment{}))
	require.Len(t, findings, 1)
	assert.Equal(t, script(t, "1 fire"), findings[0].Runs)
	assert.Equal(t, "on dot:pitch=500, frame 0 differs: the sound is 500 Hz, expected 441 Hz", findings[0].Message)
	assert.Empty(t, differences(t, pair(game, game, ":pitch=500", fuzz.Alignment{IgnoreSound: true})))
}

func TestLockstepReportsTheSecondMachinesViolations(t *testing.T) {
	second := forbidding("quiet", func(t *transition) bool { return t.Output.Sound.Hz > 0 })
	assert.Equal(t, []string{"quiet"}, names(differences(t, pair(testgame.Game(), second, "", fuzz.Alignment{}))))
}

func TestNoSignalMatchesBlackAlone(t *testing.T) {
	showing := func(blank bool, pixels byte) core.Target {
		game := testgame.Game()
		game.Step = func(s testgame.State, _ core.Input) (testgame.State, core.Output) {
			s.Screen[0] = pixels
			return s, core.Output{Blank: blank}
		}
		return game
	}
	off := showing(true, 0)
	black := showing(false, 0)
	lit := showing(false, 1)
	assert.Empty(t, differences(t, pair(off, black, "", fuzz.Alignment{})))
	assert.Empty(t, differences(t, pair(black, off, "", fuzz.Alignment{})))
	assert.NotEmpty(t, differences(t, pair(off, lit, "", fuzz.Alignment{})))
}

func TestLockstepRefusesWhatCannotLineUp(t *testing.T) {
	game := testgame.Game()
	buttonless := testgame.Game()
	buttonless.Buttons = nil
	_, err := pair(game, buttonless, "", fuzz.Alignment{})(core.Setup{})
	require.ErrorContains(t, err, `has the button "left"`)
	_, err = pair(game, game, "", fuzz.Alignment{OffsetFrames: -1})(core.Setup{})
	require.ErrorContains(t, err, "name the earlier machine first")
	m, err := pair(game, game, "", fuzz.Alignment{})(core.Setup{})
	require.NoError(t, err)
	assert.Error(t, m.Restore(m.Snapshot(nil)[:20]))
}
