package cli

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
)

var dotOptions = Options{Games: []core.Target{testgame.Game()}}

// asNewUser gives the test a folder to work in and a home of its own.
func asNewUser(t *testing.T) {
	t.Chdir(t.TempDir())
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
}

// pageSocket speaks to a command as its page would.
type pageSocket struct {
	t    *testing.T
	conn *websocket.Conn
}

func connectTo(t *testing.T, url string) pageSocket {
	conn, _, err := websocket.Dial(t.Context(), url+"socket", nil)
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	return pageSocket{t, conn}
}

func (p pageSocket) send(command string) {
	require.NoError(p.t, p.conn.Write(p.t.Context(), websocket.MessageText, []byte(command)))
}

// until returns the first message that has some text in it.
func (p pageSocket) until(part string) string {
	for {
		_, message, err := p.conn.Read(p.t.Context())
		require.NoError(p.t, err)
		if strings.Contains(string(message), part) {
			return string(message)
		}
	}
}

func (p pageSocket) finish() {
	p.send(`{"do": "finish"}`)
	p.until("goodbye")
	_ = p.conn.CloseNow() // the command may have closed it first
}

// runWithPage runs a command with --json, has use work its page, and finishes.
func runWithPage(t *testing.T, use func(pageSocket), args ...string) (code int, stdout []byte) {
	t.Helper()
	var output bytes.Buffer
	terminal, stderr := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- Run(dotOptions, append(args, "--json"), &output, stderr)
		_ = stderr.Close()
	}()
	for lines := bufio.NewScanner(terminal); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, terminal) }()
			page := connectTo(t, url)
			use(page)
			page.finish()
			break
		}
	}
	return <-exit, output.Bytes()
}

func TestOnATerminalTheBrowserIsOpenedOnThePage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for xdg-open")
	}
	asNewUser(t)
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\nprintf %s \"$1\" >opened\n"), 0o777))
	t.Setenv("PATH", bin)
	t.Setenv("DISPLAY", ":99")
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	require.NoError(t, err)
	exit := make(chan int)
	go func() { exit <- Run(dotOptions, []string{"play", "dot"}, io.Discard, terminal) }()

	var url []byte
	require.Eventually(t, func() bool {
		url, _ = os.ReadFile("opened") // not yet
		return len(url) > 0
	}, time.Minute, 10*time.Millisecond)
	response, err := http.Get(string(url))
	require.NoError(t, err)
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Contains(t, string(page), "<title>vblank</title>")

	connectTo(t, string(url)).finish()
	assert.Equal(t, 0, <-exit)
	require.NoError(t, terminal.Close())
}
