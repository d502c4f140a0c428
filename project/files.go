package project

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/internal/smallfile"
)

// maxImageBytes holds a package with a full flash chip, or the debugging data of the largest firmware.
const maxImageBytes = 20 << 20

// ImpliedBoard returns the board that the name of a firmware file implies, or "".
// The file may also be for one of that board's kin, whose names start alike.
func ImpliedBoard(path string) string {
	if extension(path) == ".arduboy" {
		return "arduboy"
	}
	return ""
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func readImage(path string) ([]byte, error) {
	if extension(path) == ".eep" {
		return nil, fmt.Errorf("%s is an EEPROM image, not firmware; give it to --eeprom", path)
	}
	return readNonEmpty(path, "firmware")
}

func readFlashData(path string) ([]byte, error) { return readNonEmpty(path, "flash data") }

func readNonEmpty(path, kind string) ([]byte, error) {
	data, err := smallfile.Read(path, maxImageBytes)
	if err == nil && len(data) == 0 {
		return nil, fmt.Errorf("%s: not %s: the file is empty", path, kind)
	}
	return data, err
}

// hexRecord tells a damaged Intel HEX file, whatever its name, from raw bytes.
var hexRecord = regexp.MustCompile(`:[[:xdigit:]]{10}`)

// ReadEEPROM reads an EEPROM image for a setup: Intel HEX, or the bytes themselves.
func ReadEEPROM(path string) ([]byte, error) {
	raw, err := smallfile.Read(path, maxImageBytes)
	if err != nil {
		return nil, err
	}
	decoded, err := firmware.ParseEEPROM(raw)
	switch {
	case err == nil:
		return decoded, nil
	case extension(path) == ".eep" || extension(path) == ".hex" || hexRecord.Match(raw):
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, nil
}
