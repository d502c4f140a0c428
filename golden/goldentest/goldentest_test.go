package goldentest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

// spy keeps the errors that would fail a test.
type spy struct {
	testing.TB
	errors string
}

func (s *spy) Errorf(format string, args ...any) { s.errors += fmt.Sprintf(format, args...) }

func TestVerifyGameReportsDifferencesAndGoalsMissed(t *testing.T) {
	VerifyGame(t, testgame.Game(), filepath.Dir(replaytest.Record(t, testgame.Open, "dot", "30 right")))

	faster, s := testgame.Game(), &spy{TB: t}
	faster.Options[0].Default = 2
	VerifyGame(s, faster, filepath.Dir(replaytest.Record(t, testgame.Open, "dot", "2|3 right")))
	assert.Contains(t, s.errors, "frame 2 differs")
	assert.Contains(t, s.errors, "reaches the goal far-wall")
	assert.FileExists(t, filepath.Join(t.ArtifactDir(), "play.vbr.png"))
}

func TestKeyFramesCompareAlikeWithCRLFAndOrphansAreFound(t *testing.T) {
	recording := replaytest.Record(t, testgame.Open, "dot", "3 right fire adc0=128")
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll(keyFrameDir, 0o777))
	const text = "frame 2, 20×3, 441 Hz\r\n...#................\r\n##..................\r\n...........#........\r\n"
	require.NoError(t, os.WriteFile(keyFrameDir+"/beep.txt", []byte(text), 0o666))
	KeyFrames(t, testgame.Open, KeyFrame{Name: "beep", Recording: recording, Frame: 2})

	s := &spy{TB: t}
	reportOrphans(s, map[string]bool{"other": true})
	assert.Contains(t, s.errors, "beep.txt belongs to no key frame")
}
