package jit

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

const (
	// hotVisits is how often the interpreter comes to an address before a block
	// is made for it. Most of an image runs too seldom to repay translation.
	hotVisits = 64
	// hotVisitsInside is the same for an address inside a block, from which the
	// interpreter has only a few steps to go. An interrupt may return to any of them.
	hotVisitsInside = 8 * hotVisits
	// warmVisits is enough for an address that a new block leads to. Blocks that
	// are made together cost less, and can jump straight to each other.
	warmVisits = 16
	// tailCycles is about how far before an event a block stops for want of time.
	tailCycles = 16
	// spacingCycles is the usual distance between two checks of the budget.
	spacingCycles = 12
	// maxBatchBlocks keeps every jump within reach on every host.
	maxBatchBlocks = 48
)

// A translation is the blocks and shortcuts for one way of running a program.
// Any address can start one, so an interrupt may return into the middle of another.
// It is the [ir.Source] of its own blocks.
type translation struct {
	*Cache
	tools     []Tool
	pace      pace
	options   ir.Options
	backend   ir.Backend // nil until code is hot
	state     *ir.State
	sites     []site     // by address
	shortcuts []shortcut // the first is nil
}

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

func (k *Cache) addTranslation(v variant, p pace) *translation {
	t := &translation{Cache: k, tools: k.jit.tools, pace: p, sites: make([]site, len(k.cpu.Program.Instructions)), shortcuts: []shortcut{nil}}
	t.options = ir.Options{Layout: k.jit.layout(), Off: k.jit.Off, Spinning: p != working, SpacingCycles: spacingCycles}
	switch {
	case v&precise != 0:
		t.options.SpacingCycles = ir.PreciseSpacing
	case k.mode.TakesTime != nil: // no event ends the budget
		t.options.SpacingCycles = 2 * ir.LongBlockCycles
	}
	if v&tracing != 0 {
		t.options.Hits = hitsPerPass(p != working)
	}
	if k.mode.Tool != nil {
		t.tools = append(slices.Clip(t.tools), k.mode.Tool)
	}
	for _, tool := range t.tools {
		t.options.Passes = append(t.options.Passes, tool.Instrument)
	}
	k.translations[v][p] = t
	return t
}

// visit counts a visit to an address that is not settled.
func (t *translation) visit(pc uint16, budgetCycles uint64) {
	t.shortcutAt(pc)
	if budgetCycles <= tailCycles {
		return // the interpreter is here only because no block fits
	}
	site := &t.sites[pc]
	site.visits++
	if site.visits >= hotVisitsInside || site.visits >= hotVisits && !site.isInside || t.jit.Eager {
		t.add(t.translateFrom(pc))
	}
}

// translateFrom returns the block at an address, and those of the warm code that it leads to.
func (t *translation) translateFrom(start uint16) []*ir.Block {
	if t.backend == nil {
		t.backend = t.jit.newBackend(t.options.Layout)
		t.state = t.backend.State()
	}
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
			if block.MaxCycles >= minBurstCycles || !block.OnlyStops() || t.jit.Eager {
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
	if err := t.backend.Add(blocks); err != nil {
		// Native code has run out of memory. The portable back end needs none of its kind.
		t.jit.Off |= opt.Native
		t.backend = nil
		clear(t.sites)
		t.shortcutAt(t.cpu.PC)
	}
}

// permits reports whether a block or a shortcut may execute the instruction at an address, with no cycle accounting.
func (t *translation) permits(pc uint16) bool {
	return !t.cpu.Program.At(pc).EntersWait && t.fitsBlocks(pc)
}

func (t *translation) fitsBlocks(pc uint16) bool {
	p := &t.cpu.Program
	in := p.At(pc)
	if in.Interpreted || t.options.Spinning && !in.Idle {
		return false
	}
	if (in.Op.Jumps() || in.Op.Calls() || in.Op.Branches()) && (in.K == 0 || !p.Contains(in.K)) {
		return false
	}
	goesOn := !in.Op.Jumps() && in.Op != isa.RET
	farthest := int(pc) + int(in.Words)
	if in.Op.Skips() {
		farthest += 2
	}
	return !goesOn || farthest < len(p.Instructions)
}

// ClosesSpin implements [ir.Source].
func (t *translation) ClosesSpin(pc uint16) bool {
	return t.cpu.Program.At(pc).ClosesSpin && t.pace != running
}

// The rest of [ir.Source].

func (t *translation) Instruction(pc uint16) isa.Instruction { return t.cpu.Program.At(pc).Instruction }
func (t *translation) Idles(pc uint16) bool                  { return t.cpu.Program.At(pc).Idle }
func (t *translation) HasBlock(pc uint16) bool               { return t.sites[pc].hasBlock }

// Allows implements [ir.Source]. A block ends where a shortcut does better. That of
// a poll matters only where a block stops anyway.
func (t *translation) Allows(pc uint16) bool {
	if !t.permits(pc) || t.mode.TakesTime != nil && t.cpu.Program.At(pc).StartsDelay {
		return false
	}
	switch t.shortcutAt(pc).(type) {
	case *delay:
		return t.Delay(pc) != nil
	case *scan:
		return false
	}
	return true
}

// Delay implements [ir.Source].
func (t *translation) Delay(pc uint16) *ir.SkipCount {
	loop, counts := t.shortcutAt(pc).(*delay)
	if !counts || len(loop.Counter()) > 1 && loop.Step > 1 {
		return nil
	}
	op := &ir.SkipCount{Step: int(loop.Step), LastCount: int(loop.LastCount), IterationCycles: int(loop.Cycles)}
	for _, register := range loop.Counter() {
		op.Counter = append(op.Counter, ir.Byte(register))
	}
	return op
}

// Forecast implements [ir.Source]. A spin loop's iterations can be skipped only if the bus sees their reads.
func (t *translation) Forecast(address uint16) *bus.Forecast {
	if !t.cpu.InIO(address) || t.pace == skipping || t.mode.TakesTime != nil && !t.mode.TimesForecasts {
		return nil
	}
	return t.cpu.IO[address].Forecast
}

// ReadsPlainly implements [ir.Source].
func (t *translation) ReadsPlainly(address uint16) bool {
	if !t.cpu.InIO(address) {
		return address <= t.cpu.RAMEnd
	}
	return t.cpu.IO[address].ReadsPlainly() && (t.mode.TakesTime == nil || !t.mode.TakesTime(uint8(address)))
}

// WritesPlainly implements [ir.Source].
func (t *translation) WritesPlainly(address uint16) bool {
	if !t.cpu.InIO(address) {
		return address <= t.cpu.RAMEnd
	}
	return t.cpu.IO[address].WritesPlainly()
}
