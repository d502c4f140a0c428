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
		s.Video.Writes[s.Video.Count] = ir.VideoWrite{At: int32(b.time(op.EndCycles)), LastLoad: s.LastLoad, Port: *port}
		s.Video.Count++
	}
	return true
}
