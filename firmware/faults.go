package firmware

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
)

// The faults are invariants that need no set-up. Recordings hold their names.
const (
	stackOverflow      = "stack-overflow"
	badAccess          = "bad-access"
	illegalOpcode      = "illegal-opcode"
	wildJump           = "wild-jump"
	unhandledInterrupt = "unhandled-interrupt"
	watchdogReset      = "watchdog-reset"
)

func faultsOf(b *board.Board) []core.Label {
	faults := []core.Label{
		{Name: stackOverflow, About: "the stack runs into variables or the heap"},
		{Name: badAccess, About: "a read or write outside RAM"},
		{Name: illegalOpcode, About: "an instruction that the chip does not have"},
		{Name: wildJump, About: "a jump or return out of the program"},
		{Name: unhandledInterrupt, About: "an interrupt without a handler"},
		{Name: watchdogReset, About: "the watchdog resets the chip"},
	}
	return append(faults, b.Faults()...)
}

// allowFaults takes faults off the list of what the machine checks.
func (m *Machine) allowFaults(names []string) error {
	known := core.Names(faultsOf(m.board))
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("allow: %s has no fault %q; choose from %s", m.board.Name, name, strings.Join(known, ", "))
		}
	}
	m.spec.Invariants = slices.DeleteFunc(m.spec.Invariants, func(l core.Label) bool { return slices.Contains(names, l.Name) })
	return nil
}

func (m *Machine) reportChipFaults() {
	for _, f := range m.chip.Output().Faults {
		m.faultAt(f.Moment, string(f.Kind), "%s, in %s", f.Message, m.symbols.Describe(f.PC))
	}
}

// fault adds a violation to the frame, unless the user allows it.
func (m *Machine) fault(name, format string, args ...any) {
	m.faultAt(m.chip.Moment(), name, format, args...)
}

// faultAt is fault for something that happened earlier in the frame.
func (m *Machine) faultAt(_ avr.Moment, name, format string, args ...any) {
	if m.spec.Checks(name) {
		m.frame.Violations = append(m.frame.Violations, core.Violation{Name: name, Frame: m.frameNumber, Message: fmt.Sprintf(format, args...)})
	}
}

// faultWatch is what the machine knows of its faults. No snapshot holds it.
type faultWatch struct{}

// watchForFaults adds the checks that need more than the chip. It follows assemble.
func (m *Machine) watchForFaults(*image.Image) {}
