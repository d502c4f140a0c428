package games_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/games"
	"github.com/vblank/vblank/replay"
)

var update = flag.Bool("update", false, "add new recordings and revisions to "+ledgerPath)

// The ledger holds a digest of the frames that each revision of a game gives for
// each recording. Accepting rewrites a recording's frames but not its line here,
// and -update only appends, so new frames take a new revision.
const ledgerPath = "testdata/ledger.txt"

// entry is a line of the ledger.
type entry struct{ game, revision, recording, frames string }

func (e entry) key() string    { return e.game + " " + e.revision + " " + e.recording + " " }
func (e entry) String() string { return e.key() + e.frames + "\n" }

// check returns an error if the ledger has other frames for the same key.
func (e entry) check(ledger string) (listed bool, err error) {
	for line := range strings.Lines(ledger) {
		frames, found := strings.CutPrefix(strings.TrimSpace(line), e.key())
		if found && frames != e.frames {
			return true, fmt.Errorf("its frames have changed, so the Revision of %s must rise above %s", e.game, e.revision)
		}
		listed = listed || found
	}
	return listed, nil
}

// entryOf digests the golden track, to which each game's own tests hold the game.
func entryOf(t *testing.T, r *replay.Recording) entry {
	t.Helper()
	id, err := r.ID()
	require.NoError(t, err)
	golden := r.Golden()
	digest := xxh3.New()
	require.Equal(t, r.Frames(), golden.Frames(), "%s lacks golden frames", r.Name())
	for n := range golden.Frames() {
		frame, err := golden.Frame(n)
		require.NoError(t, err)
		fmt.Fprintln(digest, xxh3.Hash(frame.Picture.Bits), frame.Sound.Hz, frame.Sound.SecondHz)
	}
	return entry{r.Setup.Target, fmt.Sprint(r.Revision), id, fmt.Sprintf("%016x", digest.Sum64())}
}

func TestFramesChangeOnlyWithARevision(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every frame of every corpus")
	}
	ledger, err := os.ReadFile(ledgerPath)
	require.NoError(t, err)
	for _, game := range games.All() {
		for _, path := range corpusOf(t, game) {
			recording := open(t, path)
			require.Equal(t, game.Spec().Revision, recording.Revision, "%s is of another revision: run vblank accept", path)
			e := entryOf(t, recording)
			listed, err := e.check(string(ledger))
			require.NoError(t, err, path)
			if !listed {
				assert.True(t, *update, "%s is not in the ledger: run go test ./games -run Revision -update", path)
				ledger = append(ledger, e.String()...)
			}
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(ledgerPath, ledger, 0o644))
	}
}

func TestLedgerRefusesNewFramesUnderAnOldRevision(t *testing.T) {
	const ledger = "pong 1 abc 111\r\npong 2 abc 222\r\n"
	listed, err := entry{"pong", "2", "abc", "222"}.check(ledger)
	require.NoError(t, err)
	assert.True(t, listed)

	listed, err = entry{"pong", "3", "abc", "333"}.check(ledger)
	require.NoError(t, err)
	assert.False(t, listed)

	_, err = entry{"pong", "2", "abc", "333"}.check(ledger)
	require.ErrorContains(t, err, "Revision of pong must rise above 2")
}
