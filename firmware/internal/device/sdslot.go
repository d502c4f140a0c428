package device

import (
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// sdGoIdle is the command with which every library first addresses a card.
const sdGoIdle = 0x40

// An SDSlot is an empty socket for an SD card, on SPI.
type SDSlot struct {
	plain
	Select mcu.Pin

	host       *Host
	isSelected bool
}

// Wires implements [Device].
func (s *SDSlot) Wires() []Wire { return []Wire{{"sd_select", &s.Select}} }

// Connect implements [Device].
func (s *SDSlot) Connect(host *Host) error {
	s.host = host
	host.attachSPI(spiSlave{spiDevice: s})
	host.watchSPIControl(s.Select, func(high bool, _ uint64) { s.isSelected = !high })
	return nil
}

// PowerOn implements [Device].
func (s *SDSlot) PowerOn() { s.isSelected = false }

func (s *SDSlot) selected() bool { return s.isSelected }

func (s *SDSlot) exchange(out byte, _ uint64) (in byte, spareBytes int) {
	if out == sdGoIdle {
		s.host.Warn("the firmware asks for an SD card, which is not emulated; it finds the slot empty")
	}
	return undriven, neverEndsFrame
}

// Snapshot implements [Device].
func (s *SDSlot) Snapshot(dst []byte) []byte { return snapshot.Append(dst, &s.isSelected) }

// Restore implements [Device].
func (s *SDSlot) Restore(r *snapshot.Reader) { snapshot.Read(r, &s.isSelected) }
