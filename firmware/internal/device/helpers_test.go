package device

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// A bench is a [Machine] whose test drives a device in place of the chip.
type bench struct {
	Machine
	cycle, frameCycle uint64
	ended             bool
	warned            []string
}

func (b *bench) EndFrame(cycle uint64) {
	b.ended = true
	b.frameCycle = cycle
}

func (b *bench) FrameCycle() uint64  { return b.frameCycle }
func (b *bench) Warn(warning string) { b.warned = append(b.warned, warning) }
func (b *bench) Misfit(sign string)  { b.Warn(sign) }

func (b *bench) wait(milliseconds uint64) { b.cycle += milliseconds * millisecondCycles }

func (b *bench) connect(t *testing.T, d Device, revision int) {
	t.Helper()
	setup := core.Setup{Revision: revision, TimeoutCycles: 250 * millisecondCycles}
	_, err := Assemble(b, setup, avr.Config{Model: mcu.ATmega32U4()}, []Device{d})
	require.NoError(t, err)
	d.PowerOn()
}
