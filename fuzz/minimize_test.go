package fuzz_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

func TestMinimizeDropsOnlyWhatAddsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, r := range [][3]string{
		{"goal", "dot", "19 right"},
		{"goal-slowly", "dot", "40|19 right"},
		{"idle", "dot", "5"},
		{"other-picture", "dot", "5 adc0=0"},
		{"other-target", "dot:speed=2", "5"},
		{"fails", "dot:unclamped", "20 right"},
		{"fails-too", "dot:unclamped", "30 right"},
	} {
		replaytest.RecordTo(t, r[0]+".vbr", testgame.Open, r[1], r[2])
	}
	redundant, err := fuzz.Minimize(append(recordingsIn(t, "."), filepath.Join("gone", "x.vbr")), testgame.Open)
	require.ErrorContains(t, err, "x.vbr")
	assert.Equal(t, []string{"goal-slowly.vbr", "idle.vbr"}, redundant)
}
