package firmware

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/needs"
)

const statefulSource = `
#include <avr/interrupt.h>
#include <stdint.h>
struct { int8_t vx; uint8_t *sprite; unsigned mode : 3; } ball;
uint8_t lives, row[2], screen[300], lineBuffer[2];
char caption[2];
const uint8_t icon[2] = {1, 2};
uint32_t lastMillis;
volatile uint8_t ticks;
ISR(TIMER0_OVF_vect) { ticks++; }
int main(void) { return icon[lives]; }
`

func TestStateLeavesOutBuffersPointersAndTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stateful.elf")
	compile := exec.Command(needs.Program(t, "avr-gcc"), "-mmcu=atmega32u4", "-Os", "-gdwarf-2", "-xc", "-", "-o", path)
	compile.Stdin = strings.NewReader(statefulSource)
	output, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", output)

	for want, selection := range map[string]core.StateSelection{
		"ball.vx ball.mode lives row[0] row[1]":       {},
		"ball.mode lineBuffer[0] lineBuffer[1] ticks": {Add: []string{"ticks", "lineBuffer"}, Ignore: []string{"*.vx", "lives", "row"}},
		"lives": {Only: []string{"lives"}},
	} {
		setup := setupOf(t, path, "arduboy", nil)
		setup.State = selection
		state := plugIn(t, setup).play(1).State
		var names []string
		for _, v := range state.Layout.Variables() {
			names = append(names, v.Name)
		}
		assert.Equal(t, want, strings.Join(names, " "))
		assert.Nil(t, state.Memory, "a frame without a picture has no state")
	}
}
