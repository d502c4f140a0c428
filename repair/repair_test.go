package repair_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/repair"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

// toLevel3 walks through two levels of [testgame.Quest], passing each one's gate at the top.
const toLevel3 = "14|2 a|10|12 up|note at the wall|30 right|12 up|30 right|6"

func record(t *testing.T, quest testgame.Quest, script string) string {
	return replaytest.Record(t, quest.Open, "quest", script)
}

func repairOn(t *testing.T, quest testgame.Quest, path string, options repair.Options) ([]string, error) {
	return repair.Recording(t.Context(), golden.VerifyFile(path, quest.Open), options)
}

// mustRepair also accepts the result, which fails if anything is still lost.
func mustRepair(t *testing.T, quest testgame.Quest, path string) []string {
	t.Helper()
	require.ErrorIs(t, golden.VerifyFile(path, quest.Open).Refusal(golden.Consent{}), golden.ErrUnreached)
	changes, err := repairOn(t, quest, path, repair.Options{})
	require.NoError(t, err)
	verdict := golden.VerifyFile(path, quest.Open)
	assert.Contains(t, verdict.Failures()[0], "it has been repaired, and waits to be accepted: "+changes[0])
	_, err = verdict.Accept(t.Context(), golden.Consent{})
	require.NoError(t, err)
	return changes
}

func runsOf(t *testing.T, path string) replay.Runs {
	m, err := testgame.Quest{}.Open(core.Setup{})
	require.NoError(t, err)
	runs, err := replaytest.Load(t, path).Runs(m.Spec())
	require.NoError(t, err)
	return runs
}

func TestALongerLogoIsReTimedAndNotesKeepTheirPlaces(t *testing.T) {
	path, later := record(t, testgame.Quest{}, toLevel3), testgame.Quest{MoreLogoFrames: 60}
	assert.Equal(t, []string{`it is the same play, shifted in time; "repair" re-times it with 60 idle frames at frame 1`},
		golden.VerifyFile(path, later.Open).Explanation())
	assert.Equal(t, []string{"60 idle frames at frame 1"}, mustRepair(t, later, path))
	assert.Empty(t, golden.VerifyFile(path, later.Open).Failures())
	assert.Equal(t, []replay.Note{{Frame: 98, Text: "at the wall"}}, replaytest.Load(t, path).Notes)
}

func TestARecordingThatLosesNothingIsLeftAlone(t *testing.T) {
	path := record(t, testgame.Quest{MoreLogoFrames: 40}, "40|"+toLevel3)
	changes, err := repairOn(t, testgame.Quest{}, path, repair.Options{})
	require.NoError(t, err)
	assert.Empty(t, changes)
}

func TestFramesAreDroppedWhereTheBuildIsAhead(t *testing.T) {
	path := record(t, testgame.Quest{MoreLogoFrames: 40, HasNoTitle: true, WindPeriod: 4}, "50|16 up|"+strings.Repeat("3 right|1 right up|", 16))
	sooner := testgame.Quest{HasNoTitle: true, WindPeriod: 4}
	changes, err := repairOn(t, sooner, path, repair.Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"40 frames dropped at frame 10"}, changes)
	assert.NotEmpty(t, golden.VerifyFile(path, sooner.Open).Failures(), "repair accepts nothing")
}

func TestReTimingKeepsThePhaseOfAFrameCounter(t *testing.T) {
	path := record(t, testgame.Quest{WindPeriod: 16}, toLevel3+"|20 right")
	assert.Equal(t, []string{"48 idle frames at frame 1"}, mustRepair(t, testgame.Quest{WindPeriod: 16, MoreLogoFrames: 37}, path))
}

func TestAMovedGateIsSearchedFor(t *testing.T) {
	path, moved := record(t, testgame.Quest{}, toLevel3), testgame.Quest{GateY: [3]int8{1: 27}}
	before := runsOf(t, path)
	changes := mustRepair(t, moved, path)
	assert.Contains(t, changes[len(changes)-1], "played anew")
	assert.Equal(t, before.Between(0, 60), runsOf(t, path).Between(0, 60), "the first level is played as it was")
}

func TestAnImpossibleLevelIsNeverRepairedAway(t *testing.T) {
	path, walled := record(t, testgame.Quest{}, toLevel3), testgame.Quest{GateY: [3]int8{1: 99}}
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, consent := range []golden.Consent{{}, {DropUnreached: true}} {
		_, err = repairOn(t, walled, path, repair.Options{Time: 300 * time.Millisecond, Consent: consent})
		require.ErrorIs(t, err, repair.ErrNotRegained)
		require.ErrorContains(t, err, "Level = 3")
	}

	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	_, err = repair.Recording(ctx, golden.VerifyFile(path, walled.Open), repair.Options{})
	require.ErrorIs(t, err, context.Canceled)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, before, after)

	_, err = golden.VerifyFile(path, walled.Open).Accept(t.Context(), golden.Consent{DropUnreached: true})
	require.NoError(t, err)
}

