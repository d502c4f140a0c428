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
// usartstream.go, pixels.go). Waits and lines of video have shortcuts in Go
// (shortcut.go, spin.go, purelap.go). The fast path hands anything unusual back
// to the reference path, and tests hold it to the same results.
//
// An instruction reads an I/O register in its last cycle, and its write takes
// effect as that cycle ends. Code addresses in the API are in bytes, as in an
// ELF file; inside the package they are in words.
package avr
