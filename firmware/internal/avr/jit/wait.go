package jit

import (
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

// IsBorder implements [ir.Source]. A game may call its wait function thousands of times a frame.
func (t *translation) IsBorder(pc uint16) bool {
	in := t.cpu.Program.At(pc)
	isPlain := !in.BordersWait && !in.StartsDelay && t.pace == working && !t.options.Off.Has(opt.WaitCalls)
	return in.EntersWait != in.EndsWait && isPlain && t.fitsBlocks(pc)
}

// AccountForBorders implements [ir.Source]. It does the main program's cycle accounting as the interpreter would.
func (t *translation) AccountForBorders(block *ir.Block) {
	const zero = ir.Const(0)
	c := t.cpu
	chargedAt, ceiling := ir.Variable(&c.ChargedAt), ir.Variable(&t.state.StackCeiling)
	inWait, waitSP := ir.Variable(&c.InWait), ir.Variable(&c.WaitSP)
	isWaiting := ir.IsNot.Of(inWait, zero)
	for i, step := range block.Steps {
		if _, isBorder := step.Op.(*ir.Border); !isBorder {
			continue
		}
		block.Require(i, ir.Is.Of(ir.Variable(&c.Depth), zero))
		block.Require(i, ir.Is.Of(ir.Variable(&c.IsInlined), zero))
		block.Require(i, ir.Is.Of(ir.Variable(&t.state.SpinCycles), zero))
		charge := func(total *uint64, upTo ir.Expr, unless ir.Test) {
			block.Assign(i, ir.Variable(total), ir.Add.Of(ir.Subtract.Of(upTo, chargedAt), ir.Variable(total)), unless)
			block.Assign(i, chargedAt, upTo, unless)
		}
		if in := c.Program.At(step.At.PC); in.EntersWait {
			charge(&c.Totals.Work, ir.Cycle{}, isWaiting)
			block.Assign(i, ceiling, ir.StackPointer{}, isWaiting)
			block.Assign(i, waitSP, ir.StackPointer{}, isWaiting)
			block.Assign(i, inWait, ir.Const(1))
		} else {
			isOtherCall := ir.IsNot.Of(waitSP, ir.StackPointer{})
			charge(&c.Totals.Wait, ir.Add.Of(ir.Cycle{}, ir.Const(in.Cycles)), isOtherCall)
			block.Assign(i, ceiling, ir.Const(c.RAMEnd), isOtherCall)
			block.Assign(i, inWait, zero, isOtherCall)
			block.Assign(i, waitSP, zero, isOtherCall)
		}
	}
}
