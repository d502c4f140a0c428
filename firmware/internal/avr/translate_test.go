package avr

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// The random programs prove nothing of an operation that none of them uses.
func TestRandomProgramsUseEveryOperation(t *testing.T) {
	used := map[string]bool{}
	all := slices.Concat(avrtest.Instructions, avrtest.Idioms, peripheralTemplates, displayTemplates, shifterTemplates)
	for seed := range uint64(12) {
		chip := load(t, randomProgram(rand.New(rand.NewPCG(seed, 0)), all), wired, videoOn([]mcu.Pin{mcu.PD7, mcu.PD1}[seed%2]))
		chip.SetFeedback(&Feedback{})
		source := chip.translation()
		for pc := range source.sites {
			if block := ir.Translate(source, uint16(pc), source.options); block != nil {
				for _, step := range block.Steps {
					used[fmt.Sprintf("case %T:", step.Op)] = true
				}
			}
		}
	}
	interpreter, err := os.ReadFile("portable/portable.go")
	require.NoError(t, err)
	assert.ElementsMatch(t, regexp.MustCompile(`case \*ir\.\w+:`).FindAllString(string(interpreter), -1), slices.Collect(maps.Keys(used)))
}

// A fullBackend has no room for another block.
type fullBackend struct{ ir.Backend }

func (fullBackend) Add([]*ir.Block) error { return errors.New("full") }

func TestChipCarriesOnWhenItsBackendFails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	flash := randomProgram(random, avrtest.Idioms)
	want := load(t, flash, wired, reference)
	got := load(t, flash, wired)
	got.policy.eager = true
	want.Run(500)
	got.Run(500)
	plain := got.translations[0][working]
	plain.backend = fullBackend{plain.backend}
	requireAlike(t, random, want, got)
	assert.True(t, got.policy.portable)
}
