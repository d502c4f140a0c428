package firmware

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/sanitizer"
	"github.com/vblank/vblank/internal/feedback"
)

// The faults are invariants that need no set-up. Recordings hold their names.
const (
	stackOverflow      = string(output.StackOverflow)
	badAccess          = string(output.BadAccess)
	nullPointer        = string(output.NullPointer)
	illegalOpcode      = string(output.IllegalOpcode)
	wildJump           = string(output.WildJump)
	unhandledInterrupt = string(output.UnhandledInterrupt)
	watchdogReset      = string(output.WatchdogReset)
	aborted            = "abort"
	hang               = "hang"
	noPicture          = "no-picture"
	noFlashData        = "no-flash-data"
)

// fatalFaults damage memory or end the program. It runs on soundly after any other violation.
var fatalFaults = []string{
	stackOverflow, badAccess, nullPointer, illegalOpcode, wildJump, unhandledInterrupt, watchdogReset, aborted, hang, feedback.Stuck,
	string(sanitizer.OutOfBoundsWrite), string(sanitizer.StackSmash), string(sanitizer.UseAfterFree), string(sanitizer.BadFree),
}

// bootloaderRevision is the first in which a program can leave for the bootloader.
const bootloaderRevision = 2

// faultsOf returns the faults that are always checked on a board.
func faultsOf(b *board.Board) []core.Label {
	faults := []core.Label{
		{Name: stackOverflow, About: "the stack runs into variables or the heap"},
		{Name: badAccess, About: "a read or write outside RAM"},
		{Name: illegalOpcode, About: "an instruction that the chip does not have"},
		{Name: wildJump, About: "a jump or return out of the program"},
		{Name: unhandledInterrupt, About: "an interrupt without a handler"},
		{Name: watchdogReset, About: "the watchdog resets the chip"},
		{Name: nullPointer, About: "a call, read or write through a null pointer"},
		{Name: aborted, About: "abort, a failed assert, a pure virtual call or a compiler's trap"},
		{Name: hang, About: "no picture and no reading of input for some seconds"},
		{Name: feedback.Stuck, About: "no button changes anything again; only the fuzzer and responds(SECONDS) look for it"},
		{Name: noPicture, About: "a whole run shows no picture"},
	}
	if strings.HasPrefix(b.Name, "arduboy") {
		faults = append(faults, core.Label{Name: noFlashData, About: "a game for the FX runs without its flash data"})
	}
	return append(faults, b.Faults()...)
}

// namesOlderFault reports whether a name is closed to the user's invariants. Those
// of the faults that came later stay open, since project files may have taken them.
func (m *Machine) namesOlderFault(name string) bool {
	switch name {
	case nullPointer, aborted, hang, noPicture, noFlashData, feedback.Stuck, core.SetInvariant, core.ExpectInvariant:
		return false
	}
	return m.spec.Checks(name)
}

// faultWatch is what the machine knows of its faults. No snapshot holds it.
type faultWatch struct {
	allowances allowances
	darkness   darkness
	sanitizer  *sanitizer.Sanitizer // or nil
}

// watchForFaults adds the checks that need more than the chip. It follows assemble.
func (m *Machine) watchForFaults(img *image.Image) {
	if m.hasBootloader() {
		m.chip.AddBootloader()
	}
	m.chip.AllowFaults(m.allowingRestarts(img))
	m.trapAborts(img)
	m.checks = append(m.checks, newHangCheck(m, img))
	if runtime.GOOS != "js" && m.settings.Sanitize { // a published page is smaller without it
		m.attachSanitizer(img)
	}
}

func (m *Machine) reportChipFaults() {
	for _, f := range m.chip.Output().Faults {
		place := m.symbols.Describe(f.PC)
		message := f.Message + ", in " + place
		if f.Caller != 0 {
			place = m.symbols.Describe(f.Caller)
			message += ", called from " + place
		}
		if !f.Kind.BlamesInstruction() {
			place = ""
		}
		m.violate(f.Moment, core.Violation{Name: string(f.Kind), Message: message, Place: place})
	}
}

// fault adds a violation that is noticed now.
func (m *Machine) fault(name, format string, args ...any) {
	m.faultAt(m.chip.Moment(), name, format, args...)
}

// faultAt is fault for something that happened earlier in the frame.
func (m *Machine) faultAt(moment output.Moment, name, format string, args ...any) {
	m.violate(moment, core.Violation{Name: name, Message: fmt.Sprintf(format, args...)})
}

// violate adds a violation to the frame, unless the user allows it or the same line has just had it.
func (m *Machine) violate(moment output.Moment, v core.Violation) {
	if m.spec.Checks(v.Name) && (v.Place == "" || !slices.ContainsFunc(m.frame.Violations, v.Same)) {
		v.Frame = m.frameNumber
		m.frame.Violations = append(m.frame.Violations, v)
		m.noteMoment(moment)
	}
}
