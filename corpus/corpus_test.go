package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

func add(t *testing.T, dir, path string) (string, bool) {
	t.Helper()
	c, err := corpus.Open(dir)
	require.NoError(t, err)
	stored, added, err := c.Add(path)
	require.NoError(t, err)
	return stored, added
}

func TestAddDropsDuplicatesAndNeverReplacesAnotherPlay(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	first, added := add(t, dir, replaytest.Record(t, testgame.Open, "dot", "note kept|4 left"))
	assert.True(t, added)

	same, added := add(t, dir, replaytest.Record(t, testgame.Open, "dot", "2 left|2 left"))
	assert.False(t, added)
	assert.Equal(t, first, same)
	assert.Len(t, replaytest.Load(t, first).Notes, 1)

	namesake, added := add(t, dir, replaytest.Record(t, testgame.Open, "dot", "5 left"))
	assert.True(t, added)
	paths, err := corpus.Paths(dir)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{first, namesake}, paths)

	merged, _ := add(t, t.TempDir(), first)
	assert.Equal(t, filepath.Base(first), filepath.Base(merged))
}

func TestAddSparesAFileThatWasRecordedOver(t *testing.T) {
	dir, path := t.TempDir(), replaytest.Record(t, testgame.Open, "dot", "1")
	stored, _ := add(t, dir, path)
	replaytest.RecordTo(t, stored, testgame.Open, "dot", "2")
	c, err := corpus.Open(dir)
	require.NoError(t, err)
	_, _, err = c.Add(path)
	require.ErrorContains(t, err, "holds other play")
	assert.Equal(t, 2, replaytest.Load(t, stored).Frames())
}

func TestAddDropsTheImageAndKeepsItsHash(t *testing.T) {
	path := replaytest.Record(t, testgame.Open, "dot", "1")
	require.NoError(t, replay.Rewrite(path, path, func(r *replay.Recording) { r.Setup.Image = []byte("firmware") }))
	stored, _ := add(t, t.TempDir(), path)
	setup := replaytest.Load(t, stored).Setup
	assert.Empty(t, setup.Image)
	assert.Equal(t, replaytest.Load(t, path).Setup.ImageSHA256, setup.ImageSHA256)
}

func TestPathsFindsRecordingsAtAnyDepthButNotHiddenOnes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".corpus")
	require.NoError(t, os.Mkdir(dir, 0o777))
	_, err := corpus.Paths(dir)
	require.ErrorIs(t, err, corpus.ErrEmpty)

	for _, name := range []string{"b.VBR", "a/deep.vbr", ".git/x.vbr", "._b.vbr", "b.vbr.1234.partial"} {
		replaytest.RecordTo(t, filepath.Join(dir, name), testgame.Open, "dot", "1")
	}
	paths, err := corpus.Paths(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "a/deep.vbr"), filepath.Join(dir, "b.VBR")}, paths)
}

func TestMarkNeedsAViolation(t *testing.T) {
	require.ErrorContains(t, corpus.Mark(replaytest.Record(t, testgame.Open, "dot", "30 right"), true), "holds no violation")

	path := replaytest.Record(t, testgame.Open, "dot:unclamped", "30 right")
	require.NoError(t, corpus.Mark(path, true))
	assert.Equal(t, []string{"on-screen"}, replaytest.Load(t, path).KnownFailures)
	require.NoError(t, corpus.Mark(path, false))
	assert.Empty(t, replaytest.Load(t, path).KnownFailures)
}

func TestTwoAddsAtOnceOfOnePlayLeaveOneCopy(t *testing.T) {
	dir := t.TempDir()
	var adds sync.WaitGroup
	var stored [4]string
	var corpora [len(stored)]*corpus.Corpus
	for i := range corpora {
		var err error
		corpora[i], err = corpus.Open(dir)
		require.NoError(t, err)
	}
	for i, c := range corpora {
		path := filepath.Join(t.TempDir(), fmt.Sprint("name-", i, ".vbr"))
		replaytest.RecordTo(t, path, testgame.Open, "dot", "4 left")
		adds.Go(func() {
			var err error
			stored[i], _, err = c.Add(path)
			assert.NoError(t, err)
		})
	}
	adds.Wait()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	for _, path := range stored {
		assert.Equal(t, filepath.Join(dir, entries[0].Name()), path)
	}
}
