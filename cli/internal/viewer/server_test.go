package viewer

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/testgame"
)

func TestTheServerAnswersOnlyItsOwnPage(t *testing.T) {
	r := startPlay(t, Game{})
	page, err := url.Parse(r.url)
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1", page.Hostname())

	// Every request goes to the test's own server; only the headers differ.
	for name, test := range map[string]struct {
		path, host, origin string
		status             int
	}{
		"the page":                {path: page.Path, status: http.StatusOK},
		"without its last slash":  {path: page.Path[:len(page.Path)-1], status: http.StatusOK},
		"a script":                {path: page.Path + "main.js", origin: "http://" + page.Host, status: http.StatusOK},
		"through a tunnel":        {path: page.Path, host: "localhost:8000", status: http.StatusOK},
		"no token":                {path: "/", status: http.StatusForbidden},
		"a wrong token":           {path: "/wrong/main.js", status: http.StatusForbidden},
		"another host":            {path: page.Path, host: "other.invalid:" + page.Port(), status: http.StatusForbidden},
		"another origin":          {path: page.Path, origin: "http://other.invalid", status: http.StatusForbidden},
		"another port's page":     {path: page.Path, origin: "http://127.0.0.1:1", status: http.StatusForbidden},
		"a file beside the page":  {path: page.Path + "server.go", status: http.StatusNotFound},
		"a file above the page":   {path: page.Path + "../server.go", status: http.StatusForbidden},
		"the same, with escaping": {path: page.Path + "%2e%2e/server.go", status: http.StatusNotFound},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+page.Host+test.path, nil)
		require.NoError(t, err)
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, test.status, response.StatusCode, name)
		assert.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'self'", name)
	}

	_, _, err = websocket.Dial(t.Context(), r.url+"socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://other.invalid"}}})
	require.ErrorContains(t, err, "403")
}

func TestABusyPortIsNamedAndNothingIsWritten(t *testing.T) {
	busy, err := listen(0)
	require.NoError(t, err)
	defer func() { assert.NoError(t, busy.Close()) }()

	dir := t.TempDir()
	_, err = Play(t.Context(), Config{Port: busy.Addr().(*net.TCPAddr).Port, Open: testgame.Open, TakesDir: dir}, Game{})
	require.ErrorContains(t, err, "choose another with --port")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, files)
}
