package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// TonePeriod returns the period, in cycles, of the wave that a timer is set to
// put on a pin, or zero if none is.
func (c *Chip) TonePeriod(pin mcu.Pin) uint64 {
	p := c.portOf(pin)
	if p == nil || p.taken&c.data[p.ddr]&pin.Mask() == 0 {
		return 0
	}
	for _, t := range p.timers {
		if ch := t.channelOn(p, pin.Mask()); ch != nil {
			return t.tonePeriod(ch)
		}
	}
	return 0
}

// tonePeriod goes by the buffered values, which are the ones last written.
func (t *counter) tonePeriod(ch *channel) uint64 {
	compare, top := ch.buffer, t.nextTop
	ticks := t.periodTicks(top)
	atTurn := compare == top || t.shape.dualSlope && compare == 0
	switch {
	case !t.ticking || compare > top:
		return 0
	case ch.up != toggleOutput && (ch.wrap == keepOutput || atTurn):
		return 0 // a steady level
	case ch.up == toggleOutput && (!t.shape.dualSlope || atTurn):
		ticks *= 2
	}
	return t.cycleOf(ticks) - t.origin
}
