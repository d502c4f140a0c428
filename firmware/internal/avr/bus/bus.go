// Package bus is what the CPU and the peripherals share: the data space, the
// scheduler and the output. It is all that a peripheral sees of the chip.
//
// An I/O register is a byte of the data space until a peripheral gives it hooks.
// An instruction reads a register in its last cycle, and its write takes effect as
// that cycle ends. All events that are due by then have fired before a hook is called.
package bus

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/sched"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// A Bus connects the parts of one chip.
type Bus struct {
	sched.Scheduler
	Model            *mcu.Model
	RAMStart, RAMEnd uint16
	// LastLoad is the address in SRAM that the CPU last read through a pointer. It
	// tells a television which bytes its pixels came from.
	LastLoad uint16
	// ResetDue has the chip reset before the next instruction.
	ResetDue bool
	// Timing, unless nil, sets the time for each access to an I/O register.
	Timing Timing
	Output output.Output

	// These hold the chip's state besides its memories, by when it is lost.
	UntilReset, UntilPowerOff, Lasting snapshot.Set

	onReset   []Hook
	onRefresh []func()
	standing  []uint8 // the addresses that have a value forecast
	IO        [0x100]Register
	Data      isa.Data
}

// Timing is a clock on which an access does not happen in the cycle that its instruction has reached.
type Timing interface {
	BeforeRead(address uint8)
	BeforeWrite(address uint8)
}

// Init makes a zero Bus one with nothing on it.
func (b *Bus) Init(model *mcu.Model) {
	b.Model = model
	b.RAMStart, b.RAMEnd = uint16(model.RAMStart), uint16(model.RAMEnd)
	b.KeepIn(&b.UntilReset, &b.UntilPowerOff)
	snapshot.Keep(&b.UntilReset, &b.LastLoad)
	snapshot.Keep(&b.UntilReset, &b.ResetDue)
}

// OnReset calls a hook after each reset, when the I/O registers and all state in UntilReset are zero.
func (b *Bus) OnReset(h Hook) { b.onReset = append(b.onReset, h) }

// OnRefresh calls a function after a reset or a restore, to drop what was worked out from the old state.
func (b *Bus) OnRefresh(forget func()) { b.onRefresh = append(b.onRefresh, forget) }

// The causes of a reset, as MCUSR shows them.
const (
	PowerOnReset  = 1 << 0
	WatchdogReset = 1 << 3
)

// Reset restarts all that is on the bus, with some causes in the reset flags. It leaves RAM alone.
func (b *Bus) Reset(causes byte) {
	b.UntilReset.Clear()
	b.Scheduler.Refresh()
	clear(b.Data[isa.IOStart:b.RAMStart])
	b.Data[b.Model.ResetFlags] = causes
	for _, reset := range b.onReset {
		reset(b.Now)
	}
	b.Refresh()
}

// Refresh must follow the restoring of a snapshot.
func (b *Bus) Refresh() {
	b.Scheduler.Refresh()
	for _, forget := range b.onRefresh {
		forget()
	}
}

// RAM returns the data space as far as the chip has one.
func (b *Bus) RAM() []byte { return b.Data[:int(b.RAMEnd)+1] }

// InSRAM reports whether an address is in SRAM.
func (b *Bus) InSRAM(address uint16) bool { return b.RAMStart <= address && address <= b.RAMEnd }

// InIO reports whether an address is that of an I/O register.
func (b *Bus) InIO(address uint16) bool { return isa.IOStart <= address && address < b.RAMStart }

// Bits names some bits of a register.
func Bits(address uint8, mask byte) mcu.Bits { return mcu.Bits{Address: address, Mask: mask} }

// Field returns some bits, shifted down. Like IsSet, Set and Unset, it calls no hook.
func (b *Bus) Field(field mcu.Bits) byte { return field.Of(b.Data[field.Address]) }

// IsSet reports whether any of some bits is set.
func (b *Bus) IsSet(field mcu.Bits) bool { return b.Data[field.Address]&field.Mask != 0 }

// Set sets some bits.
func (b *Bus) Set(field mcu.Bits) { b.Data[field.Address] |= field.Mask }

// Unset clears some bits.
func (b *Bus) Unset(field mcu.Bits) { b.Data[field.Address] &^= field.Mask }

// AddSource connects an interrupt that is requested while its flag is set, and whose
// handler clears the flag. The caller may change either in the source.
func (b *Bus) AddSource(interrupt mcu.Interrupt) *sched.Source {
	b.AfterWrite(func(uint64) { b.Enable(interrupt.Vector, b.IsSet(interrupt.Enable)) }, interrupt.Enable)
	flag := interrupt.Flag
	source := b.Source(interrupt.Vector)
	source.Requested = func() bool { return b.IsSet(flag) }
	source.Entered = func() { b.Unset(flag) }
	return source
}

// AddInterrupt is AddSource for the usual flag, which the program clears by writing a one.
func (b *Bus) AddInterrupt(interrupt mcu.Interrupt) *sched.Source {
	b.IO[interrupt.Flag.Address].Flags |= interrupt.Flag.Mask
	return b.AddSource(interrupt)
}
