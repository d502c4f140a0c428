package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/internal/plaintext"
	"github.com/vblank/vblank/project"
)

// The flags that the checks want. None changes a byte of the program.
const (
	// A plain -g gives STABS in some builds of avr-gcc. With link-time optimisation, the linker needs the flag.
	debugFlag = "-gdwarf-2"
	// Relocations tell the sanitizer which variable an address belongs to.
	relocationFlag = "-Wl,--emit-relocs"
	linkFlags      = debugFlag + " " + relocationFlag
)

var derivedClass = regexp.MustCompile(`(?m)^\s*(template\s*<.*>\s*)?(class|struct)\s+\w+\s*(final\s*)?:[^:]`)

// ltoCompileFlag returns the flag with which to compile C++ for link-time optimisation. GCC 5 to 7 write the
// DWARF as they link, and keep base classes for it only under -g0. That loses the names of the smallest inlined
// functions, so it is for programs that have inherited fields.
func (s sources) ltoCompileFlag() string {
	if derivedClass.MatchString(s.text()) {
		return "-g0"
	}
	return debugFlag
}

// A recipe is one way to build a project.
type recipe struct {
	toolchain            Toolchain
	board, target, build string
	// install has the commands that come once, before the first build.
	install []string
	// files are those that the build compiles, as far as is known.
	files  sources
	advice []string
}

// Propose completes what the user gave of a project from the files in its folder.
func Propose(folder fs.FS, p Project) (Project, error) {
	files, err := readSources(folder)
	if err != nil {
		return p, err
	}
	p.Board = cmp.Or(p.Board, project.ImpliedBoard(p.Target))
	if _, err := boardNamed(cmp.Or(p.Board, defaultBoard)); err != nil {
		return p, err
	}
	r, err := files.recipeFor(p)
	if err != nil {
		return p, err
	}
	p.Board = cmp.Or(p.Board, r.board, files.guessBoard(), defaultBoard)
	board, _ := boardNamed(p.Board) // a guess is always a board
	// What is checked of a television picture needs true cycles.
	p.SteadyClock = !board.Checks("sync-lost")
	if p.Target == "" || sketchName.MatchString(p.Target) {
		p.Target = r.target
	}
	p.Build = cmp.Or(p.Build, r.build)
	p.Toolchain, p.Install, p.Advice = r.toolchain, r.install, r.advice
	p.addHardware(files, r.files)
	return p, nil
}

// addHardware adds what the program's sources say of its flash data, its wiring and its libraries' known faults.
func (p *Project) addHardware(files, program sources) {
	switch p.Board {
	case fxBoard:
		p.FlashData = cmp.Or(p.FlashData, files.flashData(program))
		if p.FlashData != "" && !files.has(path.Clean(p.FlashData)) {
			p.Advice = append(p.Advice, "make "+p.FlashData+" with the FX tools, and commit it or have build make it")
		}
	case "uno-oled", "hackvision":
		if !program.includes("Controllers.h") { // which reads the Hackvision's own
			p.Wiring = program.unoWiring()
			p.Advice = append(p.Advice, "see that [wiring] in vblank.toml has each of your buttons and sensors")
		}
	}
	for _, fault := range libraryFaults {
		if program.includes(fault.header) {
			p.Allow = append(p.Allow, fault.allow)
		}
	}
}

func boardNamed(name string) (*core.Spec, error) {
	var names []string
	for _, board := range firmware.Boards() {
		if board.Name == name {
			return board, nil
		}
		names = append(names, board.Name)
	}
	return nil, fmt.Errorf("there is no board %q; choose from %s", name, strings.Join(names, ", "))
}

// recipeFor takes the first way to build that the folder offers and that fits what the user gave.
func (s sources) recipeFor(given Project) (recipe, error) {
	if r, ok := s.platformIORecipe(); ok && r.fits(given) && (given.Build+given.Target != "" || !s.needsGlobalLibraries()) {
		return r, nil
	}
	sketches := slices.DeleteFunc(s.mainSketches(), func(sketch string) bool {
		if sketchName.MatchString(given.Target) {
			return sketch != path.Clean(given.Target)
		}
		return !recipe{toolchain: Arduino, target: imageOf(sketch)}.fits(given)
	})
	isNested := func(sketch string) bool { return path.Dir(sketch) != "." }
	if atRoot := slices.DeleteFunc(slices.Clone(sketches), isNested); len(atRoot) > 0 {
		sketches = atRoot // the others are their tools and tests
	}
	if len(sketches) == 0 && sketchName.MatchString(given.Target) {
		return recipe{}, fmt.Errorf("%s is not the main file of a sketch here", given.Target)
	}
	if len(sketches) == 0 {
		return s.makeRecipe(given), nil
	}
	if len(sketches) > 1 && given.Build == "" {
		choices := ""
		for _, sketch := range sketches {
			choices += "\n  " + plaintext.Command("vblank", "init", sketch)
		}
		return recipe{}, fmt.Errorf("there are several sketches (%s); choose one:%s", strings.Join(sketches, ", "), choices)
	}
	r := s.sketchRecipe(sketches[0], given.Board)
	if r.build == "" && given.Build == "" {
		return r, fmt.Errorf("the Arduino AVR core has no board like %s, so give --build with the command that compiles %s", r.board, sketches[0])
	}
	return r, nil
}

// fits reports whether the user's own command uses the same tool, or else whether the recipe makes the image that was named.
func (r recipe) fits(given Project) bool {
	if given.Build != "" {
		programs := map[Toolchain][]string{Arduino: {"arduino-cli"}, PlatformIO: {"pio", "platformio"}}[r.toolchain]
		return slices.ContainsFunc(strings.Fields(given.Build), func(word string) bool { return slices.Contains(programs, word) })
	}
	return given.Target == "" || stem(path.Clean(given.Target)) == stem(r.target)
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
