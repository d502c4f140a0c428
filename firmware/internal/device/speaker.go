package device

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// A Speaker lies between two pins, or between one and ground.
type Speaker struct {
	plain
	Pins [2]mcu.Pin
	// HearsBeeps is for a display that waits for the program, so that many games
	// beep between two pictures. Such a beep is then the frame's note.
	HearsBeeps bool

	host  *Host
	tones [2]tone
}

// Wires implements [Device].
func (s *Speaker) Wires() []Wire { return []Wire{{"audio", &s.Pins[0]}, {"audio2", &s.Pins[1]}} }

// Connect implements [Device].
func (s *Speaker) Connect(host *Host) error {
	s.host = host
	for i, pin := range s.Pins {
		host.watch(pin, func(high bool, cycle uint64) {
			if high {
				s.tones[i].rise(cycle, host.Chip.TonePeriod(pin))
			}
		})
	}
	return nil
}

// PowerOn implements [Device].
func (s *Speaker) PowerOn() { s.tones = [2]tone{} }

// Finish implements [Device]. The same pitch on both pins is one tone.
func (s *Speaker) Finish(frame *core.Frame) {
	first, second := s.noteHz(0), s.noteHz(1)
	frame.Sound = core.Sound{Hz: first, SecondHz: second}
	if first == 0 || first == second {
		frame.Sound = core.Sound{Hz: second}
	}
}

func (s *Speaker) noteHz(side int) uint16 {
	chip := s.host.Chip
	heldHz, beepHz := s.tones[side].finish(chip.Cycle(), chip.TonePeriod(s.Pins[side]))
	if heldHz == 0 && s.HearsBeeps {
		return beepHz
	}
	return heldHz
}

// Snapshot implements [Device].
func (s *Speaker) Snapshot(dst []byte) []byte { return snapshot.Append(dst, &s.tones) }

// Restore implements [Device].
func (s *Speaker) Restore(r *snapshot.Reader) { snapshot.Read(r, &s.tones) }
