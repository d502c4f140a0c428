package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

const (
	// hotVisits is how often the reference path comes to an address before a block
	// is made for it. Most of an image runs too seldom to repay translation.
	hotVisits = 64
	// hotVisitsInside is the same for an address inside a block, from which the
	// reference path has only a few steps to go. An interrupt may return to any of them.
	hotVisitsInside = 8 * hotVisits
	// warmVisits is enough for an address that a new block leads to. Blocks that
	// are made together cost less, and can jump straight to each other.
	warmVisits = 16
	// tailCycles is about how far before an event a block stops for want of time.
	tailCycles       = 16
	minSkippedCycles = 512
	// frequentInterruptCycles is the gap between interrupts below which precise
	// blocks save more steps of the reference path than their checks cost.
	frequentInterruptCycles = 2048
	// maxBatchBlocks keeps every jump within reach on every host.
	maxBatchBlocks = 48
)

// A translation is the blocks and shortcuts for one way of running a program.
// Any address can start one, so an interrupt may return into the middle of another.
// It is the [ir.Source] of its own blocks.
type translation struct {
	chip      *Chip
	pace      pace
	options   ir.Options
	backend   ir.Backend // nil until there is a block
	state     *ir.State
	sites     []site     // by address
	shortcuts []shortcut // the first is nil
}

type translations [variantCount][paceCount]*translation

// A variant is a set of the things that blocks do only where needed, since they cost time.
type variant uint8

const (
	tracing variant = 1 << iota // they give a fuzzer feedback
	precise                     // as in [ir.Options]
	variantCount
)

// A pace says how blocks treat spin loops.
type pace uint8

const (
	working      pace = iota // the CPU is in none
	skippingLaps             // they stop at the end of each lap, which may let the chip skip the rest
	runningLaps              // the next event is less than minSkippedCycles away, so that would not pay
	paceCount
)

// A site is what is known about an address.
type site struct {
	shortcut    uint16 // its index in shortcuts
	entryCycles uint16 // the least budget with which to start a burst here, or zero for never
	visits      uint16
	isInside    bool // it is part of a block that starts elsewhere
	searched    bool // for a shortcut
	settled     bool // it has a block, or can have none
	hasBlock    bool
}

// translation returns the one that suits the code now running.
func (c *Chip) translation() *translation {
	return c.translationFor(c.variant(), c.pace(maxBurstCycles))
}

func (c *Chip) variant() (v variant) {
	if c.traces() {
		v |= tracing
	}
	if c.interruptGapCycles < frequentInterruptCycles && c.steady == nil {
		v |= precise
	}
	return v
}

func (c *Chip) pace(budgetCycles uint64) pace {
	switch {
	case c.spin == notSpinning:
		return working
	case c.spin == spinning && budgetCycles < minSkippedCycles:
		return runningLaps
	}
	return skippingLaps
}

