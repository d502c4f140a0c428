package avr

import (
	"errors"
	"os"
	"sync"

	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/native"
	"github.com/vblank/vblank/firmware/internal/avr/portable"
)

// portableVariable, in the environment, turns native code off if it is not empty.
const portableVariable = "VBLANK_PORTABLE"

// CheckNative returns nil if chips run native code, and otherwise says why they do not.
var CheckNative = sync.OnceValue(func() error {
	if os.Getenv(portableVariable) != "" {
		return errors.New(portableVariable + " is set")
	}
	return native.Check()
})

// A translationPolicy says how and when a chip's code is translated. It changes
// only the speed, and only tests have a reason to set it.
type translationPolicy struct {
	portable bool
	eager    bool // code is translated on its first visit

	watchedStart, watchedBytes uint16 // as in ir.Layout
}

func (p translationPolicy) newBackend(layout *ir.Layout) ir.Backend {
	if !p.portable && CheckNative() == nil {
		if backend, err := native.New(layout); err == nil {
			return backend
		}
	}
	return portable.New(layout)
}
