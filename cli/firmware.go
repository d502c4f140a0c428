package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/project"
)

// firmwareState is what the app keeps for firmware: the project file and the warnings given.
type firmwareState struct {
	project project.Project
	warned  sync.Map
}

// firmwareFlags say how an image is run.
type firmwareFlags struct {
	board, project string
}

const projectUsage = "read this project `FILE`, or \"none\" (default the nearest " + project.FileName + ")"

func (a *app) addFirmwareFlags(cmd *cobra.Command, flags *firmwareFlags) {
	cmd.Flags().StringVar(&flags.board, "board", "", "the `BOARD` that firmware runs on")
	cmd.Flags().StringVar(&flags.project, "project", "", projectUsage)
	_ = cmd.RegisterFlagCompletionFunc("board", a.completeBoards) // fails only on an unknown flag
}

func (a *app) completeBoards(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, board := range a.boards() {
		names = append(names, board.Name+"\t"+board.About)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// args returns the flags again, for a command that reproduces a result.
func (f firmwareFlags) args() (args []string) {
	if f.board != "" {
		args = append(args, "--board", f.board)
	}
	if f.project != "" {
		args = append(args, "--project", f.project)
	}
	return args
}

// firmwareCommands returns the commands for firmware alone, and has root load the project file.
func (a *app) firmwareCommands(root *cobra.Command) []*cobra.Command {
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return a.loadProject(cmd) }
	return []*cobra.Command{a.runCommand()}
}

// loadProject reads the project file for a command that has the flag --project.
func (a *app) loadProject(cmd *cobra.Command) error {
	path, noFlag := cmd.Flags().GetString("project")
	if noFlag != nil || path == "none" {
		return nil
	}
	if path = cmp.Or(path, project.Find()); path == "" {
		return nil
	}
	loaded, err := project.Load(path)
	if err == nil {
		a.project = *loaded
	}
	return err
}

// firmwareSetup returns the setup for the image at path. Flags override the
// project file, which overrides what was recorded. It is called concurrently.
func (a *app) firmwareSetup(path string, flags firmwareFlags, recorded core.Setup) (setup core.Setup, err error) {
	setup = onBoard(recorded, cmp.Or(flags.board, impliedBoard(path), a.project.Board))
	setup.Target, setup.ImageSHA256 = filepath.Base(path), ""
	if recorded.IsFirmware() && len(recorded.EEPROM) == 0 {
		setup.EEPROM = []byte{0xFF} // it was erased, whatever this image would put there
	}
	setup.Image, err = readImage(path)
	return a.project.Apply(setup), err
}

// onBoard moves a setup to a board, if one is named. Its settings were for the old one.
func onBoard(setup core.Setup, board string) core.Setup {
	if board != "" && board != setup.Board {
		setup.Board, setup.Options, setup.TimeoutCycles = board, nil, 0
	}
	return setup
}

// openOwnImage opens the image that a recording carries. That may be an old
// build, or one without symbols, and must replay even if the project's checks do not fit it.
func (a *app) openOwnImage(recorded core.Setup) (core.Machine, error) {
	m, misfit := a.openFirmware(a.project.AddChecks(recorded))
	if misfit == nil {
		return m, nil
	}
	m, err := a.openFirmware(recorded)
	if err == nil {
		a.warnOnce(fmt.Sprintf("the checks in %s are left out, as they do not fit the recording's own image: %v", a.project.Path, misfit))
	}
	return m, err
}

func (a *app) openFirmware(setup core.Setup) (core.Machine, error) {
	m, err := a.newFirmware(setup)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (a *app) newFirmware(setup core.Setup) (*firmware.Machine, error) {
	m, err := firmware.New(setup)
	if err != nil && setup.Board == "" {
		return nil, fmt.Errorf("%w\nName the board with --board, or in %s", err, project.FileName)
	}
	if err != nil {
		return nil, err
	}
	m.OnWarning(a.warnOnce)
	return m, nil
}

// warnOnce gives each warning once, however many machines a command opens.
func (a *app) warnOnce(warning string) {
	if _, given := a.warned.LoadOrStore(warning, true); !given {
		a.warn("warning: %s", warning)
	}
}

func (a *app) boards() []*core.Spec { return firmware.Boards() }

// These return what the project file says, or nothing.

func (a *app) projectTarget() string { return a.project.TargetPath() }
func (a *app) projectCorpus() string { return a.project.Resolve(a.project.Corpus) }
func (a *app) projectBuild() string  { return a.project.Build }
func (a *app) projectDir() string    { return a.project.Resolve(".") }

func (a *app) projectMaximize() []string { return a.project.Maximize }
