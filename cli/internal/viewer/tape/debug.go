package tape

import (
	"slices"
	"sync"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/internal/probe"
)

// CanDebug reports whether the machine can say which code did what.
func (t *Tape) CanDebug() bool {
	_, can := t.tail.machine.(probe.Machine)
	return can
}

// Debugger returns what opens a debugger on the tape as it is now. That shares
// nothing with the tape, so another goroutine may call it and use the result.
// While the tape stays the same it gives the same debugger, with its checkpoints.
func (t *Tape) Debugger() func() (*debugger.Session, error) {
	if t.openDebugger == nil {
		frozen := Tape{inputs: slices.Clone(t.inputs), frames: t.frames}
		t.openDebugger = sync.OnceValues(func() (*debugger.Session, error) {
			return debugger.New(t.recorded, t.open, frozen.frames, frozen.InputAt)
		})
	}
	return t.openDebugger
}