func (c *Chip) translationFor(v variant, pace pace) *translation {
	if t := c.translations[v][pace]; t != nil {
		return t
	}
	return c.newTranslation(v, pace)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (c *Chip) newTranslation(v variant, pace pace) *translation {
	spinning := pace != working
	t := &translation{chip: c, pace: pace, sites: make([]site, len(c.program.instructions)), shortcuts: []shortcut{nil}}
	c.translations[v][pace] = t
	t.options.Spinning = spinning
	t.options.StartsSpins = !spinning && c.steady == nil // the steady clock must see every lap
	t.options.Precise = v&precise != 0
	if v&tracing != 0 {
		t.options.Hits = hitsPerPass(spinning)
	}
	t.options.Layout = &ir.Layout{
		RAMStart:     c.ramStart,
		RAMEnd:       c.ramEnd,
		WatchedStart: c.policy.watchedStart,
		WatchedBytes: c.policy.watchedBytes,
		ProgramWords: len(c.program.instructions),
		Flash:        c.program.flash,
		SPMControl:   uint16(c.model.SPMControl),
		SPIStatus:    uint16(c.model.SPI.Control) + 1,
		SPIData:      uint16(c.model.SPI.Control) + 2,
	}
	if c.video != nil && c.video.exists == 0xFF {
		t.options.Layout.VideoPort = uint16(c.video.data)
		t.options.Layout.VideoPins = uint16(c.video.pin)
		t.options.Layout.VideoMask = c.video.videoMask
	}
	if u := c.videoUSART; u != nil {
		t.options.Layout.ShifterStatus = uint16(u.spec.A)
		t.options.Layout.ShifterData = uint16(u.spec.Data)
	}
	return t
}

// forgetTranslations must follow any change to which instructions are marked alone.
func (c *Chip) forgetTranslations() { c.translations = translations{} }

// visit counts a visit to an address that is not settled.
func (t *translation) visit(pc uint16, budgetCycles uint64) {
	t.shortcutAt(pc)
	if budgetCycles <= tailCycles {
		return // the reference path is here only because no block fits
	}
	site := &t.sites[pc]
	site.visits++
	if site.visits >= hotVisitsInside || site.visits >= hotVisits && !site.isInside || t.chip.policy.eager {
		t.add(t.translateFrom(pc))
	}
}

// translateFrom returns the block at an address, and those of the warm code that it leads to.
func (t *translation) translateFrom(start uint16) []*ir.Block {
	var blocks []*ir.Block
	for queue := []uint16{start}; len(queue) > 0 && len(blocks) < maxBatchBlocks; queue = queue[1:] {
		pc := queue[0]
		site := &t.sites[pc]
		if site.settled || pc != start && site.visits < warmVisits {
			continue
		}
		block := ir.Translate(t, pc, t.options)
		t.shortcutAt(pc)
		site.settled = true
		if block != nil {
			site.hasBlock = true
			if block.MaxCycles >= minBurstCycles || !block.EndsInStop() || t.chip.policy.eager {
				site.entryCycles = uint16(max(block.EntryCycles, minBurstCycles) + 1)
			}
			blocks = append(blocks, block)
			queue = append(queue, block.Successors()...)
		}
	}
	for _, block := range blocks {
		for _, pc := range block.Addresses {
			t.sites[pc].isInside = true
		}
	}
	return blocks
}

func (t *translation) add(blocks []*ir.Block) {
	if len(blocks) == 0 {
		return
	}
	if t.backend == nil {
		t.backend = t.chip.policy.newBackend(t.options.Layout)
		t.state = t.backend.State()
		t.state.Forecasts = &t.chip.forecasts.byAddress
		t.state.Data = (*ir.Data)(&t.chip.data)
	}
	if err := t.backend.Add(blocks); err != nil {
		// Native code has run out of memory. The portable back end needs none of its kind.
		t.chip.policy.portable = true
		t.backend = nil
		clear(t.sites)
		t.shortcutAt(t.chip.pc)
	}
}

// permits reports whether the fast path may execute the instruction at an address.
func (t *translation) permits(pc uint16) bool {
	p := t.chip.program
	in := p.at(pc)
	if in.alone || t.options.Spinning && !in.idle {
		return false
	}
	if (in.Op.Jumps() || in.Op.Calls() || in.Op.Branches()) && (in.K == 0 || !p.contains(in.K)) {
		return false
	}
	goesOn := !in.Op.Jumps() && in.Op != isa.RET
	farthest := int(pc) + int(in.Words) + 2*oneIf(in.Op.Skips())
	return !goesOn || farthest < len(p.instructions)
}

// Allows implements [ir.Source]. A block ends where a shortcut does better. That of
// a poll matters only where a block stops anyway.
func (t *translation) Allows(pc uint16) bool {
	if !t.permits(pc) {
		return false
	}
	if _, counts := t.chip.countdownAt(pc); counts {
		return t.Countdown(pc) != nil
	}
	_, scans := t.shortcutAt(pc).(*scan)
	return !scans
}

// Countdown implements [ir.Source]. The steady clock must see every delay for itself.
func (t *translation) Countdown(pc uint16) *ir.SkipCount {
	loop, counts := t.shortcutAt(pc).(*countdown)
	if !counts || t.chip.steady != nil || loop.size > 1 && loop.step > 1 {
		return nil
	}
	op := &ir.SkipCount{Step: int(loop.step), LastCount: int(loop.lastCount), LapCycles: int(loop.lapCycles)}
	for _, register := range loop.counter() {
		op.Counter = append(op.Counter, ir.Byte(register))
	}
	return op
}

// ClosesSpin implements [ir.Source].
func (t *translation) ClosesSpin(pc uint16) bool {
	return t.chip.program.at(pc).closesSpin && t.pace != runningLaps
}

// Instruction implements [ir.Code].
func (p *program) Instruction(pc uint16) isa.Instruction { return p.at(pc).Instruction }

// The rest of [ir.Source].

func (t *translation) Instruction(pc uint16) isa.Instruction { return t.chip.program.Instruction(pc) }
func (t *translation) Idles(pc uint16) bool                  { return t.chip.program.at(pc).idle }
func (t *translation) HasBlock(pc uint16) bool               { return t.sites[pc].hasBlock }

// ReadsFrom implements [ir.Source]. The steady clock must see every access to a peripheral.
func (t *translation) ReadsFrom(address uint16) (_ ir.Byte, isPlain bool) {
	if c := t.chip; c.inIO(address) && c.io[address].readsFrom != 0 && c.steady == nil {
		return ir.Byte(c.io[address].readsFrom), true
	}
	return ir.Byte(address), t.chip.readsPlainly(address)
}

// WritesTo implements [ir.Source].
func (t *translation) WritesTo(address uint16) (_ ir.Byte, isPlain bool) {
	if c := t.chip; c.inIO(address) && c.io[address].writesTo != 0 && c.steady == nil {
		return ir.Byte(c.io[address].writesTo), true
	}
	return ir.Byte(address), t.chip.writesPlainly(address)
}
