package debugger_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/cli/internal/debugger/debuggertest"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/probe"
)

type held = map[int]string

func onBothClocks(t *testing.T, test func(t *testing.T, options map[string]string)) {
	for _, clock := range []string{"exact", "steady"} {
		t.Run(clock, func(t *testing.T) { test(t, map[string]string{"clock": clock}) })
	}
}

// assertStack takes a function and the comment on its line, for each call.
func assertStack(t *testing.T, stack debugger.Stack, calls ...string) {
	t.Helper()
	var want, got []string
	for i := 0; i < len(calls); i += 2 {
		want = append(want, fmt.Sprintf("%s (debuggee.c:%d)", calls[i], debuggertest.Line(t, calls[i+1])))
	}
	for _, call := range stack {
		got = append(got, call.String())
	}
	assert.Equal(t, want, got)
}

func explain(t *testing.T, s *debugger.Session, name string, frame int) debugger.Violation {
	t.Helper()
	v, err := s.Explain(core.Violation{Name: name, Frame: frame})
	require.NoError(t, err)
	return v
}

func TestFaultsHaveTheirStacks(t *testing.T) {
	onBothClocks(t, func(t *testing.T, options map[string]string) {
		s := debuggertest.Play(t, options, 200, held{70: "b", 150: "left", 199: "down"})
		assertStack(t, explain(t, s, "bad-access", 70).Stack, "peek", "peek", "look", "look", "update", "stray", "main", "update")

		inHandler := explain(t, s, "bad-access", 150)
		require.Len(t, inHandler.Stack, 4)
		assertStack(t, inHandler.Stack[:3], "peek", "peek", "look", "look", "TIMER0_OVF_vect", "handler")
		assert.Contains(t, inHandler.StackLines()[3], "by the TIMER0_OVF interrupt, in main")

		smashed := explain(t, s, "wild-jump", 199).Stack
		require.NotEmpty(t, smashed)
		assert.Equal(t, "smash", smashed[0].Function)
		assertStack(t, smashed[1:], "update", "smash", "main", "update")

		assert.Empty(t, explain(t, s, "bad-access", 71).Stack, "there is none in that frame")
	})
}

func TestAnInvariantHasTheStackOfTheLastWrite(t *testing.T) {
	s := debuggertest.Play(t, map[string]string{"invariants.alive": "all(enemies, .hp > 0)"}, 20, held{3: "a", 9: "a"})
	v := explain(t, s, "alive", 12)
	assert.Equal(t, "enemies[1].hp was last written in frame 9, from 1 to 0", v.StackOf)
	assertStack(t, v.Stack, "hurt", "hurt", "update", "strike", "main", "update")
}

func TestLastWrite(t *testing.T) {
	onBothClocks(t, func(t *testing.T, options map[string]string) {
		s := debuggertest.Play(t, options, 300, held{5: "a", 90: "up", 250: "a"})
		for expression, want := range map[string]string{
			"score":            "score was last written in frame 5, from 250 to 260",
			"enemies[1]":       "enemies[1].hp was last written in frame 5, from 2 to 1",
			"enemies[0].awake": "enemies[0].awake was last written in frame 90, from 0 to 1", // though its byte is in every frame
			"enemies[2].hp":    "enemies[2].hp was last written in frame 0, from 0 to 3",
			"pictures":         "pictures was last written in frame 200, from 200 to 201",
		} {
			write, err := s.LastWrite(expression, 200)
			require.NoError(t, err)
			assert.Equal(t, want, write.String())
		}
		_, err := s.LastWrite("score + 1", 200)
		require.ErrorContains(t, err, "not a variable")
		_, err = s.LastWrite("score", 300)
		assert.ErrorContains(t, err, "only 0 to 299")
	})
}

func stateOf(t *testing.T, s *debugger.Session) string {
	t.Helper()
	state, err := s.State()
	require.NoError(t, err)
	return fmt.Sprintf("frame %d, pc %x, sp %x, registers %x", s.Frame(), state.PC, state.SP, state.Data[:32])
}

func TestStepsBackRetraceStepsForward(t *testing.T) {
	onBothClocks(t, func(t *testing.T, options map[string]string) {
		s := debuggertest.Play(t, options, 9, nil)
		require.NoError(t, s.Seek(4))
		step := func(direction debugger.Direction) {
			stop, err := s.Step(t.Context(), direction, probe.Stops{})
			require.NoError(t, err)
			require.Zero(t, stop)
		}
		for range 20 {
			step(debugger.Reverse)
		}
		require.Equal(t, 3, s.Frame())
		var states []string
		for range 300 { // through the frame's start, its update and its sleep
			states = append(states, stateOf(t, s))
			state, _ := s.State()
			require.NotContains(t, state.Stack()[0].Function, "vect", "a step passes through handlers")
			step(debugger.Forward)
		}
		for i := len(states) - 1; i >= 0; i-- {
			step(debugger.Reverse)
			require.Equal(t, states[i], stateOf(t, s))
		}
	})
}

func TestContinueStopsAtFaultsAndAtBothEnds(t *testing.T) {
	s := debuggertest.Play(t, map[string]string{"invariants.low": "score < 260"}, 200, held{40: "b", 100: "a"})
	require.NoError(t, s.Seek(0))
	run := func(direction debugger.Direction) (stops []string) {
		for {
			stop, err := s.Continue(t.Context(), direction, probe.Stops{})
			require.NoError(t, err)
			if stop.AtEnd {
				return append(stops, fmt.Sprint("end ", s.Frame()))
			}
			stops = append(stops, fmt.Sprint(stop.Faults[0].Name, " ", s.Frame()))
		}
	}
	assert.Equal(t, []string{"bad-access 40", "low 100", "end 199"}, run(debugger.Forward), "an invariant stops it when it starts to fail")
	assert.Equal(t, []string{"low 100", "bad-access 40", "end 0"}, run(debugger.Reverse))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	stop, err := s.Continue(cancelled, debugger.Forward, probe.Stops{})
	require.NoError(t, err)
	assert.Zero(t, stop)
	assert.Less(t, s.Frame(), 40)
}
