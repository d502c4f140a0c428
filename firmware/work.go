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

// nameWaits tells the chip of the board's wait functions and the user's, who may
// give an address where the image has no symbols.
func (m *Machine) nameWaits(config *avr.Config, names []string) {
	for _, name := range m.board.WaitFunctions {
		m.nameWait(config, name)
	}
	for _, name := range names {
		address, err := strconv.ParseUint(name, 0, 31)
		if err == nil && address%2 == 0 && int(address) < m.board.Chip.FlashBytes {
			config.Wait = append(config.Wait, uint32(address))
		} else if !m.nameWait(config, name) {
			// No error: it changes no frame, and one build in a bisection may lack it.
			m.warn(fmt.Sprintf("wait: the image has no function %q; one that was inlined is found only in a build with -gdwarf-2", name))
		}
	}
}

func (m *Machine) nameWait(config *avr.Config, name string) (found bool) {
	entries := m.symbols.Entries(name)
	inlined := m.symbols.InlinedRanges(name)
	config.Wait = append(config.Wait, entries...)
	for _, code := range inlined {
		config.InlinedWait = append(config.InlinedWait, avr.CodeRange(code))
	}
	return len(entries)+len(inlined) > 0
}

func (m *Machine) isVideo(vector uint8) bool { return m.videoVectors>>vector&1 != 0 }

// countWork divides the frame into video, waiting and work.
func (m *Machine) countWork(before *avr.Counters) {
	after := m.chip.Counters()
	video := 0
	handlers := 0
	for vector := range m.board.Chip.Vectors {
		if cycles := int(after.Interrupt[vector] - before.Interrupt[vector]); m.isVideo(uint8(vector)) {
			video += cycles
		} else {
			handlers += cycles
		}
	}
	main := int(after.Work - before.Work)
	named := int(after.Sleep - before.Sleep + after.Wait - before.Wait)
	spin := int(after.Spin - before.Spin)
	free := main + handlers + named + spin
	if m.chip.IsSteady() { // where work is no part of the frame's length
		free = max(m.frame.DurationCycles-video, 0)
	}
	work := handlers + main - m.keyWait.take(m, before.Work, after.Work)
	m.frame.Work = core.Work{Cycles: work, BudgetCycles: free, Basis: core.Unknown}

	// A sleep or a named function is beyond doubt, however short. Spinning may be
	// no more than feeding a display controller.
	if named > 0 || spin > free/minWaitingPart && m.board.Television() != nil {
		m.powered.countedFrames = trustedFrames
	}
	if m.powered.countedFrames > 0 {
		m.frame.Work.Basis = core.Counted
		if !m.keyWait.ongoing {
			m.powered.countedFrames--
		}
	}
}
