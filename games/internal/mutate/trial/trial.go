// Package trial is the program into which each mutant of a game is built.
package trial

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"time"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/golden"
)

// Report is what a trial prints, as JSON. A trial stops at the first sign of a fault.
type Report struct {
	// Invariant names the one that the fuzzer broke, after exploring so many Frames.
	Invariant string
	Frames    int64
	// Hung says that the fuzzer led the game into a step that never returned.
	Hung bool
	// Recording is the one of the corpus that differed or broke an invariant, if the fuzzer found nothing.
	Recording string
}

// Main fuzzes a game from power-on, and then verifies the corpus under the current folder.
func Main(game core.Target) {
	frames := flag.Int64("frames", 1, "how many frames to fuzz")
	flag.Parse()
	finish(try(game, *frames))
}

func finish(report Report, err error) {
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(report)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// hangTime is hundreds of times what a round of the search takes.
const hangTime = 10 * time.Second

func try(game core.Target, frames int64) (Report, error) {
	watchdog := time.AfterFunc(hangTime, func() { finish(Report{Hung: true}, nil) })
	result, err := fuzz.Run(context.Background(), fuzz.Options{
		Open: game.Open, Setup: core.Setup{Seed: 1}, Frames: frames, StopAtFirst: true, ShrinkFrames: 1, Workers: 1,
		Progress: func(*fuzz.Result) { watchdog.Reset(hangTime) },
	})
	watchdog.Stop()
	if err != nil {
		return Report{}, err
	}
	if len(result.Findings) > 0 {
		return Report{Invariant: result.Findings[0].Name, Frames: result.Frames}, nil
	}
	paths, err := corpus.Paths("testdata/corpus")
	for _, path := range paths {
		verified := golden.VerifyFile(path, game.Open)
		if verified.Difference != nil || len(verified.Violations) > 0 || verified.Err != nil {
			return Report{Recording: path}, verified.Err
		}
	}
	return Report{}, err
}
