package goldentest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/goldenfile"
	"github.com/vblank/vblank/replay"
)

// keyFrameDir is for key frames alone, because goldie's -clean deletes it.
const keyFrameDir = "testdata/keyframes"

// KeyFrame is a frame of a recording that is worth reading in a diff.
type KeyFrame struct {
	// Name is the golden file's, without folder or extension.
	Name string
	// Recording is the path of a .vbr file.
	Recording string
	Frame     int
}

// KeyFrames replays up to each frame and compares its picture and sound with
// testdata/keyframes/NAME.txt. A file there that no key frame names fails the
// test, so list all of a package's key frames in one call.
func KeyFrames(t *testing.T, open core.Opener, keyFrames ...KeyFrame) {
	t.Helper()
	g := goldenfile.In(t, keyFrameDir)
	named := map[string]bool{}
	for _, key := range keyFrames {
		named[key.Name] = true
		t.Run(key.Name, func(t *testing.T) {
			text, err := key.text(open)
			if err != nil {
				t.Fatal(err)
			}
			g.Assert(t, key.Name, text)
		})
	}
	reportOrphans(t, named)
}

func reportOrphans(tb testing.TB, named map[string]bool) {
	tb.Helper()
	entries, err := os.ReadDir(keyFrameDir)
	if err != nil {
		tb.Fatal(err)
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), goldenfile.Suffix); ok && !named[name] {
			tb.Errorf("%s belongs to no key frame; delete it", filepath.Join(keyFrameDir, entry.Name()))
		}
	}
}

func (k KeyFrame) text(open core.Opener) (text []byte, err error) {
	r, err := replay.Open(k.Recording)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	m, err := open(r.Setup)
	if err != nil {
		return nil, err
	}
	frame, err := replay.NewPlayer(r, m).Frame(k.Frame)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "frame %d, %d×%d, %s\n%s", k.Frame, frame.Picture.Width, frame.Picture.Height, frame.Sound, frame.Picture), nil
}
