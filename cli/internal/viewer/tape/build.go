package tape

import (
	"errors"
	"reflect"

	"github.com/vblank/vblank/core"
)

// ErrRebuilt says that a target is no longer the build that a tape plays.
var ErrRebuilt = errors.New("the target has been rebuilt since these frames were shown")

// Opener returns an opener that gives the very machine that the tape plays, or else [ErrRebuilt].
func (t *Tape) Opener() core.Opener { return t.open }

// onlyLike guards against a rebuild, since an opener reads the firmware anew at each call.
func onlyLike(shown core.Setup, open core.Opener) core.Opener {
	return func(recorded core.Setup) (core.Machine, error) {
		m, err := open(recorded)
		if err == nil && !reflect.DeepEqual(m.Setup(), shown) {
			return nil, ErrRebuilt
		}
		return m, err
	}
}
