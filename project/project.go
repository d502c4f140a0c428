// Package project reads vblank.toml, in which a firmware project keeps its
// target, its wiring and what is to be checked.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FileName is what a project file is called.
const FileName = "vblank.toml"

// A Project is the contents of a project file. The zero value is a project
// that says nothing.
type Project struct {
	// Path is where the file was read from.
	Path string `toml:"-"`

	// Target and Corpus are as written; [Project.Resolve] makes paths of them.
	Target string `toml:"target"`
	Board  string `toml:"board"`
	Build  string `toml:"build"`
	Corpus string `toml:"corpus"`

	TimeoutCycles int      `toml:"timeout_cycles"`
	Wait          []string `toml:"wait"`
	Allow         []string `toml:"allow"`
	SeedVariable  string   `toml:"seed_variable"`
	// Maximize holds expressions whose values the fuzzer tries to raise.
	Maximize []string `toml:"maximize"`

	Wiring     Wiring            `toml:"wiring"`
	Video      Video             `toml:"video"`
	Invariants map[string]string `toml:"invariants"`
}

// Wiring changes what is connected to the board's pins.
type Wiring struct {
	Chip    string            `toml:"chip"`
	Sync    string            `toml:"sync"`
	Video   string            `toml:"video"`
	Audio   string            `toml:"audio"`
	Audio2  string            `toml:"audio2"`
	Ground  []string          `toml:"ground"`
	Buttons map[string]string `toml:"buttons"`
	Sensors map[string]string `toml:"sensors"`

	DisplaySelect  string `toml:"display_select"`
	DisplayCommand string `toml:"display_command"`
	DisplayReset   string `toml:"display_reset"`
}

// Video overrides what the composite decoder finds by itself.
type Video struct {
	Width           int      `toml:"width"`
	Height          int      `toml:"height"`
	FirstLine       int      `toml:"first_line"`
	LinesPerRow     int      `toml:"lines_per_row"`
	Lines           int      `toml:"lines"`
	StartCycles     int      `toml:"start_cycles"`
	PixelCycles     int      `toml:"pixel_cycles"`
	ToleranceCycles int      `toml:"tolerance_cycles"`
	Interrupts      []string `toml:"interrupts"`
}

// Find returns the path of the project file in the working directory or, within
// a git checkout, the nearest above it. It returns "" if there is none. Outside
// a checkout, a file further up could be anybody's.
func Find() string {
	if exists(FileName) {
		return FileName
	}
	dir, _ := os.Getwd() // without it, the search ends at once
	found := ""
	for up := "."; ; up, dir = filepath.Join(up, ".."), filepath.Dir(dir) {
		if found == "" && exists(filepath.Join(up, FileName)) {
			found = filepath.Join(up, FileName)
		}
		if exists(filepath.Join(up, ".git")) {
			return found
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Load reads a project file.
func Load(path string) (*Project, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &Project{Path: path}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(p); err != nil {
		return nil, locate(path, err)
	}
	return p, nil
}

// locate rewrites the decoder's errors as "path:line: message".
func locate(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			all = append(all, fmt.Errorf("%s:%d: unknown key %q", path, line, strings.Join(e.Key(), ".")))
		}
		return errors.Join(all...)
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", path, line, plainly(bad.Error()))
	}
	return fmt.Errorf("%s: %w", path, err)
}

// plainly puts a complaint about a Go type in the terms of the file.
func plainly(message string) string {
	expected, ok := map[string]string{
		"int": "a whole number", "string": "text in quotes", "[]string": "a list in square brackets",
	}[message[strings.LastIndex(message, " ")+1:]]
	if ok && strings.Contains(message, "cannot decode") {
		return "expected " + expected
	}
	return strings.TrimPrefix(message, "toml: ")
}

// Resolve returns the path of a file that the project names, relative to the
// project file's folder. The empty name stays empty.
func (p *Project) Resolve(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(p.Path), filepath.FromSlash(name))
}

// TargetPath returns the path of the target, or its name if it is a game.
func (p *Project) TargetPath() string {
	if filepath.Ext(p.Target) == "" && !strings.ContainsAny(p.Target, `/\`) {
		return p.Target
	}
	return p.Resolve(p.Target)
}
