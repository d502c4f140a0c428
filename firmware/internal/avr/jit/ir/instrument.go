package ir

import (
	"math/bits"
	"unsafe"
)

// A tool's pass gives steps guards and effects, which work on the tool's own Go variables.
// A guard leaves all that is unusual to the interpreter, where the tool sees the instruction.
// So a pass need only do the common case, and never reports anything.

// An Expr is a [Const], [Accessed], [StackPointer], [Cycle], a [*Var] or a [*Binary]. It has 64 bits.
type Expr interface{ expr() }

// Const is a constant.
type Const int64

// Accessed is the address that the step's Load, Store or LoadFlash reaches. It does not wrap round.
// For a WriteStackPointer it is the stack pointer before the write.
type Accessed struct{}

// StackPointer is the CPU's: in a guard before the operation, and in an effect after it.
type StackPointer struct{}

// Cycle is that at which the step's instruction starts, by [State.BudgetEnd].
type Cycle struct{}

// A Var is an integer, read without a sign, or a boolean in Go's memory.
type Var struct {
	Address   unsafe.Pointer
	SizeBytes int
	// Index, unless nil, chooses an element: its bits in Mask, shifted left, are added to the address.
	Index Expr
	Mask  int64
	Shift uint8
}

// A Binary combines two values. Back ends have two registers to spare, so B may not hold a Binary whose own B is more than a Const.
// The same goes for the B of a Test, and for the index of an effect's variable.
type Binary struct {
	Operator Operator
	A, B     Expr
}

func (Const) expr()        {}
func (Accessed) expr()     {}
func (StackPointer) expr() {}
func (Cycle) expr()        {}
func (*Var) expr()         {}
func (*Binary) expr()      {}

// Of returns the operator applied to two values.
func (o Operator) Of(a, b Expr) Expr { return &Binary{o, a, b} }

// Variable returns a Go variable as an expression.
func Variable[T ~bool | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~int64](v *T) *Var {
	return &Var{Address: unsafe.Pointer(v), SizeBytes: int(unsafe.Sizeof(*v))}
}

// Element returns a variable in the element of a list at an index, given that variable in the first
// element. The list's length must be a power of two, so that no index can reach outside it.
func Element[T any](list []T, first *Var, index Expr) *Var {
	size := unsafe.Sizeof(list[0])
	if bits.OnesCount(uint(len(list))) != 1 || bits.OnesCount(uint(size)) != 1 || size > 8 {
		panic("ir: a list's length and the size of its elements must be powers of two, the latter up to 8")
	}
	return &Var{first.Address, first.SizeBytes, index, int64(len(list) - 1), uint8(bits.TrailingZeros(uint(size)))}
}

// A Relation is a way to compare two values.
type Relation uint8

// The relations. Values are compared without a sign.
const (
	Is Relation = iota
	IsNot
	IsBelow
	IsNotBelow
	Lacks // A has none of B's bits
)

// A Test holds if A has a relation to B.
type Test struct {
	A        Expr
	Relation Relation
	B        Expr
}

// Of returns the test of two values.
func (r Relation) Of(a, b Expr) Test { return Test{a, r, b} }

// A Guard stops the block before its step, unless one of the tests holds.
type Guard []Test

// An Effect sets a variable once its step's operation is done, unless one of some tests holds.
type Effect struct {
	To     *Var
	Value  Expr
	Unless []Test
}

// Require guards a step. A block cannot stop between steps of the same point, so the first of those gets the guard.
func (b *Block) Require(step int, anyOf ...Test) {
	for !b.StartsInstruction(step) {
		step--
	}
	b.Steps[step].Guards = append(b.Steps[step].Guards, anyOf)
}

// Assign gives a step an effect.
func (b *Block) Assign(step int, to *Var, value Expr, unless ...Test) {
	b.Steps[step].Effects = append(b.Steps[step].Effects, Effect{to, value, unless})
}
