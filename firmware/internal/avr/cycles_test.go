package avr

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
)

// These are the facts on which emulators most often go wrong. docs/emulator.md lists them.

// overflowAt12 makes Timer0 request its interrupt at cycle 12 + 256, counting
// from the jump at address 0, and leaves 12 cycles gone.
const overflowAt12 = "put TIMSK0, 1; put SMCR, 1; sei; put TCCR0B, 1; "

func TestInterruptEntryTakesFourCycles(t *testing.T) {
	chip := run(t, 12+256, handling(timer0OverflowVector, "reti")+overflowAt12+nops(300))
	chip.Run(chip.Cycle() + 1)
	assert.EqualValues(t, 12+256+4, chip.Cycle())
	assert.EqualValues(t, 4*timer0OverflowVector, chip.PC())
}

func TestWakingTakesFourMore(t *testing.T) {
	chip := run(t, 12+256+1, handling(timer0OverflowVector, "reti")+overflowAt12+"sleep")
	assert.EqualValues(t, 12+256+4+4, chip.Cycle())
	assert.EqualValues(t, 4*timer0OverflowVector, chip.PC())
}

func TestOneInstructionRunsAfterEnablingInterrupts(t *testing.T) {
	for _, enable := range []string{"sei", "ldi r16, 0x80; out SREG, r16"} {
		// The EEPROM is always ready, so its interrupt is always requested.
		chip := run(t, 200, handling(eepromVector, "st X+, r20; reti")+"ldi r27, 2; put EECR, 8; "+enable+"; inc r20; inc r20; inc r20")
		assert.Equal(t, []byte{1, 2, 3, 3}, chip.RAM()[0x200:0x204], enable)
	}
}

func TestSleepNeedsItsEnableBit(t *testing.T) {
	chip := run(t, 2, "sleep; inc r20")
	assert.Equal(t, []byte{1}, chip.registers(1))
	assert.Zero(t, chip.Counters().Sleep)
}

func TestCompareFlagRisesATimerClockAfterTheMatch(t *testing.T) {
	for clock, divisor := range map[int]int{1: 1, 2: 8} {
		flagAfter := func(cycles int) byte {
			return run(t, 500, fmt.Sprintf("put OCR0A, 5; put OCR0B, 99; put TCCR0B, %d; %s in r20, TIFR0", clock, nops(cycles))).registers(1)[0]
		}
		assert.Zero(t, flagAfter(6*divisor-1), "while the count is 5")
		assert.EqualValues(t, 2, flagAfter(6*divisor), "as it becomes 6")
	}
}

func TestStoppedCounterKeepsWhatIsWritten(t *testing.T) {
	chip := run(t, 100, "put TCNT0, 77; nop; in r20, TCNT0; put TCCR0B, 1; nop; in r21, TCNT0")
	assert.Equal(t, []byte{77, 78}, chip.registers(2))
}

func TestWideRegistersShareOneTemporaryByte(t *testing.T) {
	chip := run(t, 100, `put TCNT1H, 0x12; put OCR1AL, 0x34; lds r20, OCR1AH
		put OCR1BH, 0x56; lds r0, TCNT1L; put OCR1BL, 0x78; lds r21, OCR1BH`)
	assert.Equal(t, []byte{0x12, 0x00}, chip.registers(2))
}

func TestSBIOnAFlagRegister(t *testing.T) {
	t.Run("clears only its bit", func(t *testing.T) {
		chip := run(t, 400, "put TCCR0B, 1;"+nops(300)+"put TCCR0B, 0; cbi TIFR0, 0; sbi TIFR0, 1; in r20, TIFR0; put TIFR0, 1; in r21, TIFR0")
		assert.Equal(t, []byte{0b101, 0b100}, chip.registers(2))
	})
	t.Run("rewrites the byte on a classic chip", func(t *testing.T) {
		chip := run(t, 400, "put 0x26, 0xC1;"+nops(60)+"in r20, 0x26; sbi 0x26, 1; in r21, 0x26", on(mcu.ATmega32()))
		assert.Equal(t, []byte{0x91, 0x83}, chip.registers(2))
	})
}

func TestADCTakes25ClocksAndThen13(t *testing.T) {
	var chip *rig
	var cycles []uint64
	chip = boot(t, "put ADCSRA, 0xE4", func(c *Config) {
		c.ADC = func(int, uint64) uint16 {
			cycles = append(cycles, chip.Cycle())
			return 0
		}
	})
	chip.Run(3 + (25+13+13)*16)
	require.Len(t, cycles, 3, "free-running")
	for i, clocks := range []int{25, 25 + 13, 25 + 13 + 13} {
		assert.InDelta(t, 3+clocks*16, cycles[i], 1, "to within the instruction under way")
	}
}

func TestUSARTInSPIModeShiftsWithoutGaps(t *testing.T) {
	const whenEmpty = "lds r0, UCSR0A; sbrs r0, 5; rjmp .-3; "
	chip := run(t, 200, "put UCSR0C, 0xC0; put UCSR0B, 8; put UDR0, 1; put UDR0, 2; put UDR0, 99;"+whenEmpty+"put UDR0, 3", videoOn(mcu.PD1))
	shifted := func(cycle uint64, value byte) output.Pixels {
		return output.Pixels{Cycle: cycle, PitchCycles: 2, Bits: output.PixelBits(value), Count: 8, Shifted: true}
	}
	assert.Equal(t, []output.Pixels{shifted(9, 1), shifted(25, 2), shifted(41, 3)}, chip.Output().Pixels, "99 found the buffer full")
	assert.True(t, chip.Pins().Level(mcu.PD1), "it idles high")
	assert.Empty(t, chip.Output().Serial)
}

func TestSPIAtHalfClock(t *testing.T) {
	after := func(cycles int, instruction string) *rig {
		return run(t, 100, "put SPCR, 0x50; put SPSR, 1; ldi r16, 0xA5; out SPDR, r16;"+nops(cycles-1)+instruction)
	}
	assert.EqualValues(t, 0x01, after(16, "in r20, SPSR").registers(1)[0])
	assert.EqualValues(t, 0x81, after(17, "in r20, SPSR").registers(1)[0])
	assert.Equal(t, []transfer{{0xA5, 24}}, after(16, "out SPDR, r16").sent)
	assert.Equal(t, []transfer{{0xA5, 24}, {0x00, 41}}, after(17, "out SPDR, r16").sent)
	assert.Equal(t, []transfer{{0xA5, 24}, {0xA5, 42}}, after(18, "out SPDR, r16").sent)
}

func TestEEPROMWriteTakes3300Microseconds(t *testing.T) {
	chip := run(t, 60_000, "sbi DDRB, 0; sbi EECR, 2; sbi EECR, 1; sbic EECR, 1; rjmp .-1; sbi PORTB, 0", watching(mcu.PB0))
	require.Len(t, chip.edges, 1)
	assert.InDelta(t, 3300, chip.edges[0].cycle/16, 5)
}

func TestSBIOnPINTogglesOnlyItsPin(t *testing.T) {
	chip := run(t, 20, "put DDRB, 0xFF; put PORTB, 0x0F; sbi PINB, 1; cbi PINB, 2; in r20, PORTB")
	assert.Equal(t, []byte{0x0D}, chip.registers(1))
}

func TestSkippingSBIWTakesOneWord(t *testing.T) {
	chip := run(t, 3, "cpse r0, r0; sbiw r24, 15; inc r20")
	assert.Equal(t, []byte{1}, chip.registers(1))
}
