package firmwaretest

import (
	"path/filepath"
	"strconv"

	"github.com/vblank/vblank/internal/filename"
	"github.com/vblank/vblank/internal/outdir"
	"github.com/vblank/vblank/internal/plaintext"
	"github.com/vblank/vblank/replay"
)

func (g *Game) recordIfFailed() {
	if !g.tb.Failed() || g.frames == 0 {
		return
	}
	path, err := g.record()
	if err != nil {
		g.tb.Logf("the play could not be recorded: %v", err)
		return
	}
	g.tb.Logf("to see what happened: %s", plaintext.Command("vblank", "view", path, "--frame", strconv.Itoa(g.frames-1)))
}

// record plays the input again, so that a test that passes costs no file. The
// path is absolute, since "go test" runs in another folder than its user.
func (g *Game) record() (path string, err error) {
	if err := outdir.Create(); err != nil {
		return "", err
	}
	path, err = filepath.Abs(filepath.Join(outdir.Name, filename.Stem(g.tb.Name())+".vbr"))
	if err != nil {
		return "", err
	}
	g.project.Warn = nil // the test has heard them
	m, err := g.project.Open(g.setup)
	if err != nil {
		return "", err
	}
	_, err = replay.Record(path, m, g.played.Inputs())
	return path, err
}
