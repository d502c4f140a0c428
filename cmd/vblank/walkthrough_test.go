package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/needs"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")
	exitsOne  = regexp.MustCompile(`(?m)^(.*?) +# exits 1$`)
)

// TestWalkthrough runs the page's commands, and looks for the output that it
// shows, in order. There "…" stands for anything.
func TestWalkthrough(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds firmware")
	}
	for _, program := range []string{"git", "make", "avr-gcc", "avr-gdb"} {
		needs.Program(t, program)
	}
	page, err := os.ReadFile("../../docs/walkthrough.md")
	require.NoError(t, err)
	var script string
	var shown []string
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "sh" {
			script += exitsOne.ReplaceAllString(block[2], `code=0; $1 || code=$$?; test $$code = 1`)
		} else {
			shown = append(shown, strings.Split(strings.TrimSpace(block[2]), "\n")...)
		}
	}

	cmd := exec.Command(needs.Program(t, "sh"), "-ec", script)
	cmd.Dir = "../.."
	cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
	require.NotEmpty(t, shown)
	for _, line := range shown {
		at := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")).FindIndex(output)
		require.NotNil(t, at, "the page shows %q", line)
		output = output[at[1]:]
	}
}
