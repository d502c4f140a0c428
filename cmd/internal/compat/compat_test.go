package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/needs"
)

func TestARemovedFunctionIsABreakAndANewOneIsNot(t *testing.T) {
	needs.Program(t, "apidiff")
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	write("go.mod", "module example.com/toy\ngo 1.26\n")
	write("toy.go", "package toy\nfunc Kept() {}\nfunc Old() {}\n")
	record := filepath.Join(dir, "api.zip")
	require.NoError(t, recordAPI(dir, "example.com/toy", record))

	write("toy.go", "package toy\nfunc Kept() {}\nfunc New() {}\n")
	breaks, err := apiBreaks(dir, "example.com/toy", record)
	require.NoError(t, err)
	assert.Equal(t, []string{"- Old: removed"}, breaks)
}

func TestAFlagMustKeepItsNamesAndItsValue(t *testing.T) {
	const help = "Examples:\n  --not-a-flag\n\nFlags:\n      --first      stop early\n  -o, --out DIR    write here\n"
	after := func(old, replacement string) []string {
		return lost(flagsIn(help, "fuzz"), flagsIn(strings.Replace(help, old, replacement, 1), "fuzz"))
	}
	assert.Empty(t, after("Flags:\n", "Flags:\n      --new   do more\n"))
	assert.Empty(t, after("DIR", "FOLDER"))
	assert.Empty(t, after("--not-a-flag", ""))
	assert.Equal(t, []string{"- no longer true: fuzz takes --first"}, after("--first", "--once"))
	assert.Equal(t, []string{"- no longer true: fuzz takes --first"}, after("--first ", "--first N"))
	assert.Equal(t, []string{"- no longer true: fuzz takes --out VALUE as -o"}, after("-o,", "   "))
}

func TestAKeyMustKeepItsPlaceAndItsType(t *testing.T) {
	keys := func(text string) []string {
		var value any
		require.NoError(t, json.Unmarshal([]byte(text), &value))
		return keysIn(value, "")
	}
	recorded := keys(`{"cases": [{"frames": 1}], "first": null}`)
	assert.Empty(t, lost(recorded, keys(`{"cases": [{"frames": 2, "new": true}], "first": 7}`)))
	assert.Equal(t, []string{"- no longer true: .first"}, lost(recorded, keys(`{"cases": [{"frames": 1}]}`)))
	assert.Equal(t, []string{"- no longer true: .cases[].frames as a number"}, lost(recorded, keys(`{"cases": [{"frames": "1"}], "first": null}`)))
}
