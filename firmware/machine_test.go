package firmware

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
)

func (c *console) framebuffer(width, height int) core.Picture {
	screen, err := c.symbols.Variable("screen")
	require.NoError(c.tb, err)
	return core.Picture{Width: width, Height: height, Bits: screen.In(c.chip.RAM())}
}

func TestPictureEqualsTheFramebuffer(t *testing.T) {
	for board, size := range cards {
		t.Run(board, func(t *testing.T) {
			c := plugIn(t, cardSetup(t, board, nil))
			c.in.ADC[c.Spec().Sensors[0].Channel] = 0x2A5
			frame := c.play(bootFrames)
			assert.Equal(t, c.framebuffer(size[0], size[1]).String(), frame.Picture.String())
			assert.Equal(t, 0x2A5, c.value("sensor"))
			assert.Empty(t, c.violations)
		})
	}
}

func TestPictureUnderOtherSettings(t *testing.T) {
	ownBoard := cardSetup(t, "cornell1284", keys{"wiring.chip": "atmega1284", "wiring.sync": "PD0", "wiring.video": "PD1"})
	ownBoard.Board = "cornell644"
	for name, c := range map[string]struct {
		setup core.Setup
		size  [2]int
	}{
		"PAL":        {cardSetup(t, "hackvision", keys{"wiring.ground": "PB4"}), cards["hackvision"]},
		"own wiring": {ownBoard, cards["cornell1284"]},
		"sampled": {cardSetup(t, "hackvision", keys{
			"video.width": "128", "video.height": "96", "video.first_line": "44",
			"video.start_cycles": "227", "video.pixel_cycles": "5",
		}), cards["hackvision"]},
	} {
		m := plugIn(t, c.setup)
		m.in.ADC = [core.Channels]uint16{} // a floating sensor would keep the picture moving
		picture := m.play(bootFrames).Picture
		assert.True(t, m.framebuffer(c.size[0], c.size[1]).Equal(picture), name)
		assert.Empty(t, m.violations, name)
	}
}

func TestFrameLengths(t *testing.T) {
	pal := keys{"wiring.ground": "PB4"}
	assert.Equal(t, 263*1016, boot(t, cardSetup(t, "hackvision", nil)).play(1).DurationCycles)
	assert.Equal(t, 313*1024, boot(t, cardSetup(t, "hackvision", pal)).play(1).DurationCycles)
	assert.Equal(t, 262*1018, boot(t, cardSetup(t, "cornell1284", nil)).play(1).DurationCycles)
}

func TestEachButtonReachesItsPin(t *testing.T) {
	for board := range cards {
		c := boot(t, cardSetup(t, board, keys{"wiring.buttons.paddle_fire": "none", "wiring.buttons.paddle_fire2": "none"}))
		for i, button := range c.Spec().Buttons {
			assert.EqualValues(t, 1000, c.play(2, button).Sound.Hz, board)
			assert.Equal(t, 1<<i, c.value("buttons"), "%s on %s", button, board)
		}
		assert.Zero(t, c.play(2).Sound, board)
		assert.Empty(t, c.violations, board)
	}
}

func TestRewiredButton(t *testing.T) {
	c := boot(t, cardSetup(t, "cornell32", keys{"wiring.buttons.start": "PB2"}))
	assert.NotContains(t, c.Spec().Buttons, "left")
	c.play(2, "start")
	assert.Equal(t, 1<<2, c.value("buttons"))
}

func TestFloatingChannelReadsTheNoiseOfPowerOn(t *testing.T) {
	const noiseChannel = 5
	setup := cardSetup(t, "cornell32", nil)
	setup.Seed = 42
	c := boot(t, setup)
	assert.EqualValues(t, core.Noise(core.Rand(42, 0), noiseChannel, 0), c.value("seed"))
	c.in.PowerCycle = true
	c.play(bootFrames)
	assert.EqualValues(t, core.Noise(core.Rand(42, bootFrames), noiseChannel, 0), c.value("seed"))
}

