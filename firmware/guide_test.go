package firmware

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
)

func puzzlesSetup(tb testing.TB) core.Setup {
	return setupOf(tb, "../examples/faults/faults.elf", "hackvision", nil)
}

func openGuide(setup core.Setup, maximize ...string) (*Guide, error) {
	m, err := New(setup)
	if err != nil {
		return nil, err
	}
	return NewGuide(m, maximize...)
}

// guideAtRest returns the puzzles, booted, and a function that plays a frame
// from there and gives the landmarks of one family.
func guideAtRest(t *testing.T, maximize ...string) (*Guide, func(family uint8, change func(*core.Input)) []core.Landmark) {
	g, err := openGuide(puzzlesSetup(t), maximize...)
	require.NoError(t, err)
	idle := g.Spec().Idle()
	idle.ADC[3] = 0
	for range 10 {
		g.Step(idle)
	}
	rest := g.Snapshot(nil)
	return g, func(family uint8, change func(*core.Input)) (all []core.Landmark) {
		require.NoError(t, g.Restore(rest))
		in := idle
		change(&in)
		for range 2 {
			g.Step(in)
			all = g.Landmarks(all)
		}
		return slices.DeleteFunc(all, func(l core.Landmark) bool { return l.Family != family })
	}
}

func holding(g *Guide, button string) func(*core.Input) {
	return func(in *core.Input) { in.Buttons = 1 << slices.Index(g.Spec().Buttons, button) }
}

func dialAt(sample uint16) func(*core.Input) { return func(in *core.Input) { in.ADC[3] = sample } }

func TestGuidingChangesNoFrame(t *testing.T) {
	g, err := openGuide(puzzlesSetup(t))
	require.NoError(t, err)
	plain := plugIn(t, puzzlesSetup(t))
	bot, err := core.NewBot(g, core.RandomBot)
	require.NoError(t, err)
	for range 40 {
		in := bot()
		require.Equal(t, plain.Step(in), g.Step(in))
	}
	require.NoError(t, coretest.CheckMachine(func(s core.Setup) (core.Machine, error) { return openGuide(s) }, puzzlesSetup(t), 30))
}

func TestAStepInTheMazeShowsInBranchesAndMemory(t *testing.T) {
	g, landmarks := guideAtRest(t)
	for _, family := range []uint8{branchFamily, stateFamily} {
		still := landmarks(family, dialAt(0))
		assert.NotSubset(t, still, landmarks(family, holding(g, "right")), "family %d", family)
		assert.Equal(t, still, landmarks(family, dialAt(0)), "what ran before must not matter")
	}
	assert.Empty(t, landmarks(stateFamily, dialAt(0)), "a frame counter is no state")
}

func TestANearerOperandScoresHigher(t *testing.T) {
	_, landmarks := guideAtRest(t)
	far := landmarks(comparisonFamily, dialAt(800))
	near := landmarks(comparisonFamily, dialAt(730))
	require.Len(t, near, len(far))
	var gains []int64
	for i := range near {
		gains = append(gains, near[i].Score-far[i].Score)
	}
	assert.EqualValues(t, 70, slices.Max(gains))
}

func TestMaximizedExpressionsAreScores(t *testing.T) {
	g, landmarks := guideAtRest(t, "walker.column * 100")
	marks := landmarks(maximizedFamily, holding(g, "right"))
	assert.EqualValues(t, 200, marks[len(marks)-1].Score)

	_, err := openGuide(puzzlesSetup(t), "nothing")
	assert.ErrorContains(t, err, "nothing")
}
