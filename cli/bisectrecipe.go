package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/vblank/vblank/cli/internal/bisect"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/project"
	"github.com/vblank/vblank/replay"
)

// recipe works out how to build a commit, from the flags and then the project file.
func (c *bisectCommand) recipe(r *replay.Recording) (recipe bisect.Recipe, err error) {
	recipe = bisect.Recipe{Dir: ".", Command: c.build, Output: c.binary, Timeout: c.timeout}
	if !c.namesGame(c.Target, r) {
		recipe.Output = cmp.Or(c.binary, c.Target)
	}
	// A project of firmware does not say how to build a Go game.
	if projectFits := r.Setup.IsFirmware() || recipe.Output != "" || project.NamesGame(c.project.TargetPath()); projectFits {
		if recipe.Command == "" && c.project.Build != "" {
			recipe.Dir, recipe.Command = c.project.Resolve("."), c.project.Build
		}
		if !project.NamesGame(c.project.TargetPath()) {
			recipe.Output = cmp.Or(recipe.Output, c.project.TargetPath())
		}
	}
	switch {
	case recipe.Output != "":
	case r.Setup.IsFirmware():
		err = errors.New("name the image that the build makes with --target, or as target in vblank.toml")
	case recipe.Command == "":
		recipe.Command, err = c.ownBuild(r.Setup.Target)
	}
	return recipe, err
}

// namesGame tells a game from a program's file, which may have no extension either.
func (c *bisectCommand) namesGame(target string, r *replay.Recording) bool {
	name := core.ParseSetup(target).Target
	return !r.Setup.IsFirmware() && (name == r.Setup.Target || c.hasGame(name))
}

func (c *bisectCommand) hasGame(name string) bool {
	return slices.ContainsFunc(c.options.Games, func(game core.Target) bool { return game.Spec().Name == name })
}

// ownBuild returns the command that builds this very program. It keeps the
// commit's hash out of the binary, so that equal code is replayed once.
func (c *bisectCommand) ownBuild(game string) (string, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "" || !c.hasGame(game) {
		return "", fmt.Errorf(`say how to build the program that has %s, as in --build "go build ./cmd/mygame"`, game)
	}
	return "go build -buildvcs=false -o vblank-bisect.exe " + info.Path, nil
}
