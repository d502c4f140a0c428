// Package debuggertest plays the firmware that the debugger's tests share.
package debuggertest

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
)

// Folder returns the one that holds debuggee.c and debuggee.elf.
func Folder() string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(self, "../../../../../firmware/testdata")
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(Folder(), name))
	require.NoError(tb, err)
	return content
}

// Line returns the number of the line of debuggee.c that ends in a comment.
func Line(tb testing.TB, comment string) int {
	tb.Helper()
	lines := strings.Split(string(read(tb, "debuggee.c")), "\n")
	index := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), "// "+comment) })
	require.NotEqual(tb, -1, index, comment)
	return index + 1
}

// Play returns a session on so many frames, in some of which a button is held.
func Play(tb testing.TB, options map[string]string, frames int, held map[int]string) *debugger.Session {
	tb.Helper()
	setup := core.Setup{Target: "debuggee.elf", Board: "arduboy", Image: read(tb, "debuggee.elf"), Options: options}
	m, err := firmware.New(setup)
	require.NoError(tb, err)
	inputAt := func(frame int) core.Input {
		in := m.Spec().Idle()
		if button := slices.Index(m.Spec().Buttons, held[frame]); button >= 0 {
			in.Buttons = 1 << button
		}
		return in
	}
	open := func(setup core.Setup) (core.Machine, error) { return firmware.New(setup) }
	session, err := debugger.New(setup, open, frames, inputAt)
	require.NoError(tb, err)
	return session
}
