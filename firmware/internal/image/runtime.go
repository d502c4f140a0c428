package image

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// The compiler's and the C library's own routines are written in assembly, so
// they can be found by their first instructions in an image without symbols.

var (
	abort = []opcode{
		exactly(0xE081), // ldi r24, 1
		exactly(0xE090), // ldi r25, 0
		exactly(0x94F8), // cli
		anyWord,         // jmp or rjmp _exit
		anyWord,
	}
	startMain = []opcode{
		exactly(0x940E), anyWord, // call main
		exactly(0x940C), anyWord, // jmp exit
		exactly(0x940C), exactly(0), // jmp 0, for interrupts without a handler
	}
	stopProgram = []opcode{
		exactly(0x94F8), // cli
		exactly(0xCFFF), // rjmp .-2
	}
)

// Abort returns the address of avr-libc's abort, if the program has it.
func (img *Image) Abort() (address uint32, ok bool) {
	const destructorLoopBytes = 32 // it may come between _exit and the stop
	for at, words := range img.matches(abort) {
		jump := isa.Decode(uint16(at/2+3), words[3], words[4])
		for stop := range img.matches(stopProgram) {
			if jump.Op.Jumps() && stop-2*uint32(jump.K) <= destructorLoopBytes {
				return at, true
			}
		}
	}
	return 0, false
}

// Exit returns the address of avr-libc's exit, to which main returns.
func (img *Image) Exit() (address uint32, ok bool) {
	for _, words := range img.matches(startMain) {
		return 2 * uint32(words[3]), true
	}
	return 0, false
}

// A Division is one of libgcc's routines for unsigned division.
type Division struct {
	Entry uint32
	// Divisor is the lowest of the registers that hold it.
	Divisor, SizeBytes uint8
}

var divisions = []struct {
	divisor, sizeBytes uint8
	start              []uint16
}{
	{22, 1, []uint16{0x1B99, 0xE079, 0xC004, 0x1F99}},         // __udivmodqi4
	{22, 1, []uint16{0x2799, 0xE078, 0x0F88, 0x1F99}},         // the same, in GCC 14
	{22, 2, []uint16{0x1BAA, 0x1BBB, 0xE151, 0xC007}},         // __udivmodhi4
	{18, 3, []uint16{0xE159, 0x27AA, 0x1B99, 0xC00A}},         // __udivmodpsi4
	{18, 4, []uint16{0xE2A1, 0x2E1A, 0x1BAA, 0x1BBB}},         // __udivmodsi4
	{10, 8, []uint16{0x2488, 0x2499, 0x01F4, 0x01E4, 0xE4B0}}, // __udivmod64
}

// Divisions returns the routines that the program has.
func (img *Image) Divisions() (found []Division) {
	for _, routine := range divisions {
		var pattern []opcode
		for _, word := range routine.start {
			pattern = append(pattern, exactly(word))
		}
		for entry := range img.matches(pattern) {
			found = append(found, Division{entry, routine.divisor, routine.sizeBytes})
		}
	}
	return found
}
