package breakout_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/needs"
	"github.com/vblank/vblank/project"
)

// setupOf returns an image's setup under this folder's project file.
func setupOf(t *testing.T, imagePath string) core.Setup {
	t.Helper()
	p, err := project.Load(project.FileName)
	require.NoError(t, err)
	setup, err := p.Setup(project.Choice{Target: imagePath})
	require.NoError(t, err)
	return setup
}

// build makes an image in a copy of this folder, after edits to its sources.
func build(t *testing.T, image string, edits ...edit) core.Setup {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles firmware")
	}
	needs.Program(t, "avr-gcc")
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(".")))
	for _, e := range edits {
		path := filepath.Join(dir, "src", e.file)
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Contains(t, string(source), e.old)
		require.NoError(t, os.WriteFile(path, bytes.Replace(source, []byte(e.old), []byte(e.new), 1), 0o666))
	}
	output, err := exec.Command(needs.Program(t, "make"), "-B", "-C", dir, image).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return setupOf(t, filepath.Join(dir, image))
}

type edit struct{ file, old, new string }
