package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

// The releases of the cores. Another release may give other frames.
const (
	avrCore = "arduino:avr@1.8.7"
	fxCore  = "arduboy-homemade:avr@1.4.1"
	fxIndex = "https://raw.githubusercontent.com/MrBlinky/Arduboy-homemade-package/main/package_arduboy_homemade_index.json"
	fxBoard = "arduboy-fx"
)

// leonardo is the board of Arduino's core that has the Arduboy's chip.
const leonardo = "arduino:avr:leonardo"

// sketchbook holds the project's libraries, so that the user's own are neither used nor replaced.
const sketchbook = "build/.arduino"

// plainSketch is the empty file that the build adds for arduino-cli, if a folder has no sketch.
const plainSketch = "game.ino"

var (
	sketchName    = regexp.MustCompile(`\.(ino|pde)$`)
	setupFunction = regexp.MustCompile(`\bvoid\s+setup\s*\(`)
)

// mainSketches returns the main file of each sketch.
func (s sources) mainSketches() (sketches []string) {
	for _, name := range s.paths(sketchName) {
		if slices.Contains(s.mainsIn(path.Dir(name)), name) {
			sketches = append(sketches, name)
		}
	}
	if len(sketches) > 0 || s.makefile() != "" {
		return sketches
	}
	// Other editors than Arduino's keep a sketch in plain C++.
	for _, name := range slices.DeleteFunc(s.paths(regexp.MustCompile(`\.cpp$`)), s.lacksSetup) {
		sketches = append(sketches, path.Join(path.Dir(name), plainSketch))
	}
	return slices.Compact(sketches)
}

// mainsIn returns the file that is named after a folder, or else the one with setup, or else
// the first. If several have a setup, each is a sketch of its own.
func (s sources) mainsIn(folder string) []string {
	files := slices.DeleteFunc(s.paths(sketchName), func(name string) bool { return path.Dir(name) != folder })
	withSetup := slices.DeleteFunc(slices.Clone(files), s.lacksSetup)
	if i := slices.IndexFunc(files, isNamedAfterFolder); len(withSetup) == 0 || len(withSetup) == 1 && i >= 0 {
		return files[max(i, 0):min(max(i, 0)+1, len(files))]
	}
	return withSetup
}

func (s sources) lacksSetup(name string) bool {
	return !setupFunction.MatchString(withoutComments(s[name]))
}

func isNamedAfterFolder(sketch string) bool {
	return stem(path.Base(sketch)) == path.Base(path.Dir(sketch))
}

func imageOf(sketch string) string { return "build/" + path.Base(sketch) + ".elf" }

// sketchRecipe has no build command for a board that Arduino's core does not have.
func (s sources) sketchRecipe(sketch, board string) recipe {
	others := slices.DeleteFunc(s.mainsIn(path.Dir(sketch)), func(name string) bool { return name == sketch })
	s = maps.Clone(s)
	maps.DeleteFunc(s, func(name, _ string) bool { return slices.Contains(others, name) })
	p := s.programOf(sketch)
	r := recipe{toolchain: Arduino, target: imageOf(sketch), files: p.files}
	r.board = cmp.Or(board, p.files.guessBoard(), s.guessBoard(), defaultBoard)
	r.install = []string{"arduino-cli core update-index", "arduino-cli core install " + avrCore}
	b := sketchBuild{program: p, sketch: sketch, others: others, fqbn: "arduino:avr:uno"}
	switch {
	case r.board == fxBoard:
		b.fqbn = "arduboy-homemade:avr:arduboy-fx"
		r.install[0] += " --additional-urls " + fxIndex
		r.install[1] += " " + fxCore + " --additional-urls " + fxIndex
	case strings.HasPrefix(r.board, "arduboy"):
		b.fqbn = leonardo
	case strings.HasPrefix(r.board, "cornell"):
		return r
	}
	var unknown []string
	for _, header := range slices.Sorted(maps.Keys(p.outside)) {
		if !b.addLibraryWith(header, r.board == fxBoard) && p.outside[header] && !builtInHeader.MatchString(header) {
			unknown = append(unknown, header)
		}
	}
	if len(unknown) > 0 {
		r.advice = []string{`in vblank.toml, have build generate these headers, or run "arduino-cli lib install NAME@VERSION" for their libraries: ` + strings.Join(unknown, ", ")}
	}
	r.build = b.command()
	return r
}

