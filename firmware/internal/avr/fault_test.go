package avr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/output"
)

func TestFaults(t *testing.T) {
	const runtime = "jmp main; .org 32; jmp unhandled; unhandled: jmp 0; main: "
	for name, test := range map[string]struct {
		source string
		want   output.Fault
	}{
		"read past RAM":  {"nop; lds r0, 0x900", output.Fault{Kind: output.BadAccess, PC: 2, Address: 0x900, Message: "read of 0x0900, outside RAM"}},
		"write past RAM": {"ldi r27, 9; st X, r0; rjmp .-1", output.Fault{Kind: output.BadAccess, PC: 2, Address: 0x900, Message: "write to 0x0900, outside RAM"}},
		"empty stack":    {"pop r0", output.Fault{Kind: output.BadAccess, Address: 0x900, Message: "pop from 0x0900, outside RAM"}},
		"illegal opcode": {"nop; .word 0x0001", output.Fault{Kind: output.IllegalOpcode, PC: 2, Address: 1, Message: "illegal opcode 0x0001"}},
		"missing ELPM":   {".word 0x95D8", output.Fault{Kind: output.IllegalOpcode, Address: 0x95D8, Message: "illegal opcode 0x95D8"}},
		"wild jump":      {"ldi r31, 8; ijmp", output.Fault{Kind: output.WildJump, PC: 2, Address: 0x1000, Message: "jump to 0x1000, outside the program"}},
		"wild return":    {"ldi r16, 8; push r0; push r16; ret", output.Fault{Kind: output.WildJump, PC: 6, Address: 0x1000, Message: "jump to 0x1000, outside the program"}},
		"null call":      {"nop; ijmp", output.Fault{Kind: output.NullPointer, PC: 2, Message: "call through a null pointer"}},
		"null field":     {"nop; ldd r0, Z+40", output.Fault{Kind: output.NullPointer, PC: 2, Address: 40, Message: "read of 0x0028, through a null pointer"}},
		"return to 0":    {"push r0; push r0; ret", output.Fault{Kind: output.WildJump, PC: 4, Message: "return to address 0, which restarts the program"}},
		"no handler": {runtime + "put TIMSK0, 1; put TCCR0B, 1; sei",
			output.Fault{Kind: output.UnhandledInterrupt, PC: 86, Address: 16, Message: "interrupt TIMER0_OVF has no handler"}},
		"stack in data": {"push r0; rjmp .-1",
			output.Fault{Kind: output.StackOverflow, Address: 0x87E, Message: "the stack ran into static data: it reached 0x087F, and must stay at or above 0x0880"}},
		"stack in heap": {"put 0x100, 0xF0; put 0x101, 8; rcall .",
			output.Fault{Kind: output.StackOverflow, PC: 12, Address: 0x8EE, Message: "the stack ran into the heap: it reached 0x08EF, and must stay at or above 0x08F0"}},
		"frame too large": {"put SPH, 8; put SPL, 0",
			output.Fault{Kind: output.StackOverflow, PC: 8, Address: 0x800, Message: "the stack ran into static data: it reached 0x0801, and must stay at or above 0x0880"}},
	} {
		chip := run(t, 600, test.source, func(c *Config) { c.StackLimit, c.HeapTop = 0x880, 0x100 })
		require.Len(t, chip.Output().Faults, 1, name)
		got := chip.Output().Faults[0]
		got.Cycle = 0
		got.Moment = output.Moment{}
		assert.Equal(t, test.want, got, name)
	}
}

func TestHalfWrittenStackPointerIsNoFault(t *testing.T) {
	chip := run(t, 50, "put SPL, 0x10; put SPH, 7; put SPL, 0xF0; push r0; pop r0", func(c *Config) { c.StackLimit = 0x7F0 })
	assert.Empty(t, chip.Output().Faults)
	assert.EqualValues(t, 0x7EF, chip.LowestStack())
	chip.ResetLowestStack()
	assert.EqualValues(t, 0x7F0, chip.LowestStack())
}

func TestEachSiteOfAFaultIsListedOnceUpToALimit(t *testing.T) {
	const maxSites = 8
	for _, sites := range []int{3, maxSites + 2} {
		chip := run(t, 600, "ldi r27, 9; again: "+strings.Repeat("st X, r0; ", sites)+"rjmp again")
		require.Len(t, chip.Output().Faults, min(sites, maxSites))
		for i, f := range chip.Output().Faults {
			assert.EqualValues(t, 2+2*i, f.Site())
		}
	}
}
