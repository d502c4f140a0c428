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

func (b *Backend) await(op *ir.Await) bool {
	s := &b.state
	open := s.Stream.Limit != 0
	readyAt := s.Stream.FlagAt
	spinCycles := &s.Stream.SpinCycles
	if op.Shifter {
		open = s.Shifter.Limit != 0
		readyAt = s.Shifter.EmptyAt
		spinCycles = &s.Shifter.SpinCycles
	}
	lapCycles := int64(op.LapCycles)
	waitCycles := max(readyAt-b.time(op.ReadCycles), 0)
	laps := (waitCycles + lapCycles - 1) / lapCycles
	if !open || waitCycles >= ir.MaxAwaitCycles || !b.spend(laps*lapCycles) {
		return false
	}
	if laps >= 2 {
		*spinCycles += (laps-1)*lapCycles - 1
	}
	return true
}
