package viewer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/testgame"
)

func playFirmware(t *testing.T, path string, setup core.Setup) *running {
	t.Helper()
	image, err := os.ReadFile(filepath.Join("../../../examples", path))
	require.NoError(t, err)
	setup.Target = filepath.Base(path)
	setup.Image = image
	return playOn(t, firmware.Open, Game{Setup: setup})
}

func (c *client) untilCause() *cause {
	return c.until(func(m message) bool { return m.Cause != nil && !m.Cause.IsPending }).Cause
}

func TestFirmwareSaysWhatLastWroteAVariableAndWhereAFaultHappened(t *testing.T) {
	c := playFirmware(t, "faults/faults.elf", core.Setup{Board: "hackvision"}).connect()
	const dialChannel, inTheWindow = 3, 717
	c.send(command{Do: "input", Input: input{ADC: [core.Channels]uint16{dialChannel: inTheWindow}}}, command{Do: "speed", N: 1600}, command{Do: "run"})
	fault := c.until(func(m message) bool { return len(m.Marks) > 0 }).Marks[0]
	assert.True(t, c.opened.CanDebug)

	c.send(command{Do: "last-write", N: 10, Text: "dial_frames"})
	write := c.untilCause()
	assert.Regexp(t, `^dial_frames went from \d+ to \d+\.$`, write.Text)
	assert.Equal(t, new(10), write.Frame)
	assert.Regexp(t, `^at work_dial \(faults\.c:\d+\)\nby main `, strings.Join(write.Stack, "\n"))

	c.send(command{Do: "stack", N: fault.Frame, Text: fault.Name})
	assert.Contains(t, strings.Join(c.untilCause().Stack, "\n"), "by tune_in (faults.c:")
}

func TestPlayingAndRewindingOnTheSteadyClockGiveWhatAReplayDoes(t *testing.T) {
	r := playFirmware(t, "testcards/arduboy.elf", core.Setup{Board: "arduboy", Options: map[string]string{"clock": "steady"}})
	c := r.connect()
	c.send(holding(1))
	c.send(steps(30)...)
	c.send(command{Do: "seek", N: 19}, command{Do: "take-over"}, holding(2))
	c.send(steps(20)...)
	c.untilFrame(39)

	result := golden.VerifyFile(r.finish().Saved[0].Path, firmware.Open)
	assert.Empty(t, result.Failures())
	assert.Equal(t, 40, result.ComparedFrames)
}

// flashing has a flash chip that holds the frames played, a byte each.
type flashing struct {
	core.Machine
	saved []byte
}

func (m *flashing) FlashSave() []byte { return m.saved }

func (m *flashing) Step(in core.Input) *core.Frame {
	m.saved = append(m.saved, 'x')
	return m.Machine.Step(in)
}

func TestFlashSavesCarryOverBetweenPlays(t *testing.T) {
	open := func(setup core.Setup) (core.Machine, error) {
		m, err := testgame.Open(setup)
		return &flashing{m, setup.FlashSave}, err
	}
	stem := filepath.Join(t.TempDir(), "dot")
	for _, want := range []string{"", "xx", "xxxx"} {
		var game Game
		require.NoError(t, game.CarrySaves(stem, open))
		assert.Equal(t, want, string(game.Setup.FlashSave))
		r := playOn(t, open, game)
		c := r.connect()
		c.send(steps(2)...)
		c.untilFrame(1)
		r.finish()
	}
}
