package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/vblank/vblank/cli/internal/bisect"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// recipe works out how to build a commit, from the flags and then the project file.
func (a *app) recipe(r *replay.Recording, flags bisectFlags) (recipe bisect.Recipe, err error) {
	recipe = bisect.Recipe{Dir: ".", Command: flags.build, Output: flags.binary, Timeout: flags.timeout}
	if !a.namesGame(flags.target, r) {
		recipe.Output = cmp.Or(flags.binary, flags.target)
	}
	// A project of firmware does not say how to build a Go game.
	if projectFits := r.Setup.IsFirmware() || recipe.Output != "" || a.isGame(a.projectTarget()); projectFits {
		if recipe.Command == "" && a.projectBuild() != "" {
			recipe.Dir, recipe.Command = a.projectDir(), a.projectBuild()
		}
		if !a.isGame(a.projectTarget()) {
			recipe.Output = cmp.Or(recipe.Output, a.projectTarget())
		}
	}
	switch {
	case recipe.Output != "":
	case r.Setup.IsFirmware():
		err = errors.New("name the image that the build makes with --target, or as target in vblank.toml")
	case recipe.Command == "":
		recipe.Command, err = a.ownBuild(r.Setup.Target)
	}
	return recipe, err
}

// namesGame tells a game from a program's file, which may have no extension either.
func (a *app) namesGame(target string, r *replay.Recording) bool {
	name := core.ParseSetup(target).Target
	return !r.Setup.IsFirmware() && (name == r.Setup.Target || a.hasGame(name))
}

func (a *app) hasGame(name string) bool {
	return slices.ContainsFunc(a.Games, func(game core.Target) bool { return game.Spec().Name == name })
}

// ownBuild returns the command that builds this very program. It keeps the
// commit's hash out of the binary, so that equal code is replayed once.
func (a *app) ownBuild(game string) (string, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "" || !a.hasGame(game) {
		return "", fmt.Errorf(`say how to build the program that has %s, as in --build "go build ./cmd/mygame"`, game)
	}
	return "go build -buildvcs=false -o vblank-bisect.exe " + info.Path, nil
}
