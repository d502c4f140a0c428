package scaffold

import (
	"cmp"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

// maxSourceBytes passes over files that are data in all but name.
const maxSourceBytes = 4 << 20

// sources holds the text of a project's source and build files, by path. Flash data is listed without its bytes.
type sources map[string]string

var (
	sourceName = regexp.MustCompile(`^(.*\.(ino|pde|c|cpp|h|hpp|bin)|library\.properties|platformio\.ini|[Mm]akefile)$`)
	// foreignFolder matches what holds output, or other people's sketches.
	foreignFolder = regexp.MustCompile(`(?i)^(\..+|build|vblank-out|node_modules|examples)$`)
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
		case strings.HasSuffix(name, ".bin"):
			files[name] = ""
			return nil
		}
		info, err := entry.Info()
		if err != nil || info.Size() > maxSourceBytes {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		files[name] = strings.ToValidUTF8(strings.ReplaceAll(string(plaintext.Decode(text)), "\r", ""), "?")
		return err
	})
}

// paths returns, in order, those that match a pattern.
func (s sources) paths(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !pattern.MatchString(name) })
}

// named returns the paths that end in a name.
func (s sources) named(name string) []string {
	return s.paths(regexp.MustCompile(`(^|/)` + regexp.QuoteMeta(name) + `$`))
}

func (s sources) has(name string) bool {
	_, found := s[name]
	return found
}

// inAnyCase returns the file that Windows would open for a name, or "".
func (s sources) inAnyCase(name string) string {
	if s.has(name) {
		return name
	}
	return cmp.Or(s.paths(regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(name) + `$`))...)
}

// text returns all the files as one.
func (s sources) text() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		text.WriteString(s[name] + "\n")
	}
	return text.String()
}
