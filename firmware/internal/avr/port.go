package avr

import (
	"math/bits"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// pinState is what decides a port's levels, besides its registers.
type pinState struct {
	changedAt uint64 // PIN lags the pins by a cycle,
	before    byte   // and until then reads this

	driven, drivenHigh byte // by the outside world
	taken, takenHigh   byte // by a peripheral, in place of PORT
	forcedOut          byte // by a peripheral, in place of DDR
	listened           byte // by a pin interrupt or a timer's clock input
}

// A port is up to eight pins.
type port struct {
	*pinState
	chip           *Chip
	first          mcu.Pin
	pin, ddr, data uint8 // register addresses
	exists         byte
	watched        byte
	overheard      byte // the watched pins whose edges may come late
	pulsed         byte // the one with short pulses
	capturing      byte // the input capture pins
	videoMask      byte
	timers         []*counter // those with an output here
	listeners      []listener
}

// A listener is a peripheral that can react to edges on some pins.
type listener struct {
	pins func() byte // those that it reacts to now
	edge func(changed, levels byte, at uint64)
}

func (c *Chip) wirePorts() {
	for i, spec := range c.model.Ports {
		if spec.Pins != 0 {
			c.ports[i] = c.wirePort(i, spec)
		}
	}
	for _, pin := range slices.Concat(c.config.Watch, c.config.Overhear) {
		if p := c.portOf(pin); p != nil && c.config.OnEdge != nil {
			p.watched |= pin.Mask()
			// On the steady clock a poll ends at the next event, so each edge must be one.
			p.overheard = withBits(p.overheard, pin.Mask(), c.config.Steady == nil && !slices.Contains(c.config.Watch, pin))
		}
	}
	if short := c.config.ShortPulses; short.Cycles > 0 && c.config.Steady == nil && c.model.Has(short.Pin) {
		c.portOf(short.Pin).pulsed = short.Pin.Mask()
	}
	c.video = c.portOf(c.config.Video)
	if c.video != nil {
		c.video.videoMask = c.config.Video.Mask()
	}
	pullUps := c.model.PullUpsOff.Address
	c.io[pullUps].write = func(value byte, at uint64) {
		c.changePorts(at, func() { c.storeRegister(pullUps, value) })
	}
}

func (c *Chip) wirePort(index int, spec mcu.Port) *port {
	p := &port{
		pinState: &c.pins[index], chip: c, first: mcu.Pin(8 * index),
		pin: spec.PIN, ddr: spec.PIN + 1, data: spec.PIN + 2, exists: spec.Pins,
	}
	c.io[p.pin] = register{port: p, read: p.read, write: p.toggle}
	c.io[p.ddr] = register{port: p, write: p.writeDirections}
	c.io[p.data] = register{port: p, noInterrupt: true, write: func(value byte, at uint64) { p.write(value, 0xFF, at) }}
	c.resets = append(c.resets, func() {
		p.taken, p.takenHigh, p.forcedOut = 0, 0, 0
		p.relisten()
	})
	return p
}

// portOf returns a pin's port, or nil if the chip lacks the pin.
func (c *Chip) portOf(pin mcu.Pin) *port {
	if !c.model.Has(pin) {
		return nil
	}
	return c.ports[pin.Port()]
}

// levels returns the levels on the pins. An input that nothing pulls is low.
func (p *port) levels() byte {
	c := p.chip
	data, outputs := c.data[p.data], c.data[p.ddr]|p.forcedOut
	pulledUp := data
	if c.isSet(c.model.PullUpsOff) {
		pulledUp = 0
	}
	return outputs&(data&^p.taken|p.takenHigh) | ^outputs&(pulledUp&^p.driven|p.drivenHigh)
}

// sensed returns the pins to whose edges a peripheral reacts.
func (p *port) sensed() byte { return p.listened | p.capturing&^p.chip.data[p.ddr] }

// observed returns the pins whose edges have consequences.
func (p *port) observed() byte { return p.watched | p.sensed() }

// urgentFor returns the pins whose edges a timer must make in time. Those of two
// timers must be, lest they come out of order on a pin that both drive.
func (p *port) urgentFor(t *counter) byte {
	isRival := func(other *counter) bool { return other != t && other.channelOn(p, p.overheard) != nil }
	if slices.ContainsFunc(p.timers, isRival) {
		return p.observed()
	}
	return p.watched&^p.overheard | p.sensed()
}

// sync brings the timers that drive the port up to a cycle, and returns the levels.
func (p *port) sync(at uint64) byte {
	if p.taken != 0 {
		for _, t := range p.timers {
			t.sync(at)
		}
	}
	return p.levels()
}

// settle announces whatever changed since the pins were at some levels.
func (p *port) settle(was byte, at uint64) {
	levels := p.levels()
	changed := was ^ levels
	if changed == 0 {
		return
	}
	if at > p.changedAt {
		p.before, p.changedAt = was, at
	} else if at < p.changedAt { // a timer catching up, after another did
		p.before ^= changed
	}
	if changed&p.sensed() != 0 {
		for _, l := range p.listeners {
			l.edge(changed, levels, at)
		}
		p.chip.unsure = allVectors
	}
	if changed&p.pulsed&^levels != 0 {
		p.chip.pulseAt = at
	}
	for rest := changed & p.watched; rest != 0; rest &= rest - 1 {
		pin := p.first + mcu.Pin(bits.TrailingZeros8(rest))
		p.chip.config.OnEdge(pin, levels&pin.Mask() != 0, at)
	}
}

// changePorts makes a change that can affect any pin.
func (c *Chip) changePorts(at uint64, change func()) {
	var was [mcu.PortCount]byte
	for i, p := range c.ports {
		if p != nil {
			was[i] = p.sync(at)
		}
	}
	change()
	for i, p := range c.ports {
		if p != nil {
			p.settle(was[i], at)
		}
	}
}

func (p *port) read(at uint64) byte {
	levels := p.sync(at)
	if p.taken != 0 {
		for _, t := range p.timers {
			p.chip.changesAt(t.nextLandmarkAt())
		}
	}
	if at <= p.changedAt && at > 0 {
		p.chip.changesAt(at)
		return p.before
	}
	return levels
}

// write sets the PORT register. The instruction named the bits in touched.
func (p *port) write(value, touched byte, at uint64) {
	c, was := p.chip, p.sync(at)
	c.data[p.data] = value & p.exists
	if touched&p.showsVideo() != 0 {
		pixel := c.output.addPixels(at, c.lastLoad, 0)
		pixel.Bits = p.pixelOf(value)
		pixel.Count = 1
	}
	p.settle(was, at)
}

// pixelOf returns the Bits of a run whose first write has a value.
func (p *port) pixelOf(value byte) uint64 { return uint64(oneIf(value&p.videoMask != 0)) * firstPixel }

// showsVideo returns the video pin's bit if PORT is driving it.
func (p *port) showsVideo() byte { return p.videoMask & p.chip.data[p.ddr] &^ p.taken }

// toggle is a write to PIN.
func (p *port) toggle(value byte, at uint64) {
	if !p.chip.model.Classic {
		p.write(p.chip.data[p.data]^value, value, at)
	}
}

func (p *port) writeDirections(value byte, at uint64) {
	was := p.sync(at)
	p.chip.data[p.ddr] = value & p.exists
	p.settle(was, at)
	p.rescheduleTimers()
}

// writeBit does SBI and CBI, which leave the port's other pins alone.
func (p *port) writeBit(address, mask uint8, set bool, at uint64) {
	p.chip.catchUp(at)
	p.chip.dropForecasts()
	value := withBits(p.chip.data[address], mask, set)
	switch address {
	case p.pin:
		p.toggle(value&mask, at)
	case p.ddr:
		p.writeDirections(value, at)
	default:
		p.write(value, mask, at)
	}
}

// take gives a peripheral the level of some pins, or returns them to PORT.
func (p *port) take(mask byte, taken, high bool, at uint64) {
	was := p.levels()
	p.taken = withBits(p.taken, mask, taken)
	p.takenHigh = withBits(p.takenHigh, mask, taken && high)
	p.settle(was, at)
}

// listen adds a listener, whose pins depend on some register bits.
func (p *port) listen(l listener, controls ...mcu.Bits) {
	p.listeners = append(p.listeners, l)
	p.chip.beforeWrite(func(at uint64) { p.sync(at) }, controls...)
	p.chip.afterWrite(func(uint64) { p.relisten() }, controls...)
}

func (p *port) relisten() {
	p.listened = 0
	for _, l := range p.listeners {
		p.listened |= l.pins()
	}
	p.rescheduleTimers()
}

// rescheduleTimers must follow a change in which pins are observed.
func (p *port) rescheduleTimers() {
	if p.taken != 0 {
		for _, t := range p.timers {
			t.reschedule()
		}
	}
}

// Drive holds a pin high or low from outside, as a button does. It has no effect
// while the pin is an output.
func (c *Chip) Drive(pin mcu.Pin, high bool) { c.drive(pin, true, high) }

// Release stops holding a pin.
func (c *Chip) Release(pin mcu.Pin) { c.drive(pin, false, false) }

func (c *Chip) drive(pin mcu.Pin, driven, high bool) {
	if p := c.portOf(pin); p != nil {
		was := p.sync(c.cycle)
		p.driven = withBits(p.driven, pin.Mask(), driven)
		p.drivenHigh = withBits(p.drivenHigh, pin.Mask(), high)
		p.settle(was, c.cycle)
	}
}

// Level reports whether a pin is high. In a callback, a pin that a timer drives
// is up to date only if it is watched.
func (c *Chip) Level(pin mcu.Pin) bool {
	p := c.portOf(pin)
	return p != nil && p.levels()&pin.Mask() != 0
}
