// Package trial is the program into which each mutant of a game is built.
package trial

import (
	"fmt"
	"log"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/golden"
)

// What a trial prints. An invariant's name follows Violates.
const (
	Differs  = "a frame differs"
	Violates = "violates "
)

const (
	randomSeeds      = 10
	randomFramesEach = 10_000
)

// Main plays the corpus under the current folder and then some random input,
// until an invariant fails.
func Main(game core.Target) {
	violations, err := playCorpus(game)
	for seed := uint64(1); seed <= randomSeeds && len(violations) == 0 && err == nil; seed++ {
		violations, err = playAtRandom(game, seed)
	}
	if err != nil {
		log.Fatal(err)
	}
	if len(violations) > 0 {
		fmt.Println(Violates + violations[0].Name)
	}
}

func playCorpus(game core.Target) ([]core.Violation, error) {
	paths, err := corpus.Paths("testdata/corpus")
	for _, path := range paths {
		result := golden.VerifyFile(path, game.Open)
		if result.Difference != nil {
			fmt.Println(Differs)
		}
		if len(result.Violations) > 0 || result.Err != nil {
			return result.Violations, result.Err
		}
	}
	return nil, err
}

func playAtRandom(game core.Target, seed uint64) ([]core.Violation, error) {
	m, err := game.Open(core.Setup{Seed: seed})
	if err != nil {
		return nil, err
	}
	bot, err := core.NewBot(m, core.RandomBot)
	if err != nil {
		return nil, err
	}
	for range randomFramesEach {
		if frame := m.Step(bot()); len(frame.Violations) > 0 {
			return frame.Violations, nil
		}
	}
	return nil, nil
}
