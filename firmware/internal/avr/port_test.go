package avr

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
)

func TestInputsReadWhatDrivesThemOrTheirPullUps(t *testing.T) {
	chip := boot(t, "put PORTB, 0b0111; put DDRB, 0b0100; nop; in r20, PINB; put MCUCR, 0x10; nop; in r21, PINB")
	chip.Drive(mcu.PB1, false)
	chip.Drive(mcu.PB2, false) // an output
	chip.Drive(mcu.PB3, true)
	chip.Run(50)
	assert.Equal(t, []byte{0b1101, 0b1100}, chip.registers(2))
	chip.Pins().Release(mcu.PB3)
	assert.False(t, chip.Pins().Level(mcu.PB3))
}

func TestPINLagsByACycle(t *testing.T) {
	chip := run(t, 20, "put DDRB, 0xFF; out PORTB, r16; in r20, PINB; in r21, PINB")
	assert.Equal(t, []byte{0x00, 0xFF}, chip.registers(2))
}

func TestExternalInterruptSenses(t *testing.T) {
	const anyEdge, falling, rising = 1, 2, 3
	for sense, want := range map[int]byte{anyEdge: 3, falling: 1, rising: 2} {
		chip := run(t, 50, handling(int0Vector, "inc r20; reti")+fmt.Sprintf("put EICRA, %d; put EIMSK, 1; sei", sense))
		for _, high := range []bool{true, false, true} {
			chip.Drive(mcu.PD2, high)
			chip.Run(chip.Cycle() + 50)
		}
		assert.Equal(t, []byte{want}, chip.registers(1), "sense %d", sense)
	}
}

func TestLowLevelInterruptLastsAsLongAsTheLevel(t *testing.T) {
	chip := run(t, 50, handling(int0Vector, "inc r20; reti")+"sbi PORTD, 2; put EIMSK, 1; sei")
	chip.Drive(mcu.PD2, false)
	chip.Run(chip.Cycle() + 5*11)
	chip.Pins().Release(mcu.PD2)
	chip.Run(500)
	assert.Equal(t, []byte{5}, chip.registers(1))
}

func TestPinChangeInterruptHeedsItsMask(t *testing.T) {
	chip := run(t, 50, handling(pinChange0Vector, "inc r20; reti")+"put PCMSK0, 2; put PCICR, 1; sei")
	for _, pin := range []mcu.Pin{mcu.PB0, mcu.PB1, mcu.PB1} {
		chip.Drive(pin, true)
		chip.Run(chip.Cycle() + 50)
	}
	assert.Equal(t, []byte{1}, chip.registers(1))
}

func TestVideoPinListsEveryWriteThatNamesIt(t *testing.T) {
	chip := run(t, 50, `out PORTD, r0; sbi DDRD, 7; out PORTD, r0; sbi PORTD, 1
		ldi r27, 2; ld r0, X+; sbi PORTD, 7; out PORTB, r0`, videoOn(mcu.PD7))
	assert.Equal(t, []output.Pixels{{Cycle: 4, Count: 1}, {Cycle: 11, Source: 0x200, Bits: output.FirstPixel, Count: 1}}, chip.writes())
}

func TestVideoLoopIsListedInLongRuns(t *testing.T) {
	source := "sbi DDRD, 7; ldi r27, 2; ldi r17, 3; line: ld r0, X+; "
	for bit := 7; bit >= 0; bit-- {
		source += fmt.Sprintf("bst r0, %d; in r18, PORTD; bld r18, 7; out PORTD, r18; ", bit)
	}
	chip := boot(t, source+"dec r17; brne line", videoOn(mcu.PD7))
	chip.jit.Eager = true
	copy(chip.RAM()[0x200:], "\x81\x00\x5A")
	chip.Run(500)
	assert.Equal(t, []output.Pixels{
		{Cycle: 10, Bits: output.PixelBits(0x81), Source: 0x200, PitchCycles: 4, GapCycles: 5, Count: 16},
		{Cycle: 84, Bits: output.PixelBits(0x5A), Source: 0x202, PitchCycles: 4, Count: 8},
	}, chip.Output().Pixels)
}

func TestListenerCanStopTheRun(t *testing.T) {
	var chip *rig
	chip = boot(t, "sbi DDRB, 0; nop; sbi PORTB, 0;"+nops(50), watching(mcu.PB0), func(c *Config) {
		c.OnEdge = func(_ mcu.Pin, _ bool, cycle uint64) { chip.StopAt(cycle + 10) }
	})
	chip.Run(1000)
	assert.EqualValues(t, 15, chip.Cycle())
}

// Timer3 and Timer4 can both drive PC6, as on an Arduboy's speaker.
func TestPinsWatchedLateGiveTheEdgesOfWatchedOnes(t *testing.T) {
	templates := []string{
		"put TCCR3A, {byte}; put TCCR3B, 9", "put TCCR3A, 0", "put OCR3AL, {byte}",
		"put TCCR4A, {byte}; put TCCR4B, {few}", "put TCCR4A, 0", "put OCR4A, {byte}; put OCR4C, {byte2}", "put TCCR4D, {small}",
		"put DDRC, 0xC0", "put DDRC, {byte}", "put PORTC, {byte}", "in r{any}, PINC", "put GTCCR, {bit}",
		"ldi r16, {byte}; dec r16; brne .-1", "ldi r25, {small}; sbiw r24, 1; brne .-1",
	}
	speaker := []mcu.Pin{mcu.PC6, mcu.PC7}
	for seed := range seeds(64) {
		random := rand.New(rand.NewPCG(seed, 0))
		flash := avrtest.Assemble("put DDRC, 0xC0; put PORTC, 0xC0; main: " + avrtest.Random(random, templates, 60) + "jmp main")
		watched := load(t, flash, on(mcu.ATmega32U4()), watching(speaker...), reference)
		late := load(t, flash, on(mcu.ATmega32U4()), func(c *Config) { c.WatchLate = speaker })
		for _, chip := range []*rig{watched, late} {
			chip.Run(100_000)
			slices.SortStableFunc(chip.edges, func(a, b edge) int { return cmp.Compare(a.pin, b.pin) })
		}
		assert.NotEmpty(t, watched.edges)
		assert.True(t, slices.Equal(watched.edges, late.edges), "edges with seed %d", seed)
		assert.Equal(t, watched.view(), late.view(), "seed %d", seed)
	}
}
