package mutate

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vblank/vblank/games/internal/mutate/trial"
)

// ErrStillborn says that a fault does not compile.
var ErrStillborn = errors.New("the mutant does not compile")

// Verdict says what noticed a fault.
type Verdict struct {
	// Report is empty if the program died.
	trial.Report
	// Died says that the program hung, or crashed outside a step.
	Died bool
}

// Caught reports whether anything noticed.
func (v Verdict) Caught() bool { return v != Verdict{} }

func (v Verdict) String() string {
	switch {
	case v.Invariant != "":
		return fmt.Sprintf("breaks %s within %d frames", v.Invariant, v.Frames)
	case v.Hung:
		return "hangs under the fuzzer"
	case v.Recording != "":
		return "ESCAPED the fuzzer, but fails " + filepath.Base(v.Recording)
	case v.Died:
		return "ESCAPED the fuzzer by hanging or crashing"
	}
	return "ESCAPED the fuzzer and the corpus"
}

// cpuLimitSeconds ends a mutant that crawls, or hangs on the corpus. CPU time is fair on a busy computer, as wall time is not.
const cpuLimitSeconds = 120

const gamesPath = "github.com/vblank/vblank/games/"

// The game becomes a Target in its own package. Were that done in main, all of
// core's generic code would be compiled a second time for each mutant.
const (
	targetSource = `package %s

import "github.com/vblank/vblank/core"

var Mutant core.Target = Game()
`
	mainSource = `package main

import (
	game %q
	"github.com/vblank/vblank/games/internal/mutate/trial"
)

func main() { trial.Main(game.Mutant) }
`
)

// Try builds the game with a fault in it and puts it on trial, with so many frames
// of fuzzing. It changes no source file.
func Try(fault Fault, frames int) (verdict Verdict, err error) {
	work, err := os.MkdirTemp("", "mutant")
	if err != nil {
		return verdict, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	program := filepath.Join(work, "mutant")
	if err := build(fault, program); err != nil {
		return verdict, err
	}
	cmd := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -t %d; exec "$0" -frames %d`, cpuLimitSeconds, frames), program)
	cmd.Dir = filepath.Dir(fault.At.Filename)
	out, err := cmd.Output()
	if _, died := errors.AsType[*exec.ExitError](err); died {
		return Verdict{Died: true}, nil
	}
	if err != nil {
		return verdict, err
	}
	err = json.Unmarshal(out, &verdict.Report)
	return verdict, err
}

func build(fault Fault, program string) error {
	faulty, err := fault.plant()
	if err != nil {
		return err
	}
	dir := filepath.Dir(fault.At.Filename)
	name := filepath.Base(dir)
	overlay, err := writeOverlay(filepath.Dir(program), map[string]string{
		fault.At.Filename:                       faulty,
		filepath.Join(dir, "mutant.go"):         fmt.Sprintf(targetSource, name),
		filepath.Join(dir, "mutant", "main.go"): fmt.Sprintf(mainSource, gamesPath+name),
	})
	if err != nil {
		return err
	}
	_, err = goTool(dir, "build", "-overlay", overlay, "-buildvcs=false", "-gcflags=.=-dwarf=false", "-ldflags=-s -w", "-o", program, "./mutant")
	if err != nil && strings.Contains(err.Error(), "\n# "+gamesPath+name+"\n") {
		return ErrStillborn
	}
	return err
}

// writeOverlay saves the texts that stand in for source files, and returns the path of their list.
func writeOverlay(work string, texts map[string]string) (string, error) {
	standIns := map[string]string{}
	for path, text := range texts {
		standIns[path] = filepath.Join(work, filepath.Base(path))
		if err := os.WriteFile(standIns[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	list, err := json.Marshal(map[string]any{"Replace": standIns})
	if err != nil {
		return "", err
	}
	path := filepath.Join(work, "overlay.json")
	return path, os.WriteFile(path, list, 0o600)
}