func TestSetsAreKeptAndNoneIsAdded(t *testing.T) {
	path := replaytest.Record(t, testgame.Quest{}.Open, "quest", "14|2 a|set Level 2|10|12 up|30 right|expect Level == 3|6")
	mustRepair(t, testgame.Quest{MoreLogoFrames: 20, GateY: [3]int8{1: 27}}, path)
	sets := 0
	for in := range runsOf(t, path).Inputs() {
		sets += len(in.Set.Items())
	}
	assert.Equal(t, 1, sets)
	assert.Len(t, replaytest.Load(t, path).Expectations(), 1)
}

func TestExpectationsTakeThePlaceOfMilestones(t *testing.T) {
	const script = "14|2 a|10|12 up|30 right|expect Level == 2|12 up|30 right|6"
	path := record(t, testgame.Quest{}, script)
	require.NoError(t, golden.VerifyFile(path, testgame.Quest{GateY: [3]int8{1: 99}}.Open).Refusal(golden.Consent{}))

	verdict := golden.VerifyFile(path, testgame.Quest{GateY: [3]int8{0: 99}}.Open)
	require.ErrorContains(t, verdict.Refusal(golden.Consent{}), "Level == 2")
	_, err := verdict.Accept(t.Context(), golden.Consent{DropUnreached: true})
	require.NoError(t, err)
	assert.Empty(t, replaytest.Load(t, path).Expectations())
}

func TestAnExpectationThatHeldAllAlongIsNotMetByCuttingThePlayShort(t *testing.T) {
	path := record(t, testgame.Quest{}, toLevel3+"|expect Lives == 3")
	_, err := repairOn(t, testgame.Quest{LosesALifeInLevel: 3}, path, repair.Options{Time: 300 * time.Millisecond})
	require.ErrorIs(t, err, repair.ErrNotRegained)
}

func TestABugReportIsCarriedToTodaysBuild(t *testing.T) {
	path := record(t, testgame.Quest{CrashesInLevel: 3}, toLevel3)
	today := testgame.Quest{CrashesInLevel: 3, MoreLogoFrames: 25, GateY: [3]int8{0: 27}}
	mustRepair(t, today, path)
	assert.Equal(t, golden.Reproduced, golden.VerifyFile(path, today.Open).Recorded[0].Fate)
}

func TestABugThatIsGoneBehindALongerLogoIsSaidToBe(t *testing.T) {
	path := record(t, testgame.Quest{CrashesInLevel: 3}, toLevel3)
	changes := mustRepair(t, testgame.Quest{MoreLogoFrames: 25}, path)
	assert.Equal(t, []string{"25 idle frames at frame 1", "the violation no-crash is gone, though the play is the same"}, changes)
}

func TestAMilestoneIsLostEvenIfThePicturesDifferOnlyAfterIt(t *testing.T) {
	path := record(t, testgame.Quest{}, toLevel3)
	stuck := testgame.Quest{LastLevel: 2}
	assert.Equal(t, []string{"Level = 3"}, golden.VerifyFile(path, stuck.Open).Lost)
}

func TestAnExpectationIsNotMetByLeavingOutTheWayThere(t *testing.T) {
	path := record(t, testgame.Quest{}, "14|2 a|10|12 up|30 right|6|set Lives = 1|5|10 down|3 right|expect Y == 22|2")
	for _, consent := range []golden.Consent{{}, {DropUnreached: true}} {
		_, err := repairOn(t, testgame.Quest{GateY: [3]int8{99}}, path, repair.Options{Time: 200 * time.Millisecond, Consent: consent})
		require.ErrorIs(t, err, repair.ErrNotRegained)
	}
}

func TestTheRecordingOfAFailingTestKeepsItsExpectation(t *testing.T) {
	path := record(t, testgame.Quest{}, toLevel3+"|expect Lives == 9|2")
	changes, err := repairOn(t, testgame.Quest{MoreLogoFrames: 60}, path, repair.Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"60 idle frames at frame 1"}, changes)
	assert.Equal(t, []replay.Expectation{{Frame: 175, Condition: "Lives == 9"}}, replaytest.Load(t, path).Expectations())
}

func TestReTimingDropsNoFreeze(t *testing.T) {
	script := "15|freeze Lives = 7|10|thaw Lives|25|16 up|" + strings.Repeat("3 right|1 right up|", 16)
	path := record(t, testgame.Quest{MoreLogoFrames: 40, HasNoTitle: true, WindPeriod: 4}, script)
	_, err := repairOn(t, testgame.Quest{HasNoTitle: true, WindPeriod: 4}, path, repair.Options{})
	require.NoError(t, err)
	assert.Len(t, runsOf(t, path).Changes(), 1)
}

func TestAValueAtPowerOnIsNoArrival(t *testing.T) {
	path, moved := record(t, testgame.Quest{}, toLevel3), testgame.Quest{LogoLevel: 3, GateY: [3]int8{1: 27}}
	changes := mustRepair(t, moved, path)
	assert.Contains(t, changes[len(changes)-1], "played anew")
}
