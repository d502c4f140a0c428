package firmware

import (
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/image"
)

const abortMessage = "abort was called, as by a failed assert or a compiler's check"

// dyingFunctions are those through which a program gives up. Most go on to call
// abort, but say more about the cause. Where the linker has merged two, the later wins.
var dyingFunctions = []struct{ name, message string }{
	{"__cxa_deleted_virtual", "a deleted virtual function was called"},
	{"__cxa_pure_virtual", "a pure virtual function was called"},
	{"__stack_chk_fail", "the compiler's stack protector found its canary changed"},
	{"__assert", "an assert failed"},
	{"abort", abortMessage},
}

func (m *Machine) trapAborts(img *image.Image) {
	messages := map[uint32]string{}
	if entry, ok := img.Abort(); ok {
		messages[entry] = abortMessage
	}
	for _, function := range dyingFunctions {
		for _, entry := range m.symbols.Entries(function.name) {
			messages[entry] = function.message
		}
	}
	for entry, message := range messages {
		m.chip.Trap(entry, func() {
			caller := m.chip.CallerAt(m.chip.SP() + 1)
			if m.chip.WouldList(output.FaultKind(aborted), caller) {
				m.chip.List(output.Fault{Kind: output.FaultKind(aborted), PC: caller, Message: message})
			}
		})
	}
}
