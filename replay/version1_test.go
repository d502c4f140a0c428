package replay_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

// Every later release must read the files in testdata/v1 as this one does, so
// neither they nor these sums ever change. There is one for each kind of target,
// and layouts.vbr has each input layout, a rewind and an optional chunk.
func TestFormatVersion1StaysReadable(t *testing.T) {
	for name, want := range map[string]struct{ id, contents string }{
		"arduboy.vbr":   {"3395d7e94676b709", "495acbef00c71fa4"},
		"breakout.vbr":  {"eec4769e65c47286", "8f4dc91928815dc0"},
		"cornell32.vbr": {"7324607700655021", "8a459d09cf7b5549"},
		"layouts.vbr":   {"96aaa972d3f7f678", "71ec5cba849947f1"},
	} {
		r := replaytest.Load(t, filepath.Join("testdata", "v1", name))
		id, err := r.ID()
		require.NoError(t, err)
		assert.Equal(t, want.id, id, name)
		assert.Equal(t, want.contents, sumOfContents(t, r), name)
	}
}

// sumOfContents hashes all that the identity leaves out.
func sumOfContents(t *testing.T, r *replay.Recording) string {
	t.Helper()
	hash, golden := sha256.New(), r.Golden()
	fmt.Fprintf(hash, "%s %d %s %d %s\n", r.Setup.Target, r.Setup.Image, r.Setup.ImageSHA256, r.Revision, r.KnownFailures)
	for _, note := range r.Notes {
		fmt.Fprintln(hash, note.Frame, note.Text)
	}
	for _, v := range r.Violations {
		fmt.Fprintln(hash, v.Frame, v.Name, v.Message)
	}
	for n := range golden.Frames() {
		frame, err := golden.Frame(n)
		require.NoError(t, err)
		fmt.Fprintf(hash, "%d %d %s %d %d %d\n", frame.Picture.Width, frame.Picture.Height, frame.Picture.Bits, frame.Sound.Hz, frame.Sound.SecondHz, frame.DurationCycles)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
