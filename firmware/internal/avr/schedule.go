package avr

import (
	"math"
	"math/bits"
)

// never is the cycle of an event that is not booked.
const never = math.MaxUint64

// An event is a peripheral's slot in the schedule. It is booked for at most
// one cycle at a time.
type event uint8

const maxEvents = 16

// schedule says when each event is due.
type schedule struct {
	due     [maxEvents]uint64
	nextDue uint64
	booked  uint32 // a bit for each event
}

// An eventAction is what an event does.
type eventAction struct {
	fire    hook
	vectors vectorSet // the interrupts that it may request
}

// newEvent returns an event that calls fire, with its exact cycle, before the
// CPU can see anything later.
func (c *Chip) newEvent(fire hook) event {
	if len(c.events) == maxEvents {
		panic("avr: the model needs more than maxEvents events")
	}
	c.events = append(c.events, eventAction{fire, allVectors})
	return event(len(c.events) - 1)
}

// book moves an event to a cycle, which may be never.
func (c *Chip) book(e event, at uint64) { c.bookAs(e, at, false) }

// bookAs is book for an event that may be deferred: one that can neither interrupt
// the CPU nor stop the run, and shows only in registers with read hooks. The
// fast path runs past it, and it fires at the next access to a peripheral.
func (c *Chip) bookAs(e event, at uint64, isDeferred bool) {
	slot := e % maxEvents // which spares the bounds checks
	bit := uint32(1) << slot
	if c.booked&bit != 0 {
		wasDue := c.due[slot]
		if wasDue == at && isDeferred == (c.deferred&bit != 0) {
			return
		}
		c.cancel(e)
		if wasDue == c.nextDue || wasDue == c.nextUrgent {
			c.findNextEvent()
		}
	}
	if at == never {
		return
	}
	c.booked |= bit
	c.due[slot] = at
	c.nextDue = min(c.nextDue, at)
	if isDeferred {
		c.deferred |= bit
	} else {
		c.nextUrgent = min(c.nextUrgent, at)
	}
}

// cancel leaves it to the caller to find the next event.
func (c *Chip) cancel(e event) {
	slot := e % maxEvents
	c.booked &^= 1 << slot
	c.deferred &^= 1 << slot
	c.due[slot] = 0
}

func (c *Chip) findNextEvent() {
	next, nextUrgent := uint64(never), uint64(never)
	for rest := c.booked; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) % maxEvents
		next = min(next, c.due[i])
		if c.deferred>>i&1 == 0 {
			nextUrgent = min(nextUrgent, c.due[i])
		}
	}
	c.nextDue = next
	c.nextUrgent = nextUrgent
}

// undefer returns a hook for the writes after which an event may no longer be deferred.
func (c *Chip) undefer(e event) hook {
	return func(uint64) { c.book(e, c.dueAt(e)) }
}

func (s *schedule) dueAt(e event) uint64 {
	if !s.isBooked(e) {
		return never
	}
	return s.due[e]
}

func (s *schedule) isBooked(e event) bool { return s.booked&(1<<e) != 0 }

// catchUp fires, in order, the events that are due by a cycle.
func (c *Chip) catchUp(cycle uint64) {
	for c.nextDue <= cycle {
		c.fireNext()
	}
}

func (c *Chip) fireNext() {
	at := c.nextDue
	rest := c.booked
	for c.due[bits.TrailingZeros32(rest)] != at {
		rest &= rest - 1
	}
	e := event(bits.TrailingZeros32(rest))
	isUrgent := c.deferred>>e&1 == 0
	c.cancel(e)
	c.findNextEvent()
	c.dropForecasts()
	c.events[e].fire(at)
	c.changesAt(0)
	if isUrgent {
		c.unsure |= c.events[e].vectors
	}
}
