package native

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/native/asm"
)

var (
	aStream     = &aFrame.state.Stream
	countField  = inFrame(&aStream.Count)
	limitField  = inFrame(&aStream.Limit)
	endAtField  = inFrame(&aStream.EndAt)
	flagAtField = inFrame(&aStream.FlagAt)
	seenField   = inFrame(&aStream.Seen)
)

// time returns a new host register with the stream's time at some cycles into the block.
func (c *compiler) time(cycles int) asm.Operand {
	return c.computed(asm.Subtract, asm.Operand(cycles), budget)
}

// checkStreamOpen refuses the step if the stream is closed.
func (c *compiler) checkStreamOpen() {
	c.load(temp0, limitField)
	c.Branch(asm.Equal, temp0, 0, c.refusal())
}

func (c *compiler) sendSPI(op *ir.SendSPI) {
	now := c.time(op.EndCycles)
	c.load(temp0, endAtField)
	c.Compute(asm.Add, temp0, temp0, ir.SPIPauseCycles)
	c.Branch(asm.Less, now, temp0, c.refusal())
	c.load(temp0, countField)
	c.load(temp1, limitField)
	c.Branch(asm.NotBelow, temp0, temp1, c.refusal())

	c.store(inFrame(&aStream.Bytes[0]).element(temp0), c.fetchLow(temp1, op.From))
	c.Compute(asm.Add, temp0, temp0, 1)
	c.store(countField, temp0)
	c.load(temp0, endAtField)
	c.store(inFrame(&aStream.EarlierEndAt), temp0)
	c.load(temp1, inFrame(&aStream.ByteCycles))
	c.Compute(asm.Add, temp1, temp1, now)
	c.store(endAtField, temp1)

	rises, done := c.NewLabel(), c.NewLabel()
	c.load(temp0, seenField)
	c.Branch(asm.NotEqual, temp0, 0, rises)
	c.load(temp0, flagAtField)
	c.Branch(asm.NotEqual, temp0, ir.Never, done) // the flag is still up from an earlier byte
	c.here(rises)
	c.store(flagAtField, temp1)
	c.store(seenField, 0)
	c.here(done)
}

func (c *compiler) readSPIStatus(op *ir.ReadSPIStatus) {
	c.checkStreamOpen()
	status := c.time(op.ReadCycles + 1)
	c.load(temp0, flagAtField)
	c.Compute(asm.Subtract, temp0, temp0, status)
	c.moveBit(temp0, temp0, 63, 7)
	c.store(seenField, temp0)
	c.load(status, inFrame(&aStream.Status))
	c.Compute(asm.Or, status, status, temp0)
	c.write(ir.Number{op.To}, status, true)
}

func (c *compiler) readSPIData(op *ir.ReadSPIData) {
	c.checkStreamOpen()
	c.load(temp0, endAtField)
	c.Branch(asm.Less, c.time(op.ReadCycles), temp0, c.refusal())
	done := c.NewLabel()
	c.load(temp0, seenField)
	c.Branch(asm.Equal, temp0, 0, done)
	c.store(flagAtField, ir.Never)
	c.store(seenField, 0)
	c.here(done)
	c.write(ir.Number{op.To}, ir.SPIReply, true)
}

func (c *compiler) awaitSPI() {
	c.checkStreamOpen()
	waited := c.time(c.step.At.Cycles)
	done := c.NewLabel()
	c.load(temp0, flagAtField)
	c.Compute(asm.Subtract, waited, temp0, waited)
	c.Branch(asm.NotGreater, waited, 0, done)
	c.Compute(asm.Add, waited, waited, ir.PollLapCycles-1)
	c.Compute(asm.And, waited, waited, -ir.PollLapCycles)
	c.Move(temp0, waited)
	c.spend()

	c.Branch(asm.Less, waited, 2*ir.PollLapCycles, done)
	c.load(temp0, inFrame(&aStream.SpinCycles))
	c.Compute(asm.Add, temp0, temp0, waited)
	c.Compute(asm.Add, temp0, temp0, ir.PollExitCycles-2*ir.PollLapCycles)
	c.store(inFrame(&aStream.SpinCycles), temp0)
	c.here(done)
}
