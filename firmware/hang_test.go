package firmware

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

// plainSetup builds a game that is not sanitized.
func plainSetup(t *testing.T, source string, options keys) core.Setup {
	t.Helper()
	setup := program{Name: "game.c", Data: []byte(source)}.build(t, "-Os", "-gdwarf-2")
	setup.Options = options
	return setup
}

func (c *console) playSeconds(seconds int, buttons ...string) {
	for cycles := 0; cycles < seconds*core.ClockHz; {
		cycles += c.play(1, buttons...).DurationCycles
	}
}

func TestWhatCountsAsAHang(t *testing.T) {
	setup := plainSetup(t, `
		ISR(INT6_vect) {}
		static void update(void) {
			uint8_t held = read_buttons();
			if (held & DOWN) { while (!(read_buttons() & B)) {} }
			if (held & LEFT) { EICRB = _BV(ISC60); EIMSK = _BV(INT6); sei(); sleep_mode(); }
			if (held == (UP | RIGHT)) { oled_command(0xA5); _delay_ms(300); read_buttons(); oled_command(0xA4); for (;;) {} }
			if (held & B) { oled_command(0xA5); for (;;) {} }
			if (held & (UP | A)) { for (;;) {} }
			if (held & RIGHT) { abort(); }
		}`, nil)
	for _, clock := range []string{"exact", "steady"} {
		for _, c := range []struct {
			about, buttons string
			firstFrame     int
			want           []string
		}{
			{"an endless loop", "a", 0, []string{hang}},
			{"waiting for a button", "down", 5, nil},
			{"sleeping until a button changes", "left", 5, nil},
			{"the recovery mode of the Arduboy's libraries", "up", 0, nil},
			{"the same loop, later on", "up", 5, []string{hang}},
			{"a flashlight, later on", "up b", 5, nil},
			{"a safe mode that clears the screen", "up right", 5, nil},
			{"a white screen that nobody asked for", "b", 5, []string{hang}},
			{"an abort, which is not reported twice", "right", 5, []string{aborted}},
		} {
			m := plugIn(t, withOption(setup, "clock", clock))
			m.play(c.firstFrame)
			m.playSeconds(hangSeconds+2, strings.Fields(c.buttons)...)
			assert.Equal(t, c.want, m.violated(), "%s, on the %s clock", c.about, clock)
			assert.Len(t, m.violations, len(c.want))
		}
	}
}

func TestOnlyExitWithZeroEndsAProgramWell(t *testing.T) {
	for ending, hangs := range map[string]bool{"exit(0)": false, "exit(1)": true, "return 0": true} {
		c := plugIn(t, tvSetup(t, "#include <stdlib.h>\nint main(void) { board_start(); while (!board_buttons()) { board_wait(); } "+ending+"; }"))
		c.play(bootFrames)
		c.playSeconds(hangSeconds+1, "fire")
		assert.Equal(t, hangs, slices.Contains(c.violated(), hang), ending)
	}
}

func TestTuneDelaysAHang(t *testing.T) {
	c := plugIn(t, plainSetup(t, `
		static void update(void) {
			DDRC = _BV(PC6); TCCR3A = _BV(COM3A0); TCCR3B = _BV(WGM32) | _BV(CS31);
			for (;;) { OCR3A = 3000 + 500 * (frame++ % 2); _delay_ms(1000); }
		}`, nil))
	c.playSeconds(tuneHangSeconds - 1)
	assert.Empty(t, c.violations)
	c.playSeconds(2)
	assert.Equal(t, []string{hang}, c.violated())
}

// tvSetup builds a program for the Hackvision, with the test card's video.
func tvSetup(t *testing.T, source string) core.Setup {
	t.Helper()
	path := compile(t, "tv.c", []byte(source), "-Os", "-mmcu=atmega328p", "-include", cardsFolder+"/board.h", cardsFolder+"/hackvision.c")
	return setupOf(t, path, "hackvision", nil)
}

func TestTelevisionGameHangsThoughItsPictureGoesOn(t *testing.T) {
	c := boot(t, tvSetup(t, `int main(void) { board_start(); while (!board_buttons()) { board_wait(); } for (;;) {} }`))
	c.playSeconds(hangSeconds+1, "fire")
	assert.Equal(t, []string{hang}, c.violated())

	still := boot(t, tvSetup(t, `int main(void) { board_start(); for (;;) {} }`))
	still.playSeconds(hangSeconds + 1)
	assert.Empty(t, still.violations, "a program that only shows a picture")
}

func TestExitToTheBootloader(t *testing.T) {
	setup := plainSetup(t, `
		static void update(void) {
			uint8_t held = read_buttons();
			if (held & DOWN) { *(volatile uint16_t *)0x800 = 0x7777; }
			if (held & (DOWN | LEFT)) { wdt_enable(WDTO_15MS); for (;;) {} }
			if (held & RIGHT) { __asm__ volatile("jmp 0x7000"); }
		}`, nil)
	for _, button := range []string{"down", "right"} {
		c := boot(t, setup)
		c.play(1, button)
		c.play(3)
		assert.Empty(t, c.violations, button)
		assert.Equal(t, 2, c.value("frame"), "it starts again as at power-on")
	}
	bitten := boot(t, setup)
	bitten.play(1, "left")
	assert.Equal(t, []string{watchdogReset}, bitten.violated())

	setup.Revision = bootloaderRevision - 1
	old := boot(t, setup)
	old.play(1, "down")
	assert.Equal(t, []string{watchdogReset}, old.violated(), "an old recording keeps its frames")
}

func TestNothingCheckedIsNoPass(t *testing.T) {
	for source, cause := range map[string]string{
		`for (;;) { lives++; }`: "are the board and its wiring right?",
		`if (malloc(600)) { board_start(); } for (;;) { lives++; }`: "too little memory: malloc has found no room",
		`lives++; abort();`: "the abort at frame 0",
	} {
		setup := tvSetup(t, "#include <stdlib.h>\nvolatile char lives; int main(void) {"+source+"}")
		c := plugIn(t, withOption(setup, "invariants.few", "lives < 3"))
		c.play(bootFrames)
		unchecked := c.Unchecked()
		require.Len(t, unchecked, 2)
		assert.Equal(t, []string{noPicture, "few"}, []string{unchecked[0].Name, unchecked[1].Name})
		assert.Contains(t, unchecked[0].Message, cause)
	}
	c := plugIn(t, cardSetup(t, "hackvision", keys{"allow": noPicture}))
	assert.Empty(t, c.Unchecked())
}

func TestPictureBeforeARestoreStillCounts(t *testing.T) {
	c := plugIn(t, cardSetup(t, "hackvision", nil))
	dark := c.Snapshot(nil)
	c.play(bootFrames)
	require.NoError(t, c.Restore(dark))
	assert.Empty(t, c.Unchecked())
}

func TestInvariantMayKeepTheNameOfANewerFault(t *testing.T) {
	c := boot(t, cardSetup(t, "hackvision", keys{"invariants.hang": "frame_number < 3"}))
	assert.Equal(t, []string{hang}, c.violated())
}