func TestPowerCycleKeepsOnlyEEPROM(t *testing.T) {
	setup := cardSetup(t, "hackvision", nil)
	setup.EEPROM = []byte{7}
	c := boot(t, setup)
	c.play(2, "fire")
	require.Equal(t, 1, c.value("presses"))
	c.in.PowerCycle = true
	c.play(bootFrames)
	assert.Zero(t, c.value("presses"))
	assert.Equal(t, []byte{9, 0xFF}, c.EEPROM()[:2])
	assert.Equal(t, []byte{7}, c.Setup().EEPROM)
	assert.Empty(t, c.violations)
}

func TestPitchOfAPinToggledByTheProgram(t *testing.T) {
	c := plugIn(t, habitsSetup(t, nil))
	frame := c.play(2, "fire")
	assert.EqualValues(t, 440, frame.Sound.Hz, "443 Hz, to the nearest semitone")
	assert.Zero(t, frame.Picture.Width)
	assert.Equal(t, c.Setup().TimeoutCycles, frame.DurationCycles)
	assert.Zero(t, c.play(bootFrames).Sound.Hz)
	assert.Empty(t, c.violations, "sync cannot be lost before it is there")
}

func TestConformance(t *testing.T) {
	looksBack := keys{"invariants.unmoved": "marker.column == prev.marker.column"}
	halfFields := cardSetup(t, "hackvision", nil)
	halfFields.TimeoutCycles = 100_000
	for name, setup := range map[string]core.Setup{
		"hackvision":  cardSetup(t, "hackvision", looksBack),
		"cornell32":   cardSetup(t, "cornell32", nil),
		"cornell1284": cardSetup(t, "cornell1284", looksBack),
		"half fields": halfFields,
		"faults":      faultsSetup(t, nil),
		"pinned seed": habitsSetup(t, keys{"seed_variable": "seed"}),
	} {
		frames := 120
		if testing.Short() {
			frames = 10
		}
		assert.NoError(t, coretest.CheckMachine(Open, setup, frames), name)
	}
}

func TestForeignSnapshotIsRefused(t *testing.T) {
	c := boot(t, cardSetup(t, "hackvision", nil))
	own := c.Snapshot(nil)
	for _, bad := range [][]byte{nil, own[:len(own)-1], append(c.Snapshot(nil), 0), boot(t, cardSetup(t, "cornell644", nil)).Snapshot(nil)} {
		require.Error(t, c.Restore(bad))
	}
	assert.NoError(t, c.Restore(own))
}

func TestFramesDoNotAllocate(t *testing.T) {
	for _, board := range append(slices.Collect(maps.Keys(cards)), "arduboy") {
		c := boot(t, cardSetup(t, board, nil))
		saved := c.Snapshot(nil)
		allocations := 1.0
		for tries := 0; tries < 50 && allocations > 0; tries++ { // the first frames translate code
			allocations = testing.AllocsPerRun(3, func() {
				c.Step(c.in)
				saved = c.Snapshot(saved[:0])
			})
		}
		assert.Zero(t, allocations, board)
	}
}

// fingerprint hashes the pictures and sound of some random play, which must be free of faults.
func fingerprint(t *testing.T, setup core.Setup) uint64 {
	t.Helper()
	m, err := New(setup)
	require.NoError(t, err)
	bot, err := core.NewBot(m, core.RandomBot)
	require.NoError(t, err)
	var sum uint64
	for range 40 {
		frame := m.Step(bot())
		require.Empty(t, frame.Violations, setup.Target)
		sum = xxh3.HashSeed(frame.Picture.Bits, sum+uint64(frame.Sound.Hz))
	}
	return sum
}

func TestHexPlaysLikeELF(t *testing.T) {
	for _, board := range []string{"hackvision", "arduboy"} {
		hex := setupOf(t, filepath.Join(cardsFolder, board+".hex"), board, nil)
		assert.Equal(t, fingerprint(t, cardSetup(t, board, nil)), fingerprint(t, hex), board)
	}
}

func BenchmarkStep(b *testing.B) {
	for board := range cards {
		b.Run(board, func(b *testing.B) {
			c := boot(b, cardSetup(b, board, nil))
			for b.Loop() {
				c.Step(c.in)
			}
		})
	}
}

func BenchmarkSnapshotAndRestore(b *testing.B) {
	c := boot(b, cardSetup(b, "hackvision", nil))
	var saved []byte
	for b.Loop() {
		saved = c.Snapshot(saved[:0])
		require.NoError(b, c.Restore(saved))
	}
}
