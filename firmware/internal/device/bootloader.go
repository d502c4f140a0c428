package device

import (
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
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
	chip := b.host.Chip
	if chip.InBootloader() || slices.ContainsFunc(chip.Output().Faults, b.isCall) {
		b.host.Warn("the firmware calls the bootloader, which is not emulated: no other game can be loaded, and no setting written to flash")
	}
}

func (b *Bootloader) isCall(fault output.Fault) bool {
	return fault.Kind == output.WildJump && fault.Address >= b.Start && int(fault.Address) < b.host.config.Model.FlashBytes
}
