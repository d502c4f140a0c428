package board

import (
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/device"
)

// unoOLED has no buttons and no speaker's pin, since each project wires its own.
func unoOLED() *Board {
	return &Board{
		Name: "uno-oled", About: "an Arduino Uno or Nano with a 128×64 OLED on I²C",
		Chip: mcu.ATmega328P(),
		Devices: []device.Device{
			&device.I2CDisplay{Screen: device.Screen{Controller: "ssd1306"}, Address: device.DisplayAddress},
			&device.Speaker{Pins: [2]mcu.Pin{mcu.NoPin, mcu.NoPin}, HearsBeeps: true},
		},
		TimeoutCycles: screenTimeoutCycles,
		WaitFunctions: []string{"delay"},
	}
}
