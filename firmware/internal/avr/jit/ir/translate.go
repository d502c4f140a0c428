package ir

import (
	"slices"
	"sync"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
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
	// IsBorder reports whether a block may hold the instruction after a [Border], whatever Allows says.
	IsBorder(pc uint16) bool
	// AccountForBorders is the pass that gives those their effects.
	AccountForBorders(block *Block)
	// ClosesSpin reports whether the instruction goes back to the start of a spin
	// loop.
	ClosesSpin(pc uint16) bool
	// Idles reports whether the instruction is part of a spin loop.
	Idles(pc uint16) bool
	// HasBlock reports whether a block starts at an address.
	HasBlock(pc uint16) bool
	// Delay returns the operation for a delay loop that starts at an address and
	// that a block may hold, or nil.
	Delay(pc uint16) *SkipCount
	// Forecast returns that of an address, or nil.
	Forecast(address uint16) *bus.Forecast
	// ReadsPlainly and WritesPlainly report whether an address serves as a mere byte of memory.
	ReadsPlainly(address uint16) bool
	WritesPlainly(address uint16) bool
}

// Options say what a translation is for.
type Options struct {
	Layout   *Layout
	Spinning bool // the CPU is in a spin loop
	Off      opt.Set
	Passes   []func(*Block) // of tools
	// SpacingCycles is the least distance between two checks of the budget. Checks
	// cost time, but the nearer they are, the fewer cycles before an event go to the interpreter.
	SpacingCycles int
	Hits          uint8 // what each pass over an edge counts for the fuzzer, or zero for no feedback
}

// roomForSteps spares a short replay the garbage of growing each block.
var roomForSteps = sync.Pool{New: func() any { return new([2 * LongBlockCycles]Step) }}

// Translate returns the block that starts at an address, or nil if the
// instruction there is for the interpreter.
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
	if !options.Off.Has(opt.Fusion) {
		fuse(block, len(options.Passes) == 0)
	}
	source.AccountForBorders(block)
	for _, pass := range options.Passes {
		pass(block)
	}
	placeBudgetChecks(block, options.SpacingCycles)
	markLiveFlags(block)
	block.Steps = slices.Clone(block.Steps)
	return block
}
