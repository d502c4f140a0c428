package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// Programs read a timer's count, its flags or their buttons far more often than
// anything happens to them. So when the reference path reads such a register, it
// leaves an [ir.Forecast], from which blocks do the next reads themselves.

// forecasts is what the chip has foretold. It is no part of the chip's state.
type forecasts struct {
	byAddress ir.Forecasts
	// standing is the addresses whose forecast is a constant. Those last only
	// until the next event or write, while a counter keeps that of its count up to date.
	standing []uint8
}

// wireForecasts is for the exact clock alone, since the steady one charges for each read.
func (c *Chip) wireForecasts() {
	for _, t := range c.timers {
		c.io[t.overflow.Flag.Address].isForecast = true
	}
	for i, spec := range c.model.Timers {
		c.io[spec.Count].isForecast = true
		c.io[spec.Count].counter = c.timers[i]
	}
	if c.config.Video != mcu.NoPin {
		return // blocks move the video port's pins, and a television counts every read of the buttons
	}
	for _, p := range c.ports {
		if p != nil {
			c.io[p.pin].isForecast = true
		}
	}
	for _, s := range c.model.InputSwitches {
		c.afterWrite(func(uint64) {}, s.Off) // to keep the write off the fast path
	}
}

// readAndForecast is readAt for a register that has a forecast.
func (c *Chip) readAndForecast(address uint8, at uint64) byte {
	forecast := &c.forecasts.byAddress[address]
	if t := c.io[address].counter; t != nil {
		value := c.readAt(address, at)
		t.forecast = forecast
		t.forecastCount()
		return value
	}
	if c.depth > 0 {
		return c.readAt(address, at)
	}
	earlier := c.lap.unchangedUntil
	c.lap.unchangedUntil = never
	value := c.readAt(address, at)
	if forecast.Until == 0 {
		c.forecasts.standing = append(c.forecasts.standing, address)
	}
	*forecast = ir.Forecast{Base: uint64(value), Shift: ir.Standstill, Until: max(c.lap.unchangedUntil, 1)}
	c.changesAt(earlier)
	return value
}

// dropForecasts must come before anything that could change a standing forecast's register.
func (c *Chip) dropForecasts() {
	if len(c.forecasts.standing) > 0 {
		c.dropStandingForecasts()
	}
}

func (c *Chip) dropStandingForecasts() {
	for _, address := range c.forecasts.standing {
		forecast := &c.forecasts.byAddress[address]
		if r := &c.io[address]; r.port != nil && forecast.ReadAt != 0 {
			r.announceRead(forecast.ReadAt)
		}
		*forecast = ir.Forecast{}
	}
	c.forecasts.standing = c.forecasts.standing[:0]
}

// forecastCount foretells the count up to the next turning point, if the program has ever read it.
func (t *counter) forecastCount() {
	f := t.forecast
	if f == nil {
		return
	}
	f.Until = 0
	if !t.ticking || t.down {
		return
	}
	f.Origin = t.origin
	f.Shift = t.shift
	f.Base = uint64(t.count) - t.ticksAt(t.syncedAt)
	f.Until = t.cycleAfter(t.ticksToTurn())
	if t.max == 0xFF {
		f.Until = min(f.Until, t.chip.nextClockWaitAt) // which needs blocks to stop at the read
	}
}

// postponeClockWaits says when a read of a count may next be tried as a [clockWait].
func (c *Chip) postponeClockWaits(until uint64) {
	c.nextClockWaitAt = until
	for _, t := range c.timers {
		t.forecastCount()
	}
}

// Forecast implements [ir.Source]. A spin loop's laps can be skipped only if the chip sees their reads.
func (t *translation) Forecast(address uint16) *ir.ReadForecast {
	if !t.chip.inIO(address) || !t.chip.io[address].isForecast || t.pace == skippingLaps {
		return nil
	}
	read := &ir.ReadForecast{Address: uint8(address)}
	if counter := t.chip.io[address].counter; counter != nil && counter.max > 0xFF {
		read.Latch = ir.Byte(address + 1)
	}
	return read
}
