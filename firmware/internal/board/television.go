package board

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/composite"
	"github.com/vblank/vblank/firmware/internal/device"
)

// toleranceCycles is half a microsecond, or about two pixels. It passes the
// four cycles by which an interrupt's latency can vary.
const toleranceCycles = 8

// television fills in what the boards with composite video share.
func television(linesPerRow int, b Board) *Board {
	b.Television().Decoding = composite.Config{DefaultLinesPerRow: linesPerRow, ToleranceCycles: toleranceCycles}
	b.TimeoutCycles = composite.MaxFieldCycles
	b.VideoInterrupts = []string{"TIMER1_OVF", "TIMER1_COMPA", "TIMER1_COMPB"}
	return &b
}

func sensor(name string, channel int) core.Sensor {
	return core.Sensor{Name: name, Channel: channel, Rest: core.Floating}
}

func hackvision() *Board {
	return television(2, Board{
		Name: "hackvision", About: "Hackvision, or any Arduino Uno with the TVout library",
		Chip: mcu.ATmega328P(),
		Devices: []device.Device{
			&device.Television{Sync: mcu.PB1, Video: mcu.PD7},
			&device.Speaker{Pins: [2]mcu.Pin{mcu.PB3, mcu.NoPin}},
		},
		Buttons: []Button{
			{"left", mcu.PD3}, {"right", mcu.PD2}, {"up", mcu.PD4}, {"down", mcu.PD5}, {"fire", mcu.PB2},
			{"paddle_fire", mcu.PD0}, {"paddle_fire2", mcu.PD1},
		},
		Sensors:       []core.Sensor{sensor("paddle", 3), sensor("paddle2", 2)},
		WaitFunctions: []string{"TVout::delay", "TVout::delay_frame", "delay"},
	})
}

func cornell32() *Board {
	return television(2, Board{
		Name: "cornell32", About: "Cornell ECE 476 video on an ATmega32",
		Chip: mcu.ATmega32(),
		Devices: []device.Device{
			&device.Television{Sync: mcu.PD5, Video: mcu.PD6, SleepsEachLine: true},
			&device.Speaker{Pins: [2]mcu.Pin{mcu.PD7, mcu.NoPin}},
		},
		Buttons: twoPads(), Sensors: twoSensors(),
	})
}

func cornell644() *Board {
	return television(1, Board{
		Name: "cornell644", About: "Cornell ECE 4760 video on an ATmega644",
		Chip: mcu.ATmega644(),
		Devices: []device.Device{
			&device.Television{Sync: mcu.PD6, Video: mcu.PD5, SleepsEachLine: true},
			&device.Speaker{Pins: [2]mcu.Pin{mcu.PD7, mcu.NoPin}},
		},
		Buttons: twoPads(), Sensors: twoSensors(),
	})
}

func cornell1284() *Board {
	return television(1, Board{
		Name: "cornell1284", About: "Cornell ECE 4760 video from the USART of an ATmega1284",
		Chip: mcu.ATmega1284(),
		Devices: []device.Device{
			&device.Television{Sync: mcu.PD0, Video: mcu.PD1},
			&device.Speaker{Pins: [2]mcu.Pin{mcu.PB3, mcu.NoPin}},
		},
		Buttons: []Button{{"fire", mcu.PC6}, {"switch", mcu.PC7}},
		Sensors: []core.Sensor{sensor("sensor", 0)},
	})
}

func twoPads() []Button {
	return []Button{
		{"up", mcu.PB0}, {"down", mcu.PB1}, {"left", mcu.PB2}, {"right", mcu.PB3}, {"b", mcu.PB4}, {"c", mcu.PB5},
		{"up2", mcu.PC0}, {"down2", mcu.PC1}, {"left2", mcu.PC2}, {"right2", mcu.PC3}, {"b2", mcu.PC4}, {"c2", mcu.PC5},
	}
}

func twoSensors() []core.Sensor { return []core.Sensor{sensor("sensor", 0), sensor("sensor2", 1)} }
