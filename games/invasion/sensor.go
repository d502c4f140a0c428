package invasion

import "github.com/vblank/vblank/core"

const (
	sensorChannel  = 0
	samplesPerMean = 8
	// A mean times scaleNumerator/256 runs from 0 to 171, and the product fits 16 bits.
	scaleNumerator = 43
	sensorOffset   = 11

	restSample = 512 // a hand in the middle of the sensor's range
	restShipX  = restSample*scaleNumerator>>8 - sensorOffset
)

// sensor gathers the samples of the next mean.
type sensor struct {
	sum     uint16
	samples uint8
}

// steer takes a sample, places the ship when a mean is complete, and reports
// whether that moved it. A wreck stays where it is.
func (s *State) steer(sample uint16, meter *core.Meter) bool {
	meter.Charge(core.ReadADC, 1)
	meter.Charge(core.Add16, 1)
	meter.Charge(core.Add8, 1)
	meter.Charge(core.Compare8, 1)
	s.sensor.sum += sample
	s.sensor.samples++
	if s.sensor.samples < samplesPerMean {
		return false
	}
	mean := s.sensor.sum / samplesPerMean
	s.sensor = sensor{}
	if s.screen == crashed {
		return false
	}
	meter.Charge(core.Shift16, 2)
	meter.Charge(core.Mul16, 1)
	meter.Charge(core.Compare8, 3)
	was := s.shipX
	s.shipX = s.place(uint8(mean * scaleNumerator >> 8))
	return s.shipX != was
}

func (s *State) place(scaled uint8) uint8 {
	if s.wrappingSensor {
		return placeUnguarded(scaled)
	}
	return min(max(scaled, sensorOffset)-sensorOffset, maxShipX)
}
