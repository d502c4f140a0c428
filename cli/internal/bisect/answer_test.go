package bisect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/cli/internal/bisect"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
)

func TestABadEndWithTheSameFramesNamesItsViolation(t *testing.T) {
	result := &golden.Result{Violations: []core.Violation{{Name: "cpu-budget", Frame: 20}}}
	err := (&bisect.EndError{Want: bisect.Bad, Trial: &bisect.Trial{Verdict: bisect.Good, Result: result}}).WithHint()
	assert.ErrorContains(t, err, "--invariant cpu-budget finds where that began")
}
