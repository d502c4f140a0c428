package repair_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/repair"
	"github.com/vblank/vblank/replay/replaytest"
)

// A road has no levels. Every fourth frame, the car scores if it is in the one free lane, and otherwise loses a life.
type road struct{ draw, points int32 }

type roadState struct {
	Frame, Score int32
	Lives        uint8
	Pixels       [1]byte
}

var lanes = []string{"left", "up", "right"}

func (r road) freeLane(gate int32) int32 { return gate * gate * r.draw / 7 % 3 }

func (r road) open(setup core.Setup) (core.Machine, error) {
	game := &core.Game[roadState]{
		Name: "road", Board: core.Board{Name: "none", FrameCycles: 1000, BudgetCycles: 1000}, Buttons: lanes,
		Picture: func(s *roadState) core.Picture { return core.Picture{Width: 8, Height: 1, Bits: s.Pixels[:]} },
		Step: func(s roadState, in core.Input) (roadState, core.Output) {
			switch s.Frame++; {
			case s.Frame == 1:
				s.Lives = 2
			case s.Frame%4 != 0 || s.Lives == 0:
			case in.Buttons == 1<<r.freeLane(s.Frame/4):
				s.Score += r.points
			default:
				s.Lives--
			}
			s.Pixels[0] = byte(s.Score)
			return s, core.Output{}
		},
	}
	return game.Open(setup)
}

func (r road) record(t *testing.T, gates int32) string {
	var script []string
	for gate := range gates {
		script = append(script, "4 "+lanes[r.freeLane(gate+1)])
	}
	return replaytest.Record(t, r.open, "road", strings.Join(script, "|"))
}

func TestAGameWithoutLevelsIsHeldToItsScore(t *testing.T) {
	path, redrawn := road{draw: 5, points: 10}.record(t, 64), road{draw: 11, points: 10}
	verdict := golden.VerifyFile(path, redrawn.open)
	require.ErrorContains(t, verdict.Refusal(golden.Consent{}), "up to Score >= 600")

	_, err := repair.Recording(t.Context(), verdict, repair.Options{})
	require.NoError(t, err)
	var score int64
	judge := golden.Judge{Open: redrawn.open, Brief: true, OnFrame: func(_ int, frame *core.Frame) {
		for _, v := range frame.State.Layout.Variables() {
			if v.Name == "Score" {
				score = v.Int(frame.State.Memory)
			}
		}
	}}
	require.NoError(t, judge.VerifyFile(t.Context(), path).Refusal(golden.Consent{}))
	assert.GreaterOrEqual(t, score, int64(600))
}

func TestFewerPointsForEachHitLoseNoMilestone(t *testing.T) {
	verdict := golden.VerifyFile(road{draw: 5, points: 10}.record(t, 64), road{draw: 5, points: 1}.open)
	require.NotNil(t, verdict.Difference)
	assert.Empty(t, verdict.Lost)
}

func TestAFewPointsAreNoMilestone(t *testing.T) {
	verdict := golden.VerifyFile(road{draw: 5, points: 10}.record(t, 12), road{draw: 11, points: 10}.open)
	require.NotNil(t, verdict.Difference)
	assert.Empty(t, verdict.Lost)
}
