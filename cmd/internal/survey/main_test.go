package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSurveyTellsSoundImagesFromOthers(t *testing.T) {
	card, err := os.ReadFile("../../../examples/testcards/arduboy.hex")
	require.NoError(t, err)
	folder := t.TempDir()
	for name, contents := range map[string][]byte{
		"card.hex":   card,
		"deaf.hex":   card,
		"deaf.toml":  []byte("[wiring.buttons]\na = \"PB5\"\n"),
		"empty.HEX":  nil,
		"readme.txt": nil,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), contents, 0o600))
	}
	s := survey{board: "arduboy", out: folder, taps: []string{"a"}}
	s.idleSeconds = 1
	var report strings.Builder
	require.NoError(t, s.run(folder, &report))
	assert.Regexp(t, `^card.hex: ok\ndeaf.hex: FAILS: no response\nempty.HEX: FAILS: .*not firmware.*\n1 of 3 `, report.String())
	assert.FileExists(t, filepath.Join(folder, "sheet1.png"))
}
