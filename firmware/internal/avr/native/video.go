package native

import (
	"unsafe"

	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/native/asm"
)

func (c *compiler) writeVideo(op *ir.WriteVideo) {
	video := &aFrame.state.Video
	port := inData(ir.Byte(c.layout.VideoPort))
	index := c.allocate()
	c.load(index, inFrame(&video.Count))
	c.load(temp0, inFrame(&video.Limit))
	c.Branch(asm.NotBelow, index, temp0, c.refusal())

	c.load(temp1, port)
	moved := c.computed(asm.Xor, temp1, c.readByte(op.From))
	if op.Mask != 0xFF {
		c.Compute(asm.And, moved, moved, asm.Operand(op.Mask))
	}
	c.load(temp0, inFrame(&video.Observed))
	c.Branch(asm.NotDisjoint, moved, temp0, c.refusal())
	c.Compute(asm.Xor, temp1, temp1, moved)
	c.store(port, temp1)
	if op.Mask&c.layout.VideoMask == 0 {
		return
	}

	write := &video.Writes[0]
	inWrite := func(f field) field { return field{f.Indexed(index, videoWriteShift), f.size} }
	c.store(inWrite(inFrame(&write.Port)), temp1)
	c.Compute(asm.Subtract, temp0, asm.Operand(op.EndCycles), budget)
	c.store(inWrite(inFrame(&write.At)), temp0)
	c.load(temp0, inFrame(&aFrame.state.LastLoad))
	c.Compute(asm.Add, temp0, temp0, asm.Operand(c.layout.RAMStart))
	c.store(inWrite(inFrame(&write.LastLoad)), temp0)
	c.Compute(asm.Add, temp0, index, 1)
	c.store(inFrame(&video.Count), temp0)
}

// videoWriteShift turns an index of a write into its offset. The array below
// does not compile unless that is so.
const videoWriteShift = 3

var _ [1 << videoWriteShift]byte = [unsafe.Sizeof(ir.VideoWrite{})]byte{}
