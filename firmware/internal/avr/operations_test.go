package avr

import (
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
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

// An operationCounter is a tool that notes the operations in the blocks that it is shown.
type operationCounter map[string]bool

func (operationCounter) Ready() bool { return true }

func (used operationCounter) Instrument(block *ir.Block) {
	for _, step := range block.Steps {
		used[fmt.Sprintf("case %T:", step.Op)] = true
	}
}

// The random programs prove nothing of an operation that none of them uses.
func TestRandomProgramsUseEveryOperation(t *testing.T) {
	used := operationCounter{}
	all := slices.Concat(avrtest.Instructions, avrtest.Idioms, peripheralTemplates, displayTemplates, usartStreamTemplates)
	interpreter, err := os.ReadFile("jit/portable/portable.go")
	require.NoError(t, err)
	cases := regexp.MustCompile(`case \*ir\.\w+:`).FindAllString(string(interpreter), -1)
	for seed := uint64(0); len(used) < len(cases) && seed < 160; seed++ {
		chip := load(t, randomProgram(rand.New(rand.NewPCG(seed, 0)), all), wired, videoOn([]mcu.Pin{mcu.PD7, mcu.PD1}[seed%2]))
		chip.SetFeedback(&Feedback{})
		chip.jit.Eager = true
		chip.jit.AddTool(used, opt.Fusion)
		chip.Run(30_000)
	}
	assert.ElementsMatch(t, cases, slices.Collect(maps.Keys(used)))
}
