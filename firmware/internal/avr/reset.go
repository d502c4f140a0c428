package avr

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/output"
)

// The bootloader of a chip with USB stays in control after a watchdog reset if
// it finds a key in RAM. Caterina looks for it at a fixed address, and its
// successors at the end of RAM.
const (
	bootKey        = 0x7777
	bootKeyAddress = 0x0800
)

// bootEntries are where programs enter bootloaders, in bytes before the end of
// flash: at the start of one of each usual size, and at the Gamebuino's loader.
var bootEntries = []int{4096, 3072, 2048, 1024, 512, 4}

// No bootloader is emulated, so a chip that has entered one does nothing until a power cycle.
type bootloader struct {
	exists bool
	state  struct{ isCalled, isEntered bool }
}

// AddBootloader lets the program leave for a bootloader. Without one, that is a fault.
func (c *Chip) AddBootloader() {
	c.bootloader.exists = true
	c.cpu.MayLeave = func(op isa.Op, target uint16) bool {
		deliberate := op.Jumps() || op.Calls() || op == isa.IJMP || op == isa.ICALL
		if !deliberate || !slices.Contains(bootEntries, c.cpu.Model.FlashBytes-int(isa.ByteAddress(target))) {
			return false
		}
		c.bootloader.state.isCalled = true
		c.cpu.ResetDue = true
		return true
	}
}

// InBootloader reports whether the program has handed the chip to its bootloader on purpose.
func (c *Chip) InBootloader() bool { return c.bootloader.state.isEntered }

// WasResetByWatchdog reports whether the chip's reset flags say so.
func (c *Chip) WasResetByWatchdog() bool {
	return c.cpu.Data[c.cpu.Model.ResetFlags]&bus.WatchdogReset != 0
}

// reset is called between instructions, after the watchdog's time-out or a jump to the bootloader.
func (c *Chip) reset() {
	b := &c.cpu.Bus
	hasKey := b.Model.USB != nil && (b.Data.Word(bootKeyAddress) == bootKey || b.Data.Word(b.RAMEnd-1) == bootKey)
	deliberate := c.bootloader.state.isCalled || c.bootloader.exists && hasKey
	if !deliberate {
		c.cpu.Report(output.WatchdogReset, 0, func() string { return "the watchdog reset the chip" })
	}
	causes := &b.Data[b.Model.ResetFlags]
	c.parts.Pins.Change(b.Now, func() { c.cpu.Reset(*causes&0x1F | bus.WatchdogReset) })
	if deliberate {
		*causes = 0
		c.parts.Watchdog.Stop()
		c.bootloader.state.isEntered = true
		c.cpu.Asleep = true
	}
}
