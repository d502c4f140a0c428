package scaffold

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxSourceBytes passes over files that are data in all but name.
const maxSourceBytes = 4 << 20

// sources holds the text of a project's source and build files, by path.
type sources map[string]string

var (
	sourceName = regexp.MustCompile(`^(.*\.(ino|c|cpp|h|hpp)|platformio\.ini|[Mm]akefile)$`)
	// foreignFolder matches what holds output, or other people's sketches.
	foreignFolder = regexp.MustCompile(`^(\..+|build|vblank-out|node_modules|examples)$`)
)

func readSources(folder fs.FS) (sources, error) {
	files := sources{}
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && foreignFolder.MatchString(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !sourceName.MatchString(entry.Name()):
			return nil
		}
		info, err := entry.Info()
		if err != nil || info.Size() > maxSourceBytes {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		files[name] = strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r", "")
		return err
	})
}

func (s sources) paths() []string { return slices.Sorted(maps.Keys(s)) }

// under returns the files in a folder and below it.
func (s sources) under(folder string) sources {
	files := maps.Clone(s)
	maps.DeleteFunc(files, func(name, _ string) bool { return folder != "." && !strings.HasPrefix(name, folder+"/") })
	return files
}

var includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)`)

// includes returns the headers that the files include, in order of name.
func (s sources) includes() (headers []string) {
	for _, text := range s {
		for _, match := range includeLine.FindAllStringSubmatch(text, -1) {
			headers = append(headers, match[1])
		}
	}
	slices.Sort(headers)
	return slices.Compact(headers)
}

func (s sources) hasFileNamed(name string) bool {
	for file := range s {
		if strings.EqualFold(path.Base(file), path.Base(name)) {
			return true
		}
	}
	return false
}

// A clue is a header, or a word in a build file, that points to a board.
type clue struct{ text, board string }

// The surer clues come first.
var (
	headerClues = []clue{
		{"ArduboyFX.h", "arduboy-fx"}, {"Arduboy2.h", "arduboy"}, {"Arduboy.h", "arduboy"}, {"Gamebuino.h", "gamebuino"},
		{"TVout.h", "hackvision"}, {"Adafruit_SSD1306.h", "uno-oled"}, {"U8g2lib.h", "uno-oled"},
	}
	chipClues = []clue{
		{"arduboy", "arduboy"}, {"leonardo", "arduboy"}, {"atmega32u4", "arduboy"}, {"atmega328", "hackvision"},
		{"atmega1284", "cornell1284"}, {"atmega644", "cornell644"}, {"atmega32", "cornell32"},
	}
)

func (s sources) guessBoard() string {
	headers := s.includes()
	for _, clue := range headerClues {
		if slices.ContainsFunc(headers, func(header string) bool { return path.Base(header) == clue.text }) {
			return clue.board
		}
	}
	for _, clue := range chipClues {
		if strings.Contains(strings.ToLower(s["platformio.ini"]+s.makefile()), clue.text) {
			return clue.board
		}
	}
	return "hackvision"
}
