package device

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
)

// A Bootloader stands for one that programs call, and that the board lacks.
type Bootloader struct {
	plain
	Start uint32 // its first address in flash

	host *Host
}

// Connect implements [Device].
func (b *Bootloader) Connect(host *Host) error {
	b.host = host
	return nil
}

// Finish implements [Device].
func (b *Bootloader) Finish(*core.Frame) {
	for _, fault := range b.host.Chip.Output().Faults {
		if fault.Kind == avr.WildJump && fault.Address >= b.Start && int(fault.Address) < b.host.config.Model.FlashBytes {
			b.host.Warn("the firmware calls the bootloader, which is not emulated; it cannot write to flash")
		}
	}
}
