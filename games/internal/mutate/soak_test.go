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
)

// score counts mutants.
type score struct{ tried, caught, byInvariants int }

func (s *score) add(v Verdict) {
	s.tried++
	if v.Caught() {
		s.caught++
	}
	if v.Invariant != "" {
		s.byInvariants++
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d mutants: %d caught by invariants with goldens (%.1f%%), %d by invariants alone (%.1f%%)",
		s.tried, s.caught, s.percent(s.caught), s.byInvariants, s.percent(s.byInvariants))
}

func (s score) percent(n int) float64 { return 100 * float64(n) / float64(s.tried) }

func TestSoakMutationScore(t *testing.T) {
	var total score
	for _, game := range games.All() {
		name := game.Spec().Name
		t.Run(name, func(t *testing.T) { scoreGame(t, filepath.Join("..", "..", name), &total) })
	}
	t.Log(total)
	assert.GreaterOrEqual(t, total.percent(total.caught), 95.0)
}

func scoreGame(t *testing.T, dir string, total *score) {
	faults, err := Faults(dir, *seed)
	require.NoError(t, err)
	control, err := Try(Fault{At: token.Position{Filename: faults[0].At.Filename}})
	require.NoError(t, err)
	require.Zero(t, control, "the game fails with no fault in it")

	var own score
	for result := range parallel.Map(faults, 0, attempt) {
		if errors.Is(result.err, ErrStillborn) {
			continue
		}
		require.NoError(t, result.err)
		own.add(result.Verdict)
		total.add(result.Verdict)
		if result.Caught() {
			t.Logf("caught   %v: %+v", result.fault, result.Verdict)
		} else {
			t.Logf("SURVIVED %v", result.fault)
		}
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
	verdict, err := Try(fault)
	return attempted{verdict, fault, err}
}
