// Package avr emulates an AVR microcontroller to the cycle.
//
// A [Chip] is a CPU and the peripherals that an [mcu.Model] lists. Nothing is
// clocked: each peripheral computes its state when a register is touched, and
// books an event for the next moment at which it could interrupt the CPU or
// move a watched pin. The CPU runs undisturbed from one event to the next.
//
// It does so on one of two paths. The reference path (cpu.go, alu.go,
// transfer.go) executes one instruction at a time, and defines what the chip
// does. The fast path (fast.go) translates the code that runs often into blocks
// (translate.go, package ir), which run as machine code (package native) or are
// interpreted (package portable). Blocks can also feed a display (spistream.go,
// usartstream.go, pixels.go), read timers and buttons (forecast.go) and end a
// handler (resume.go). Waits and lines of video have shortcuts in Go
// (shortcut.go, spin.go). The fast path hands anything unusual back to the
// reference path, and tests hold it to the same results.
//
// An instruction reads an I/O register in its last cycle, and its write takes
// effect as that cycle ends. Code addresses in the API are in bytes, as in an
// ELF file; inside the package they are in words.
//
// # Ardens' tests
//
// The expected output of Ardens' instruction and timer tests (commit 661a7dd) looks
// like readings from a real Arduboy. The chip gives all of it but two values of
// timer_edge_accuracy, on which the ATmega32u4's datasheet sides with the chip:
//
//   - foc_t0_t3 expects ICF3 after a forced compare takes PC6 low. That flag needs an
//     edge on PC7, which the Arduboy's speaker may carry but the bare chip does not.
//   - oc_pin_t0_t3_t4 expects OC4A high after two matches, as after one. With COM4A = 01
//     outside PWM, it toggles at each match (table 15-5).
//
// On four points the chip follows those tests where the datasheet is silent or says
// otherwise: a prescaler pauses while no timer uses it; writes to Timer4's count and
// clock take three cycles to arrive; Timer4 wraps at once from a count above its top;
// and PRTIM4 does not stop it.
package avr
