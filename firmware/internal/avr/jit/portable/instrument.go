package portable

import (
	"unsafe"

	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
)

// admits reports whether all of a step's guards hold.
func (b *Backend) admits(step *ir.Step) bool {
	b.accessed = uint64(b.state.SP)
	if access, ok := step.Op.(ir.Accessor); ok {
		b.accessed = uint64(int(b.pointer(access.Reach().Pointer)) + access.Reach().Offset)
	}
	for _, guard := range step.Guards {
		if !b.anyHolds(guard) {
			return false
		}
	}
	return true
}

func (b *Backend) anyHolds(tests []ir.Test) bool {
	for _, test := range tests {
		x, y := b.evaluate(test.A), b.evaluate(test.B)
		if [...]bool{ir.Is: x == y, ir.IsNot: x != y, ir.IsBelow: x < y, ir.IsNotBelow: x >= y, ir.Lacks: x&y == 0}[test.Relation] {
			return true
		}
	}
	return false
}

func (b *Backend) apply(effects []ir.Effect) {
	for _, effect := range effects {
		if b.anyHolds(effect.Unless) {
			continue
		}
		switch value, at := b.evaluate(effect.Value), b.locate(effect.To); effect.To.SizeBytes {
		case 1:
			*(*uint8)(at) = uint8(value)
		case 2:
			*(*uint16)(at) = uint16(value)
		case 4:
			*(*uint32)(at) = uint32(value)
		default:
			*(*uint64)(at) = value
		}
	}
}

func (b *Backend) locate(v *ir.Var) unsafe.Pointer {
	if v.Index == nil {
		return v.Address
	}
	return unsafe.Add(v.Address, b.evaluate(v.Index)&uint64(v.Mask)<<v.Shift)
}

func (b *Backend) evaluate(e ir.Expr) uint64 {
	switch e := e.(type) {
	case ir.Const:
		return uint64(e)
	case ir.Accessed:
		return b.accessed
	case ir.Cycle:
		return b.state.BudgetEnd + uint64(b.time(b.step.At.Cycles))
	case *ir.Binary:
		return combine(e.Operator, b.evaluate(e.A), b.evaluate(e.B))
	case *ir.Var:
		switch at := b.locate(e); e.SizeBytes {
		case 1:
			return uint64(*(*uint8)(at))
		case 2:
			return uint64(*(*uint16)(at))
		case 4:
			return uint64(*(*uint32)(at))
		default:
			return *(*uint64)(at)
		}
	}
	return uint64(b.state.SP)
}

func combine(operator ir.Operator, x, y uint64) uint64 {
	return [...]uint64{ir.And: x & y, ir.Or: x | y, ir.Xor: x ^ y, ir.Add: x + y, ir.Subtract: x - y, ir.ShiftUp: x << (y & 63), ir.ShiftDown: x >> (y & 63)}[operator]
}
