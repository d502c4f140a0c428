package sanitizer

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/symbols"
)

func sanitized(t *testing.T, flash []byte, reference bool) *Sanitizer {
	t.Helper()
	model := mcu.ATmega328P()
	chip, err := avr.New(avr.Config{Model: model, Flash: flash, Video: mcu.NoPin, Reference: reference})
	require.NoError(t, err)
	return Attach(chip, Config{Model: model, Image: &image.Image{Flash: flash}, Symbols: symbols.Read(nil)})
}

// meaningOf drops the origins of defined bytes, which say nothing.
func meaningOf(s *Sanitizer) []shadow {
	all := slices.Concat(s.registers[:], []shadow{s.flags}, s.memory)
	for i := range all {
		if all[i].undefined == 0 {
			all[i].origin = 0
		}
	}
	return all
}

func TestFastPathDoesWhatTheChipAndTheObserverDo(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 0))
	for range 40 {
		flash := avrtest.Assemble("nop; main: " + avrtest.Random(random, slices.Concat(avrtest.Instructions, avrtest.Idioms), 200) + "jmp main")
		fast := sanitized(t, flash, false)
		reference := sanitized(t, flash, true)
		for turn := range uint64(30) {
			for range 4 {
				register := random.IntN(32)
				value := shadow{tag: tag(random.Uint32()), undefined: maskIf(random.IntN(4) == 0, byte(random.Uint32()))}
				fast.registers[register] = value
				reference.registers[register] = value
			}
			fast.chip.Run(turn * 97)
			reference.chip.Run(turn * 97)
			require.True(t, slices.Equal(reference.chip.Snapshot(nil), fast.chip.Snapshot(nil)), "the chips differ")
			require.True(t, slices.Equal(meaningOf(reference), meaningOf(fast)), "the shadows differ")
			require.True(t, slices.Equal(reference.guards, fast.guards), "the guards differ")
			require.Equal(t, reference.chip.Output().Faults, fast.chip.Output().Faults)
			fast.chip.Output().Clear()
			reference.chip.Output().Clear()
		}
	}
}

// The laps of a wait like Arduino's delay are skipped, under the sanitizer too.
func TestWaitForTheClockEndsAsOnTheReferencePath(t *testing.T) {
	flash := avrtest.Assemble(`put TCCR0B, 3; rjmp wait
		now: in r19, SREG; cli; clr r23; in r22, TCNT0; out SREG, r19
		ldi r20, 2; lsl r22; rol r23; dec r20; brne .-3; ret
		wait: rcall now; cpi r22, 0xE8; sbci r23, 3; brcs wait
		put TCNT0, 0; lds r0, 0x310; inc r0; sts 0x310, r0; rjmp wait`)
	fast := sanitized(t, flash, false)
	reference := sanitized(t, flash, true)
	fast.chip.Run(200_000)
	reference.chip.Run(200_000)
	require.EqualValues(t, 200_000/(250*64), fast.ram[0x310])
	require.True(t, slices.Equal(reference.chip.Snapshot(nil), fast.chip.Snapshot(nil)), "the chips differ")
	require.True(t, slices.Equal(meaningOf(reference), meaningOf(fast)), "the shadows differ")
}

// Delays are left out, since their skipped laps give no feedback.
func TestFastPathGivesTheFuzzerTheSameFeedback(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 2))
	for program := range 20 {
		ending := []string{"jmp main", "spin: lds r16, 0x100; cpi r16, 1; brne spin; jmp main"}[program%2]
		flash := avrtest.Assemble("nop; main: " + avrtest.Random(random, avrtest.Instructions, 200) + ending)
		var feedback [2]avr.Feedback
		for i, reference := range []bool{true, false} {
			chip := sanitized(t, flash, reference).chip
			chip.SetFeedback(&feedback[i])
			chip.Run(3000)
		}
		require.NotEmpty(t, feedback[0].Touched)
		require.Equal(t, feedback[0].Edges[:], feedback[1].Edges[:])
		require.Equal(t, feedback[0].FlashReads(), feedback[1].FlashReads())
		require.Equal(t, feedback[0].Comparisons, feedback[1].Comparisons)
	}
}

// Two runs that differ only in undefined bits must agree on every bit that is said to be defined.
func TestDefinedBitsDoNotDependOnUndefinedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 1))
	computing := []string{
		"add r16, r17", "adc r16, r17", "add r16, r16", "adc r17, r17", "sub r16, r17", "sbc r17, r16", "sbc r16, r16",
		"cp r16, r17; cpc r24, r25", "cpi r16, {byte}", "subi r16, {byte}; sbci r17, {byte2}", "and r16, r17", "or r17, r24",
		"eor r16, r25", "andi r16, {byte}", "ori r17, {byte}", "com r16", "neg r17", "inc r16", "dec r17", "asr r16", "lsr r17",
		"ror r16", "swap r17", "adiw r24, {small}", "sbiw r24, {small}", "bst r16, {bit}; bld r17, {bit2}", "mul r16, r17", "muls r16, r17",
	}
	for range 1500 {
		source := avrtest.Random(random, computing, 2)
		flash := avrtest.Assemble(source + "rjmp .")
		a := sanitized(t, flash, true)
		b := sanitized(t, flash, true)
		for register := range a.registers {
			value := byte(random.Uint32() >> random.IntN(32))
			undefined := maskIf(random.IntN(2) == 0, byte(random.Uint32()&random.Uint32()))
			a.ram[register] = value
			b.ram[register] = value ^ undefined&byte(random.Uint32())
			a.registers[register].undefined = undefined
		}
		a.chip.Run(10)
		b.chip.Run(10)
		for register, each := range a.registers {
			require.Zero(t, (a.ram[register]^b.ram[register])&^each.undefined, "r%d after %s", register, source)
		}
		require.Zero(t, (a.chip.SREG()^b.chip.SREG())&^a.flags.undefined, "the flags after %s", source)
	}
}
