package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

const sample = `target = "build/game.elf"
board = "cornell32"
wait = ["pause", "idle"]
maximize = ["score"]

[wiring]
sync = "PD0"
buttons.fire = "PA7"

[video]
width = 120

[invariants]
few-lives = "lives <= 10"
`

func load(t *testing.T, text string) (*Project, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("game", 0o755))
	path := filepath.Join("game", FileName)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return Load(path)
}

func TestLoad(t *testing.T) {
	for _, text := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		p, err := load(t, text)
		require.NoError(t, err)
		assert.Equal(t, filepath.Join("game", "build", "game.elf"), p.Resolve(p.Target))
		assert.Empty(t, p.Resolve(p.Corpus))
		assert.Equal(t, map[string]string{
			"wait": "idle,pause", "wiring.sync": "PD0", "wiring.buttons.fire": "PA7",
			"video.width": "120", "invariants.few-lives": "lives <= 10",
		}, p.options())
	}
}

func TestApply(t *testing.T) {
	p, err := load(t, sample)
	require.NoError(t, err)
	recorded := core.Setup{Board: "cornell32", Options: map[string]string{
		"wiring.ground": "PB4", "wiring.sync": "PD5", "invariants.old": "gone > 0", "seed_variable": "gone",
	}}
	assert.Equal(t, map[string]string{
		"wiring.ground": "PB4", "wiring.sync": "PD0", "wiring.buttons.fire": "PA7", "video.width": "120",
		"wait": "idle,pause", "invariants.few-lives": "lives <= 10",
	}, p.apply(recorded).Options)
	assert.Equal(t, map[string]string{
		"wiring.ground": "PB4", "wiring.sync": "PD5", "invariants.old": "gone > 0", "seed_variable": "gone",
		"wait": "idle,pause", "invariants.few-lives": "lives <= 10",
	}, p.addChecks(recorded).Options)

	recorded.Board = "hackvision"
	assert.Equal(t, recorded, p.apply(recorded))
	assert.Equal(t, recorded, p.addChecks(recorded))
}

func TestFindStaysWithinACheckout(t *testing.T) {
	_, err := load(t, sample)
	require.NoError(t, err)
	require.NoError(t, os.Mkdir("game/src", 0o755))
	t.Chdir("game/src")
	assert.Empty(t, Find())
	require.NoError(t, os.Mkdir("../.git", 0o755))
	assert.Equal(t, filepath.Join("..", FileName), Find())
	require.NoError(t, os.Mkdir(".git", 0o755))
	assert.Empty(t, Find())
}

func TestMistakesComeWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"board = 'a'\nbord = 'b'":       `vblank.toml:2: unknown key "bord"`,
		"[video]\n\nwidht = 3":          `vblank.toml:3: unknown key "video.widht"`,
		"\n[vidoe]\nwidth = 3":          `vblank.toml:2: unknown key "vidoe"`,
		"\nboard = hackvision":          "vblank.toml:2: ",
		"[video]\nwidth = 'wide'":       "vblank.toml:2: expected a whole number",
		"allow = 'sync-lost'":           "vblank.toml:1: expected a list in square brackets",
		"[wiring.sensors]\nwheel = 3":   "vblank.toml:2: expected text in quotes",
		"board = 'a'\n\nboard = 'b'":    "vblank.toml:3: ",
		"[invariants]\nallow = ['x']\n": "vblank.toml:2: expected text in quotes",
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want)
	}
}
