package image

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	gameHex  = ":020000000102FB\n:00000001FF\n"
	otherHex = ":020000000304F7\n:00000001FF\n"
	manifest = `{"schemaVersion": 2, "binaries": [{"filename": "game.hex", "device": "Arduboy"}]}`
)

type files = map[string]string

func zipOf(t *testing.T, contents files) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		file, err := w.Create(name)
		require.NoError(t, err)
		_, err = file.Write([]byte(contents[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return archive.Bytes()
}

func TestPackagesAsPeopleMakeThem(t *testing.T) {
	for name, contents := range map[string]files{
		"plain":           {"info.json": manifest, "game.hex": gameHex, "a/game.hex": otherHex},
		"byte-order mark": {"info.json": "\ufeff" + manifest, "game.hex": "\ufeff" + gameHex, "a.hex": otherHex},
		"another case":    {"Info.JSON": manifest, "Game.hex": gameHex, "endgame.hex": otherHex},
		"a zipped folder": {"g/info.json": manifest, "g/game.hex": gameHex, "g/a.hex": otherHex},
		"no manifest":     {"game.hex": gameHex, "__MACOSX/._game.hex": "\x00"},
		"trailing comma":  {"info.json": strings.Replace(manifest, "}]", "},]", 1), "game.hex": gameHex},
		"several builds": {"game.hex": gameHex, "a.hex": otherHex, "info.json": `{"binaries": [
			{"filename": "a.hex", "device": "ArduboyFX", "flashdata": "a.bin"},
			{"filename": "a.hex", "device": "DevKit"}, {"filename": "game.hex", "device": "Arduboy"}]}`},
		"for the FX, without data": {"game.hex": gameHex, "info.json": `{"binaries": [{"filename": "./game.hex", "device": "ArduboyFX"}]}`},
	} {
		img, err := Parse(zipOf(t, contents))
		require.NoError(t, err, name)
		assert.Equal(t, &Image{Flash: []byte{1, 2}, Board: "arduboy"}, img, name)
	}
}

func TestPackageLaysOutItsFlashDataBeforeItsSave(t *testing.T) {
	img, err := Parse(zipOf(t, files{"game.hex": gameHex, "mini.hex": otherHex, "d.bin": "\ufeffdata", "s.bin": "save", "info.json": `{"binaries": [
		{"filename": "mini.hex", "device": "ArduboyMini", "flashdata": "d.bin"},
		{"filename": "game.hex", "device": "ArduboyFX", "flashdata": "d.bin", "flashsave": "s.bin"}]}`}))
	require.NoError(t, err)
	want := "\ufeffdata" + strings.Repeat("\xFF", 256-7) + "save" + strings.Repeat("\xFF", 4096-4)
	assert.Equal(t, &Image{Flash: []byte{1, 2}, Board: "arduboy-fx", FlashData: []byte(want)}, img)
}

func TestBadPackages(t *testing.T) {
	whole := zipOf(t, files{"game.hex": gameHex})
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(whole, []byte("game.hex"))+12] ^= 1
	for message, data := range map[string][]byte{
		`has no "d.bin"`:                         zipOf(t, files{"game.hex": gameHex, "info.json": `{"binaries": [{"filename": "game.hex", "flashdata": "d.bin"}]}`}),
		`has no "info.json"`:                     zipOf(t, files{"game.hex": gameHex, "a.hex": otherHex}),
		`has no "game.hex"`:                      zipOf(t, files{"info.json": manifest}),
		"info.json is malformed":                 zipOf(t, files{"info.json": "{", "game.hex": gameHex, "data.bin": ""}),
		"lists no binaries":                      zipOf(t, files{"info.json": "{}"}),
		`"game.hex" in the package: line 1`:      zipOf(t, files{"game.hex": "hello"}),
		`"game.hex" in the package is too large`: zipOf(t, files{"game.hex": strings.Repeat("\n", maxTextBytes+1)}),
		`"game.hex" in the package is damaged`:   flipped,
		"the package is damaged: zip":            whole[:len(whole)-10],
		"a package may have 20 MB":               append([]byte(zipMagic), make([]byte, maxPackageBytes)...),
	} {
		_, err := Parse(data)
		assert.ErrorContains(t, err, message)
	}
}
