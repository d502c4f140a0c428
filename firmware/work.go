package firmware

import (
	"fmt"
	"strconv"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
)

// A program that has not been seen to wait for a second is more likely waiting
// in a way that looks like work than working all the time. Polling the ADC does
// not show how it waits, so only an eighth of a frame's free time or more counts.
const (
	trustedFrames  = 60
	minWaitingPart = 8
)

// waitEntries returns the addresses of the board's wait functions and the
// user's, who may give an address where the image has no symbols.
func (m *Machine) waitEntries(names []string) []uint32 {
	var entries []uint32
	for _, name := range m.board.WaitFunctions {
		entries = append(entries, m.symbols.Entries(name)...)
	}
	for _, name := range names {
		found := m.symbols.Entries(name)
		if address, err := strconv.ParseUint(name, 0, 31); err == nil && address%2 == 0 && int(address) < m.board.Chip.FlashBytes {
			found = []uint32{uint32(address)}
		}
		if len(found) == 0 {
			// No error: it changes no frame, and one build in a bisection may have inlined it.
			m.warn(fmt.Sprintf("wait: the image has no function %q; if it was inlined, mark it noinline", name))
		}
		entries = append(entries, found...)
	}
	return entries
}

func (m *Machine) isVideo(vector uint8) bool { return m.videoVectors>>vector&1 != 0 }

// countWork divides the frame into video, waiting and work.
func (m *Machine) countWork(before *avr.Counters) {
	after := m.chip.Counters()
	work := int(after.Work - before.Work)
	for vector := range m.board.Chip.Vectors {
		if !m.isVideo(uint8(vector)) {
			work += int(after.Interrupt[vector] - before.Interrupt[vector])
		}
	}
	named, spin := int(after.Sleep-before.Sleep+after.Wait-before.Wait), int(after.Spin-before.Spin)
	free := work + named + spin
	m.frame.Work = core.Work{Cycles: work, BudgetCycles: free, Basis: core.Unknown}

	// A sleep or a named function is beyond doubt, however short. Spinning may be
	// no more than feeding an OLED.
	if named > 0 || spin > free/minWaitingPart && m.board.Television() != nil {
		m.powered.countedFrames = trustedFrames
	}
	if m.powered.countedFrames > 0 {
		m.powered.countedFrames--
		m.frame.Work.Basis = core.Counted
	}
}
