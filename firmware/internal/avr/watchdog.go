package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// Bits of WDTCSR.
const (
	watchdogFlag      = 1 << 7
	watchdogInterrupt = 1 << 6
	watchdogLong      = 1 << 5
	watchdogUnlocked  = 1 << 4
	watchdogEnable    = 1 << 3
	watchdogPrescaler = 7
)

const watchdogUnlockedCycles = 4

// watchdog is the watchdog timer.
type watchdog struct {
	*watchdogState
	chip              *Chip
	spec              mcu.Watchdog
	control           *byte
	relocked, expired event
}

type watchdogState struct {
	restartedAt uint64
	// The program has jumped to the bootloader, which takes over between instructions.
	callsBootloader bool
	inBootloader    bool
}

func (c *Chip) wireWatchdog(spec mcu.Watchdog) {
	w := &watchdog{watchdogState: &c.watchdogState, chip: c, spec: spec, control: &c.data[spec.Control]}
	w.relocked = c.newEvent(func(uint64) { *w.control &^= watchdogUnlocked })
	w.expired = c.newEvent(w.expire)
	c.io[spec.Control].write = w.writeControl
	if spec.Vector != 0 {
		interrupt := mcu.Interrupt{Vector: spec.Vector, Flag: bitsAt(spec.Control, watchdogFlag), Enable: bitsAt(spec.Control, watchdogInterrupt)}
		c.wireInterrupt(interrupt).entered = w.lastWarning
	}
	c.resets = append(c.resets, func() { w.writeControl(0, c.cycle) })
	c.dog = w
}

func (w *watchdog) resets() bool { return *w.control&watchdogEnable != 0 }

func (w *watchdog) running() bool { return *w.control&(watchdogEnable|watchdogInterrupt) != 0 }

func (w *watchdog) writeControl(value byte, at uint64) {
	c := w.chip
	was := *w.control
	if !w.running() {
		w.restartedAt = at
	}
	if c.model.Classic {
		value &= watchdogUnlocked | watchdogEnable | watchdogPrescaler
	} else if c.data[c.model.ResetFlags]&watchdogReset != 0 {
		value |= watchdogEnable
	}
	unlocks := value&(watchdogUnlocked|watchdogEnable) == watchdogUnlocked|watchdogEnable
	if was&watchdogUnlocked == 0 {
		// While locked it cannot be turned off, nor on newer chips be retimed.
		value |= was & watchdogEnable
		if timing := byte(watchdogLong | watchdogPrescaler); !c.model.Classic {
			value = value&^timing | was&timing
		}
	}
	c.storeRegister(w.spec.Control, withBits(value, watchdogUnlocked, unlocks))
	if unlocks {
		c.book(w.relocked, at+watchdogUnlockedCycles+1)
	}
	w.bookExpiry(at)
}

func (w *watchdog) restart(at uint64) {
	w.chip.catchUp(at)
	w.restartedAt = at
	w.bookExpiry(at)
}

func (w *watchdog) bookExpiry(now uint64) {
	if !w.running() {
		w.chip.book(w.expired, never)
		return
	}
	// The time-out is a tap on a counter, so a shorter one waits for that tap's next turn.
	periodCycles := w.spec.ShortestCycles << (*w.control&watchdogPrescaler | *w.control&watchdogLong>>2)
	w.chip.book(w.expired, now+periodCycles-(now-w.restartedAt)%periodCycles)
}

func (w *watchdog) expire(at uint64) {
	warnedInVain := w.resets() && *w.control&watchdogFlag != 0
	if *w.control&watchdogInterrupt == 0 || warnedInVain {
		w.chip.resetDue = true
		return
	}
	*w.control |= watchdogFlag
	w.bookExpiry(at)
}

// lastWarning makes the next time-out a reset, if resets are enabled.
func (w *watchdog) lastWarning() {
	if w.resets() {
		*w.control &^= watchdogInterrupt
		w.chip.enabled &^= 1 << w.spec.Vector
	}
}

// resetChip is called between instructions, after a time-out or a jump to the bootloader.
func (w *watchdog) resetChip() {
	c := w.chip
	deliberate := w.callsBootloader || c.hasBootKey()
	if !deliberate && c.firstFault(WatchdogReset) {
		c.fault(WatchdogReset, 0, "the watchdog reset the chip")
	}
	c.changePorts(c.cycle, func() { c.reset(c.data[c.model.ResetFlags]&0x1F | watchdogReset) })
	if deliberate {
		c.enterBootloader()
	}
}
