package firmware

import (
	"fmt"
	"runtime"

	"github.com/vblank/vblank/firmware/internal/avr"
)

// Engine says, for people, how this program runs firmware: as native code or, and
// then why, on the portable path. The frames are the same either way.
func Engine() string {
	if err := avr.CheckNative(); err != nil {
		return fmt.Sprintf("the portable path (%v)", err)
	}
	return "native " + runtime.GOARCH + " code"
}
