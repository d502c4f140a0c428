package board

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/device"
)

// trialCycles is long enough for a game to show a picture and use its other devices.
const trialCycles = 4 * core.ClockHz

// Suits runs a program with nobody playing. It reports whether that shows a
// picture, and gives no device a sign of being built for another board. The
// board cannot be used again.
func (b *Board) Suits(program []byte) bool {
	t := &trial{}
	config := avr.Config{Model: b.Chip, Flash: program}
	chip, err := device.Assemble(t, core.Setup{TimeoutCycles: b.TimeoutCycles}, config, b.Devices)
	if err != nil {
		return false
	}
	t.chip = chip
	for _, button := range b.Buttons {
		chip.Drive(button.Pin, true)
	}
	for _, d := range b.Devices {
		d.PowerOn()
	}
	shown := false
	for t.frameCycle < trialCycles && !t.misfit {
		var frame core.Frame
		chip.Run(t.frameCycle + uint64(b.TimeoutCycles))
		t.frameCycle = chip.Cycle()
		for _, d := range b.Devices {
			d.Finish(&frame)
		}
		chip.Output().Clear()
		shown = shown || frame.Picture.Width > 0
	}
	return shown && !t.misfit
}

// A trial is a [device.Machine] that heeds only signs of the wrong board.
type trial struct {
	chip       *avr.Chip
	frameCycle uint64
	misfit     bool
}

func (t *trial) EndFrame(uint64)              { t.chip.StopAt(0) }
func (t *trial) FrameCycle() uint64           { return t.frameCycle }
func (t *trial) Misfit(string)                { t.misfit = true }
func (t *trial) Doubt(string)                 {}
func (t *trial) Warn(string)                  {}
func (t *trial) Fault(string, string, ...any) {}
func (t *trial) LineBegan()                   {}
func (t *trial) IsVideo(uint8) bool           { return false }
func (t *trial) Describe(uint32) string       { return "" }
