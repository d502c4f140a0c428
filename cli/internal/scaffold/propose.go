package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/project"
)

// The flags that the checks want. Neither changes a byte of the program.
const (
	// A plain -g gives STABS in some builds of avr-gcc. With link-time optimisation, the linker needs the flag too.
	debugFlag = "-gdwarf-2"
	// Relocations tell the sanitizer which variable an address belongs to.
	relocationFlag = "-Wl,--emit-relocs"
	linkFlags      = debugFlag + " " + relocationFlag
)

// A recipe is one way to build a project.
type recipe struct {
	toolchain     Toolchain
	target, build string
	libraries     []string
	advice        []string
}

// Propose completes what the user gave of a project from the files in its folder.
func Propose(folder fs.FS, p Project) (Project, error) {
	files, err := readSources(folder)
	if err != nil {
		return p, err
	}
	p.Board = cmp.Or(p.Board, project.ImpliedBoard(p.Target), files.guessBoard())
	board, err := boardNamed(p.Board)
	if err != nil {
		return p, err
	}
	// What is checked of a television picture needs true cycles.
	p.SteadyClock = !board.Checks("sync-lost")

	r, err := files.recipeFor(p)
	p.Target = cmp.Or(p.Target, r.target)
	p.Toolchain = r.toolchain
	p.Libraries = r.libraries
	p.Advice = r.advice
	p.Build = cmp.Or(p.Build, r.build)
	return p, err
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
	if r, ok := s.platformIORecipe(); ok && r.fits(given) {
		return r, nil
	}
	sketches := s.mainSketches()
	for _, sketch := range sketches {
		r := s.sketchRecipe(sketch, given.Board)
		switch {
		case !r.fits(given):
		case len(sketches) > 1 && given.Target == "":
			return r, fmt.Errorf("there are several sketches (%s); name the image of the one that you mean, such as %s", strings.Join(sketches, ", "), r.target)
		case r.build == "" && given.Build == "":
			return r, fmt.Errorf("the Arduino AVR core has no board like %s, so give --build with the command that compiles %s", given.Board, sketch)
		default:
			return r, nil
		}
	}
	return s.makeRecipe(given), nil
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
