package games_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/games"
	"github.com/vblank/vblank/replay"
)

func corpusOf(tb testing.TB, game core.Target) (paths []string) {
	tb.Helper()
	paths, err := corpus.Paths(filepath.Join(game.Spec().Name, "testdata", "corpus"))
	require.NoError(tb, err)
	return paths
}

func open(tb testing.TB, path string) *replay.Recording {
	tb.Helper()
	recording, err := replay.Open(path)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, recording.Close()) })
	return recording
}

func TestCorporaStayUnder5MB(t *testing.T) {
	var totalBytes int64
	for _, game := range games.All() {
		for _, path := range corpusOf(t, game) {
			info, err := os.Stat(path)
			require.NoError(t, err)
			totalBytes += info.Size()
		}
	}
	assert.Less(t, totalBytes, int64(5_000_000))
}

func TestEveryGameIsListed(t *testing.T) {
	var listed []string
	for _, game := range games.All() {
		listed = append(listed, filepath.Join(game.Spec().Name, "game.go"))
	}
	present, err := filepath.Glob("*/game.go")
	require.NoError(t, err)
	assert.ElementsMatch(t, present, listed)
}
