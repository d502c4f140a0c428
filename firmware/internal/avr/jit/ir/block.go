package ir

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// A Block is entered at its first step. Its last step always leaves it.
type Block struct {
	Start       uint16
	Addresses   []uint16 // of its instructions
	Steps       []Step
	MaxCycles   int // on the longest way through, without the iterations that loops add
	EntryCycles int // the budget must be more than this for the block to start
}

// A Step is an operation with its place in the block.
type Step struct {
	Op   Op
	At   Point // where the block stops if the operation cannot be done
	Live byte  // the flags whose values after the step can be seen

	// CheckCycles, unless zero, is what the budget must exceed for the step to be done.
	CheckCycles int
	Guards      []Guard
	Effects     []Effect
}

// A Point is an instruction, and the cycles from the block's start to its own.
type Point struct {
	PC     uint16
	Cycles int
	// OverrunCycles is how many of those may lie beyond the budget: all or none of the last instruction's.
	OverrunCycles int
}

// An Exit is a way out of a block.
type Exit struct {
	Point
	Stops   bool       // the instruction there is for the interpreter
	Count   *CountEdge // is done on the way, unless nil
	Effects []Effect   // and so are these
}

// OnlyStops reports whether every way through the block leads to the interpreter.
func (b *Block) OnlyStops() bool {
	last, jumps := b.Steps[len(b.Steps)-1].Op.(*Jump)
	return jumps && last.Exit.Stops && !slices.ContainsFunc(b.Steps, func(step Step) bool {
		branch, forks := step.Op.(*Branch)
		return forks && !branch.Exit.Stops
	})
}

// StartsInstruction reports whether a step is the first of those that do an instruction.
func (b *Block) StartsInstruction(step int) bool {
	if step == 0 {
		return true
	}
	_, followsBorder := b.Steps[step-1].Op.(*Border)
	return followsBorder || b.Steps[step-1].At != b.Steps[step].At
}

// Successors returns the addresses at which the program is known to go on.
func (b *Block) Successors() []uint16 {
	var addresses []uint16
	for _, step := range b.Steps {
		switch op := step.Op.(type) {
		case *Branch:
			addresses = append(addresses, op.Exit.PC)
		case *Jump:
			addresses = append(addresses, op.Exit.PC)
		case *PushAddress:
			addresses = append(addresses, op.Address)
		}
	}
	return addresses
}

// A Byte is a constant, a register, or a plain byte of data space.
type Byte uint64

const (
	constantTag  = 1 << 16
	immediateTag = 1 << 17
	// scratch is a byte of the data space that lies beyond every chip's memory.
	scratch Byte = 0xFFFF

	// Registers is the number of the CPU's registers, which begin the data space.
	Registers = 32
)

// Constant returns the byte that always has a value.
func Constant(value byte) Byte { return constantTag | Byte(value) }

// Immediate returns the constant in the instruction at an address.
func Immediate(value byte, pc uint16) Byte { return Constant(value) | immediateTag | Byte(pc)<<32 }

// Source returns the address of the instruction that an immediate came from.
func (b Byte) Source() (pc uint16, isImmediate bool) { return uint16(b >> 32), b&immediateTag != 0 }

// IsConstant reports whether the byte is a constant. If not, its number is its address.
func (b Byte) IsConstant() bool { return b&constantTag != 0 }

// IsRegister reports whether the byte is one of the CPU's registers.
func (b Byte) IsRegister() bool { return b < Registers }

// Value returns the value of a constant.
func (b Byte) Value() byte { return byte(b) }

// A Number is up to MaxNumberBytes bytes, the lowest first.
type Number []Byte

// MaxNumberBytes is the size of the widest arithmetic.
const MaxNumberBytes = 4

// Pair returns the number in a register and the next.
func Pair(low Byte) Number { return registers[low : low+2 : low+2] }

// Single returns the number in one byte. Most are a register, and need no memory of their own.
func Single(b Byte) Number {
	if b.IsRegister() {
		return registers[b : b+1 : b+1]
	}
	return Number{b}
}

var registers = func() (all [Registers]Byte) {
	for i := range all {
		all[i] = Byte(i)
	}
	return all
}()

// Bits returns the width of the number.
func (n Number) Bits() int { return 8 * len(n) }

// Read returns the number's value in a data space.
func (n Number) Read(data *isa.Data) uint32 {
	var value uint32
	for i, b := range n {
		value |= uint32(b.Read(data)) << (8 * i & 31)
	}
	return value
}

// Write stores the low bytes of a value.
func (n Number) Write(data *isa.Data, value uint32) {
	for _, b := range n {
		data[uint16(b)] = byte(value)
		value >>= 8
	}
}

// Read returns the byte's value in a data space.
func (b Byte) Read(data *isa.Data) byte {
	if b.IsConstant() {
		return b.Value()
	}
	return data[uint16(b)]
}
