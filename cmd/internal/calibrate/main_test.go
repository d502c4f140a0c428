package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/needs"
)

func TestTableIsCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles and runs the probe")
	}
	needs.Program(t, "avr-gcc")
	t.Chdir("../../..")
	committed, err := os.ReadFile(tablePath)
	require.NoError(t, err)
	compiler, err := compilerName()
	require.NoError(t, err)
	if !strings.Contains(string(committed), compiler+" ") && os.Getenv("CI") == "" {
		t.Skipf("the table was not measured with %s", compiler)
	}

	measured, err := measure()
	require.NoError(t, err)
	assert.Equal(t, string(measured), string(committed), "run: go run ./cmd/internal/calibrate")
}
