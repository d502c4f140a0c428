package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/dotgame"
	"github.com/vblank/vblank/cli/internal/viewer/tape"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

var dotOptions = Options{Games: []core.Target{dotgame.Game()}}

// asNewUser gives the test a folder to work in and a home of its own.
func asNewUser(t *testing.T) {
	t.Chdir(t.TempDir())
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
}

// playDot plays the dot for so many frames, holding right and fire, as the page would.
func playDot(t *testing.T, frames int, flags ...string) replay.Header {
	t.Helper()
	var stdout bytes.Buffer
	terminal, stderr := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- Run(dotOptions, append([]string{"play", "dot", "--json"}, flags...), &stdout, stderr)
		_ = stderr.Close()
	}()
	for lines := bufio.NewScanner(terminal); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			conn, _, err := websocket.Dial(t.Context(), url+"socket", nil)
			require.NoError(t, err)
			send := func(text string) { require.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte(text))) }
			send(`{"do": "input", "input": {"buttons": 6}}`)
			for range frames {
				send(`{"do": "step", "n": 1}`)
			}
			send(`{"do": "finish"}`)
		}
	}
	require.Equal(t, 0, <-exit, stdout.String())

	var saved tape.Saved
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &saved))
	assert.Equal(t, frames, saved.Frames)
	r, err := replay.Open(saved.Path)
	require.NoError(t, err)
	require.NoError(t, r.Close())
	return r.Header
}

func TestScoresCarryOverBetweenPlaysButNotIntoReplays(t *testing.T) {
	asNewUser(t)
	first, second := playDot(t, 3), playDot(t, 5)
	assert.Empty(t, first.Setup.EEPROM)
	assert.Equal(t, []byte{3}, second.Setup.EEPROM)
	assert.NotEqual(t, first.Setup.Seed, second.Setup.Seed)

	fresh := playDot(t, 7, "--fresh", "--seed", "9")
	assert.Empty(t, fresh.Setup.EEPROM)
	assert.EqualValues(t, 9, fresh.Setup.Seed)

	var stdout bytes.Buffer
	assert.Equal(t, 0, Run(dotOptions, []string{"verify", "."}, &stdout, io.Discard))
	assert.Contains(t, stdout.String(), "3 passed", "each play has a file of its own")
	assert.Equal(t, []byte{5}, playDot(t, 1).Setup.EEPROM, "neither a fresh play nor a replay keeps its EEPROM")
}

func TestKeptScoresThatNoLongerFitAreNamed(t *testing.T) {
	asNewUser(t)
	playDot(t, 1)
	dir, err := os.UserConfigDir()
	require.NoError(t, err)
	kept, err := filepath.Glob(filepath.Join(dir, "vblank", "eeprom", "dot-*.bin"))
	require.NoError(t, err)
	require.Len(t, kept, 1)
	require.NoError(t, os.WriteFile(kept[0], []byte("too long"), 0o666))

	var stderr bytes.Buffer
	assert.Equal(t, 2, Run(dotOptions, []string{"play", "dot"}, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "--fresh does without): "+kept[0])
}
