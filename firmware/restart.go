package firmware

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/symbols"
)

func (m *Machine) hasBootloader() bool {
	return m.setup.Revision == 0 || m.setup.Revision >= bootloaderRevision
}

// allowingRestarts returns [Machine.allows], extended to the calls by which a program restarts itself.
func (m *Machine) allowingRestarts(img *image.Image) func(output.FaultKind, uint32) bool {
	const pointerBytes = 2
	isPart := func(address uint16) bool {
		return img.ELF != nil && slices.ContainsFunc(symbols.Objects(img.ELF), func(o symbols.Object) bool {
			return !o.InFlash && o.SizeBytes > pointerBytes && int(address-o.Start) < o.SizeBytes
		})
	}
	restarts := map[uint32]bool{}
	return func(kind output.FaultKind, pc uint32) bool {
		if kind != output.NullPointer {
			return m.allows(kind, pc)
		}
		if _, ok := restarts[pc]; !ok {
			restarts[pc] = img.CallsConstantNull(pc, isPart)
		}
		return restarts[pc] || m.allows(kind, pc)
	}
}
