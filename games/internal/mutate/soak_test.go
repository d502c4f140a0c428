//go:build soak

package mutate

import (
	"errors"
	"flag"
	"fmt"
	"go/token"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/games"
	"github.com/vblank/vblank/internal/parallel"
)

var (
	seed        = flag.Uint64("mutate.seed", 2, "seed of the draw of faults")
	mutantsEach = flag.Int("mutate.n", 30, "mutants for each game")
	fuzzFrames  = flag.Int("mutate.frames", 5_000_000, "frames of fuzzing for each mutant")
)

// score counts mutants.
type score struct{ tried, caught, byFuzzing, hung int }

func (s *score) add(v Verdict) {
	s.tried++
	if v.Caught() {
		s.caught++
	}
	if v.Invariant != "" || v.Hung {
		s.byFuzzing++
	}
	if v.Hung {
		s.hung++
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d mutants: %d caught by fuzzing (%.1f%%, %d of them by hanging), %d with the corpus too (%.1f%%)",
		s.tried, s.byFuzzing, s.percent(s.byFuzzing), s.hung, s.caught, s.percent(s.caught))
}

func (s score) percent(n int) float64 { return 100 * float64(n) / float64(s.tried) }

func TestSoakMutationOfRuleCode(t *testing.T) {
	total := scoreGames(t, RuleCode)
	assert.GreaterOrEqual(t, total.percent(total.byFuzzing), 90.0)
}

func TestSoakMutationOfAllCode(t *testing.T) {
	total := scoreGames(t, nil)
	assert.GreaterOrEqual(t, total.percent(total.caught), 95.0)
}

// scoreGames plants faults in the listed code of each game, or anywhere in one that has no list.
func scoreGames(t *testing.T, lists map[string][]string) (total score) {
	for _, game := range games.All() {
		name := game.Spec().Name
		t.Run(name, func(t *testing.T) {
			faults, err := Faults(filepath.Join("..", "..", name), *seed, lists[name]...)
			require.NoError(t, err)
			scoreGame(t, faults, &total)
		})
	}
	t.Log(total)
	return total
}

func scoreGame(t *testing.T, faults []Fault, total *score) {
	control := attempt(Fault{At: token.Position{Filename: faults[0].At.Filename}})
	require.NoError(t, control.err)
	require.Zero(t, control.Verdict, "the game fails with no fault in it")

	var own score
	for result := range parallel.Map(faults, 0, attempt) {
		if errors.Is(result.err, ErrStillborn) {
			continue
		}
		require.NoError(t, result.err)
		own.add(result.Verdict)
		total.add(result.Verdict)
		t.Logf("%v: %v", result.fault, result.Verdict)
		if own.tried == *mutantsEach {
			break
		}
	}
	t.Logf("of %d possible faults, %v", len(faults), own)
}

type attempted struct {
	Verdict
	fault Fault
	err   error
}

func attempt(fault Fault) attempted {
	verdict, err := Try(fault, *fuzzFrames)
	return attempted{verdict, fault, err}
}
