package portable

import "github.com/vblank/vblank/firmware/internal/avr/ir"

// time returns the stream's time at some cycles into the block.
func (b *Backend) time(cycles int) int64 { return int64(cycles) - b.state.BudgetCycles }

func (b *Backend) sendSPI(op *ir.SendSPI) bool {
	stream := &b.state.Stream
	now := b.time(op.EndCycles)
	if stream.Count >= stream.Limit || now < stream.EndAt+ir.SPIPauseCycles {
		return false
	}
	stream.Bytes[stream.Count] = b.get(op.From)
	stream.Count++
	stream.EarlierEndAt = stream.EndAt
	stream.EndAt = now + stream.ByteCycles
	if stream.Seen != 0 || stream.FlagAt == ir.Never {
		stream.FlagAt = stream.EndAt
	}
	stream.Seen = 0
	return true
}

func (b *Backend) readSPIStatus(op *ir.ReadSPIStatus) bool {
	stream := &b.state.Stream
	if stream.Limit == 0 {
		return false
	}
	stream.Seen = flagIf(ir.SPIDone, stream.FlagAt <= b.time(op.ReadCycles))
	b.set(op.To, stream.Status|stream.Seen)
	return true
}

func (b *Backend) readSPIData(op *ir.ReadSPIData) bool {
	stream := &b.state.Stream
	if stream.Limit == 0 || b.time(op.ReadCycles) < stream.EndAt {
		return false
	}
	if stream.Seen != 0 {
		stream.FlagAt = ir.Never
	}
	stream.Seen = 0
	b.set(op.To, ir.SPIReply)
	return true
}

func (b *Backend) awaitSPI(at ir.Point) bool {
	stream := &b.state.Stream
	laps := (max(stream.FlagAt-b.time(at.Cycles), 0) + ir.PollLapCycles - 1) / ir.PollLapCycles
	if stream.Limit == 0 || !b.spend(laps*ir.PollLapCycles) {
		return false
	}
	if laps >= 2 {
		stream.SpinCycles += (laps-2)*ir.PollLapCycles + ir.PollExitCycles
	}
	return true
}
