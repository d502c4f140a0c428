package invasion

import "github.com/vblank/vblank/core"

var wrappingSensor = core.Variant[State]{
	Name:  "wrapping-sensor",
	About: "the sensor's offset is taken off in 8 bits with no guard, so a far hand throws the ship to the right",
	Set:   func(s *State) { s.wrappingSensor = true },
}

func placeUnguarded(scaled uint8) uint8 { return min(scaled-sensorOffset, maxShipX) }
