package native

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/native/asm"
)

var someForecasts ir.Forecasts

// inForecasts returns a field of the forecasts, whose address must be in temp1.
func inForecasts[Part any](part *Part) field { return fieldOf(temp1, &someForecasts, part) }

func (c *compiler) readForecast(op *ir.ReadForecast) {
	forecast := &someForecasts[op.Address]
	value := c.time(op.ReadCycles)
	c.load(temp0, inFrame(&aFrame.state.BudgetEnd))
	c.Compute(asm.Add, value, value, temp0)
	c.load(temp1, inFrame(&aFrame.state.Forecasts))
	c.load(temp0, inForecasts(&forecast.Until))
	c.Branch(asm.NotBelow, value, temp0, c.refusal())
	c.store(inForecasts(&forecast.ReadAt), value)

	c.load(temp0, inForecasts(&forecast.Origin))
	c.Compute(asm.Subtract, value, value, temp0)
	c.load(temp0, inForecasts(&forecast.Shift))
	c.Compute(asm.ShiftRight, value, value, temp0)
	c.load(temp0, inForecasts(&forecast.Base))
	c.Compute(asm.Add, value, value, temp0)
	c.write(op.Destination(), value, false)
}
