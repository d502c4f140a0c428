package gametest

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/fuzztest"
	"github.com/vblank/vblank/internal/needs"
)

const corpusDir = "testdata/corpus"

// CheckGeneratedPlay requires a game's invariants to hold on generated input.
func CheckGeneratedPlay(t *testing.T, game core.Target) {
	needs.FixedSeed(t)
	fuzztest.Check(t, targetOf(game))
}

// Fuzz makes a game a target of go test -fuzz.
func Fuzz(f *testing.F, game core.Target) { fuzztest.Fuzz(f, targetOf(game)) }

func targetOf(game core.Target) fuzztest.Target {
	if testing.Short() {
		return fuzztest.Target{Open: game.Open, Frames: 300}
	}
	return fuzztest.Target{Open: game.Open, Corpus: corpusDir}
}
