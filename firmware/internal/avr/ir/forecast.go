package ir

// A Forecast says what an I/O register reads at each cycle before Until.
type Forecast struct {
	Until  uint64
	Origin uint64
	Base   uint64
	ReadAt uint64 // when a block last read it
	Shift  uint8
}

// Standstill is the shift of a forecast whose value is always its base.
const Standstill = 63

// At returns the value at a cycle.
func (f *Forecast) At(cycle uint64) uint16 { return uint16(f.Base + (cycle-f.Origin)>>f.Shift) }

// Forecasts are by address.
type Forecasts [0x100]Forecast

// scratch is a byte of the data space that lies beyond every chip's memory.
const scratch Byte = 0xFFFF

// readForecast adds the read of a register from its forecast, if it has one.
func (b *builder) readForecast(to Byte, address uint16, readCycles int) bool {
	read := b.Forecast(address)
	if read == nil {
		return false
	}
	read.To = to
	read.ReadCycles = readCycles
	b.add(read)
	return true
}
