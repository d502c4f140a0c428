package portable

import "github.com/vblank/vblank/firmware/internal/avr/ir"

func (b *Backend) writeVideo(op *ir.WriteVideo) bool {
	s := &b.state
	port := &s.Data[b.layout.VideoPort]
	moved := (*port ^ b.get(op.From)) & op.Mask
	if s.Video.Count >= s.Video.Limit || moved&s.Video.Observed != 0 {
		return false
	}
	*port ^= moved
	if op.Mask&b.layout.VideoMask != 0 {
		s.Video.Writes[s.Video.Count] = ir.VideoWrite{At: int32(b.time(op.EndCycles)), LastLoad: s.LastLoad, Value: *port}
		s.Video.Count++
	}
	return true
}

func (b *Backend) sendPixels(op *ir.SendPixels) bool {
	shifter := &b.state.Shifter
	now := b.time(op.EndCycles)
	if shifter.Count >= shifter.Limit || now < shifter.EmptyAt || now >= shifter.EndAt {
		return false
	}
	shifter.Bytes[shifter.Count] = ir.VideoWrite{At: int32(shifter.EndAt), LastLoad: b.state.LastLoad, Value: b.get(op.From)}
	shifter.Count++
	shifter.EmptyAt = shifter.EndAt
	shifter.EndAt += shifter.ByteCycles
	return true
}

func (b *Backend) readShifterStatus(op *ir.ReadShifterStatus) bool {
	shifter := &b.state.Shifter
	now := b.time(op.ReadCycles)
	if shifter.Limit == 0 || now >= shifter.EndAt {
		return false
	}
	b.set(op.To, shifter.Status|flagIf(ir.ShifterEmpty, now >= shifter.EmptyAt))
	return true
}
