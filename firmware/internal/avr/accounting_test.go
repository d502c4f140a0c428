package avr

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/output"
)

// waitAtWord2 names the function that follows a program's first two words.
func waitAtWord2(c *Config) { c.Wait = []uint32{4} }

func TestWhatCountsAsSpinning(t *testing.T) {
	const read = "rjmp main; read: push r28; in r18, SREG; cli; lds r28, 0x200; out SREG, r18; mov r24, r28; pop r28; ret; main:; "
	for source, spins := range map[string]bool{
		"rjmp .":                                                        true,
		"sbis PINB, 0; rjmp .-1":                                        true,
		"l: lds r0, 0x200; tst r0; breq l":                              true,
		"l: lds r0, TCNT1L; cpi r16, 1; brne l":                         true,
		"l: inc r20; sbis PINB, 0; rjmp l":                              true,
		"l: sbic PINB, 0; rjmp l; sbis PINB, 1; rjmp l":                 true,
		"l: sbis PINB, 0; rjmp l; sts 0x200, r0; rjmp l":                true,
		read + "l: rcall read; cpi r24, 1; brne l":                      true,
		"l: cpi r20, 1; breq .+4; lds r20, 0x200; rjmp l":               true,
		"l: cpi r20, 1; breq .+3; subi r20, 2; rjmp l":                  false,
		"l: sbiw r24, 1; brne l":                                        false,
		"l: sbic PINB, 0; rjmp .+3; sbiw r24, 1; brne l":                false,
		"l: sts 0x200, r0; sbis PINB, 0; rjmp l":                        false,
		"l: ldi r16, 9; dec r16; brne .-1; sbis PINB, 0; rjmp l":        false,
		"l: ldi r27, 2; ld r0, X+; tst r0; breq l":                      false,
		"l: lds r0, 0x200; inc r0; sts 0x200, r0; sbis PINB, 0; rjmp l": false,
	} {
		counters := run(t, 10_000, source).Counters()
		if spins {
			assert.Less(t, counters.Work, uint64(60), source)
		} else {
			assert.Zero(t, counters.Spin, source)
		}
	}
}

func TestEveryCycleIsCountedOnce(t *testing.T) {
	chip := run(t, 1000, `jmp main; wait: rcall inner; ret; inner: ldi r16, 10; dec r16; brne .-1; ret
		.org 32; nop; reti
		main: put TIMSK0, 1; put SMCR, 1; sei; put TCCR0B, 1; rcall wait; sleep`, waitAtWord2)
	counters := chip.Counters()
	assert.EqualValues(t, 3+30+4+4, counters.Wait)
	assert.EqualValues(t, 256-3-41-1, counters.Sleep)
	assert.EqualValues(t, 4+3*(4+1+4), counters.Interrupt[timer0OverflowVector])
	assert.EqualValues(t, 13+3+1+2*2, counters.Work, "with the two iterations that show the last loop to be a spin")
	assert.Equal(t, chip.Cycle(), counters.Interrupt[timer0OverflowVector]+counters.Sleep+counters.Wait+counters.Spin+counters.Work)
	assert.True(t, chip.Waiting())
}

func TestInterruptsSayWhatTheyBrokeInto(t *testing.T) {
	for rest, want := range map[string]output.Interrupt{
		"sleep":              {Start: 268, End: 280, PC: 88},
		"nop;" + nops(300):   {Start: 268, End: 276, PC: 86 + 2*256, Awake: true, Working: true},
		"rjmp .; nop; sleep": {Start: 268, End: 276, PC: 86, Awake: true},
	} {
		want.Vector = timer0OverflowVector
		chip := run(t, 300, handling(timer0OverflowVector, "reti")+overflowAt12+rest)
		assert.Equal(t, []output.Interrupt{want}, chip.Output().Interrupts)
		inHandler := run(t, 269, handling(timer0OverflowVector, "reti")+overflowAt12+rest)
		assert.Equal(t, !want.Working, inHandler.Waiting())
	}
}

func TestNestedHandlerIsChargedApart(t *testing.T) {
	chip := run(t, 500, `rjmp main; .org 22; rjmp outer; .org 32; reti
		outer: sei; sleep; ret
		main: put OCR1AL, 99; put TIMSK1, 2; put TCCR1B, 1;`+overflowAt12)
	interrupts := chip.Output().Interrupts
	require.Len(t, interrupts, 2, "a RET ends a handler too")
	inner, outer := interrupts[0], interrupts[1]
	assert.True(t, inner.Nested && !inner.Awake && !outer.Nested)
	assert.Equal(t, outer.End-outer.Start-(inner.End-inner.Start), chip.Counters().Interrupt[timer1CompareAVector])
	assert.Zero(t, chip.Counters().Sleep)
}

func TestInlinedWaitEndsWhereItsCodeDoes(t *testing.T) {
	inlined := func(c *Config) { c.InlinedWait = []CodeRange{{Start: 6, End: 12}} }
	for _, path := range []option{reference, inlined} {
		counters := run(t, 100, `rjmp main; callee: ret
			main: ldi r16, 3
			wait: rcall callee; dec r16; brne wait
			nop; nop; cli; put SMCR, 1; sleep`, inlined, path).Counters()
		assert.EqualValues(t, 3*(3+4+1+2)-1, counters.Wait)
		assert.EqualValues(t, 2+1+3+3+1, counters.Work)
	}
}
