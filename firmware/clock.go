package firmware

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/device"
	"github.com/vblank/vblank/firmware/internal/snapshot"
	"github.com/vblank/vblank/firmware/settings"
)

// The seed gives the timers a head start of up to so many cycles. That is 131
// values of millis, and still lets the first picture come before the time-out. A
// television's frames do not wait for the program, so there it is part of one.
const (
	maxHeadStartCycles           = 1 << 21
	maxTelevisionHeadStartCycles = 1 << 16
)

func (m *Machine) chooseClock(config *avr.Config) {
	if m.settings.Clock == settings.Exact {
		return
	}
	pace := &paceCheck{machine: m}
	m.checks = append(m.checks, pace)
	config.Steady = &avr.Steady{HeadStart: m.headStartCycles, OnStall: pace.warnOfStall}
	for _, name := range m.board.VideoInterrupts {
		config.Steady.VideoVectors |= 1 << m.board.Chip.Vector(name)
	}
	if speaker := board.Find[*device.Speaker](m.board); speaker != nil {
		config.Steady.Speakers = speaker.Pins[:]
	}
}

// checkClock says what the steady clock cannot do for a television.
func (m *Machine) checkClock() error {
	tv := m.board.Television()
	if tv == nil || !m.chip.IsSteady() {
		return nil
	}
	handled := func(name string) bool { return m.chip.Handles(m.board.Chip.Vector(name)) }
	if !slices.ContainsFunc(m.board.VideoInterrupts, handled) {
		return errors.New("clock: the steady clock needs the picture to be drawn by an interrupt, and the image has no handler for the " +
			"board's; name yours under video.interrupts, or use the exact clock")
	}
	if tv.SleepsEachLine {
		m.warn("work takes no time on the steady clock, so it cannot break cpu-budget; a recording fails instead when its frames become late")
	}
	return nil
}

// headStartCycles is zero for seed 0, which so keeps closest to the exact clock.
func (m *Machine) headStartCycles() uint64 {
	cycles := uint64(m.powered.rand)
	switch {
	case m.setup.Seed == 0:
		return 0
	case m.board.Television() != nil:
		return cycles % maxTelevisionHeadStartCycles
	}
	return cycles % maxHeadStartCycles
}

// maxUnpacedPictures is more than a game draws in a row while it starts or changes scene.
const maxUnpacedPictures = 30

// A paceCheck finds a game whose only brake is the time that its work takes.
type paceCheck struct {
	machine *Machine
	unpaced struct {
		pictures int // that have changed since the program last waited
		lastHash uint64
	}
	warnedOfStall bool
}

func (p *paceCheck) powerOn() { p.unpaced.pictures = 0 }

func (p *paceCheck) finish(frame *core.Frame) {
	if p.machine.chip.TakeWaited() {
		p.unpaced.pictures = 0
		return
	}
	if hash := xxh3.Hash(frame.Picture.Bits); hash != p.unpaced.lastHash {
		p.unpaced.lastHash = hash
		p.unpaced.pictures++
	}
	if p.unpaced.pictures == maxUnpacedPictures {
		p.machine.warn("the steady clock cannot serve this game: it moves without sleeping, watching a clock or delaying, " +
			"so it runs too fast when work takes no time; use the exact clock")
	}
}

func (p *paceCheck) warnOfStall() {
	if p.warnedOfStall {
		return
	}
	p.warnedOfStall = true
	m := p.machine
	m.warn(fmt.Sprintf("the steady clock cannot serve every frame: the program ran for a second without waiting, "+
		"so time had to follow its cycles, and a rebuild may change what comes after; first seen in frame %d, in %s", m.frameNumber, m.symbols.Describe(m.chip.PC())))
}

func (p *paceCheck) snapshot(dst []byte) []byte { return snapshot.Append(dst, &p.unpaced) }

func (p *paceCheck) restore(r *snapshot.Reader) { snapshot.Read(r, &p.unpaced) }
