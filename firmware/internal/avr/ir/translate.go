package ir

import (
	"slices"
	"sync"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// Code is a program's instructions.
type Code interface {
	// Instruction returns the instruction at any address.
	Instruction(pc uint16) isa.Instruction
}

// A Source is a program, and what its chip lets blocks do.
type Source interface {
	Code
	// Allows reports whether a block may hold the instruction at an address. If
	// so, every address that it can go on to is in the program.
	Allows(pc uint16) bool
	// ClosesSpin reports whether the instruction goes back to the start of a spin
	// loop.
	ClosesSpin(pc uint16) bool
	// Idles reports whether the instruction is part of a spin loop.
	Idles(pc uint16) bool
	// HasBlock reports whether a block starts at an address.
	HasBlock(pc uint16) bool
	// Countdown returns the operation for a delay loop that starts at an address and
	// that a block may hold, or nil.
	Countdown(pc uint16) *SkipCount
	// Forecast returns the operation that reads an address from its forecast, or nil.
	Forecast(address uint16) *ReadForecast
	// ReadsFrom and WritesTo return the mere byte of memory that an access to an address amounts to, if any.
	ReadsFrom(address uint16) (_ Byte, isPlain bool)
	WritesTo(address uint16) (_ Byte, isPlain bool)
}

// Options say what a translation is for.
type Options struct {
	Layout      *Layout
	Spinning    bool  // the CPU is in a spin loop
	StartsSpins bool  // blocks may close the first lap of one
	Precise     bool  // blocks stop at the very instruction at which the budget runs out, and run slower
	Hits        uint8 // what each pass over an edge counts for the fuzzer, or zero for no feedback
}

// roomForSteps spares a short replay the garbage of growing each block.
var roomForSteps = sync.Pool{New: func() any { return new([2 * LongBlockCycles]Step) }}

// Translate returns the block that starts at an address, or nil if the
// instruction there is for the reference path.
func Translate(source Source, start uint16, options Options) *Block {
	room := roomForSteps.Get().(*[2 * LongBlockCycles]Step)
	defer roomForSteps.Put(room)
	block := build(source, start, options, room[:0])
	if block.MaxCycles == 0 {
		return nil
	}
	if options.Hits != 0 {
		trace(block, source, options.Hits)
	}
	fuse(block)
	placeBudgetChecks(block, options.Precise)
	markLiveFlags(block)
	block.Steps = slices.Clone(block.Steps)
	return block
}