// A sketchBuild is what the command that compiles a sketch is made from.
type sketchBuild struct {
	program
	sketch, fqbn string
	others       []string // sketches in the same folder
	releases     []string
	nested       []string // folders of installed libraries that arduino-cli must be told of
}

// addLibraryWith reports whether the header is known.
func (b *sketchBuild) addLibraryWith(header string, isFX bool) bool {
	l, known := libraryWith(header)
	if l.release == "" || isFX && l.inFXPackage {
		return known != ""
	}
	b.releases = append(b.releases, l.release)
	if l.nested != "" {
		b.nested = append(b.nested, sketchbook+"/libraries/"+l.nested)
	}
	for _, needed := range l.needs {
		b.addLibraryWith(needed, isFX)
	}
	return true
}

func (b *sketchBuild) command() string {
	distinct := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
	steps := []string{`export ARDUINO_DIRECTORIES_USER="$PWD/` + sketchbook + `"`}
	var managed []string
	for _, release := range distinct(b.releases) {
		url, commit, _ := strings.Cut(release, "@")
		if !strings.HasPrefix(url, "https://") {
			managed = append(managed, release)
			continue
		}
		clone := sketchbook + "/libraries/" + path.Base(url)
		steps = append(steps, fmt.Sprintf("{ test -d %[1]s || git clone -q %[2]s %[1]s; } && git -C %[1]s checkout -q %[3]s", clone, url, commit))
	}
	if len(managed) > 0 {
		steps = append(steps, "arduino-cli lib install --no-deps "+plaintext.Command(managed...))
	}
	folder := plaintext.Command("./" + path.Dir(b.sketch))
	link := plaintext.Command("compiler.c.elf.extra_flags=" + linkFlags)
	if !isNamedAfterFolder(b.sketch) || !b.files.has(b.sketch) || len(b.others)+len(b.respelt) > 0 {
		folder = plaintext.Command("build/.sketch/" + stem(path.Base(b.sketch)))
		source := plaintext.Command(strings.TrimSuffix("/"+path.Dir(b.sketch), "/.") + "/")
		steps = append(steps, b.stage(source, folder)...)
		link += fmt.Sprintf(`" \"-fdebug-prefix-map=$PWD/"%s/"=$PWD"%s\"`, folder, source)
	}
	compile := []string{"arduino-cli compile --fqbn " + b.fqbn + " --output-dir build " + folder}
	for _, library := range distinct(append(b.nested, b.vendored...)) {
		compile = append(compile, plaintext.Command("--library", "./"+library))
	}
	compile = append(compile, "--build-property compiler.cpp.extra_flags="+b.files.ltoCompileFlag(), "--build-property "+link)
	if b.fqbn == leonardo { // whose bootloader and core are larger than those for which some games are made
		compile = append(compile, "--build-property upload.maximum_size=32768")
	}
	return strings.Join(append(steps, strings.Join(compile, " \\\n  ")), " &&\n")
}

var patternMark = regexp.MustCompile(`[\\|&*\[]`)

// stage returns the steps that fill a folder with links to the sketch's files, or with copies if includes must be respelt.
// arduino-cli wants a sketch's folder to have its name, and a repository's root has another in CI and in bisect.
func (b *sketchBuild) stage(source, folder string) []string {
	steps := []string{fmt.Sprintf(`cd -P . && rm -rf build/.sketch && mkdir -p %[1]s && ln -s "$PWD"%[2]s* %[1]s && rm -f %[1]s/build`, folder, source)}
	for _, other := range b.others {
		steps[0] += " " + folder + "/" + plaintext.Command(path.Base(other))
	}
	if !b.files.has(b.sketch) {
		steps = append(steps, "touch "+folder+"/"+plainSketch)
	}
	if len(b.respelt) == 0 {
		return steps
	}
	sed := fmt.Sprintf(`LC_ALL=C find %s -type f \( -name '*.ino' -o -name '*.pde' -o -name '*.[ch]*' \) -exec sed -i.bak`, folder)
	for _, written := range slices.Sorted(maps.Keys(b.respelt)) {
		sed += " \\\n  -e " + plaintext.Command("/include/s|"+patternMark.ReplaceAllString(written, ".")+"|"+patternMark.ReplaceAllString(b.respelt[written], `\$0`)+"|")
	}
	return append(steps, fmt.Sprintf("cp -RL %[1]s %[1]s.copy && rm -r %[1]s && mv %[1]s.copy %[1]s", folder), sed+" {} +")
}
