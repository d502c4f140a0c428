package jit

import (
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
)

const (
	// maxBurstCycles keeps each stay in native code under a millisecond, since the
	// garbage collector cannot stop it.
	maxBurstCycles = 1 << 20
	// minBurstCycles is about what the interpreter does in the time that it takes to start a burst.
	minBurstCycles = 6
	// minSkippedCycles is the least for which it pays to look for iterations of a spin loop to skip.
	minSkippedCycles = 512
)

// A Mode says what the blocks of a cache are for.
type Mode struct {
	// TakesTime, unless nil, makes the blocks untimed: they serve only Compute. It says which
	// reads of I/O registers they must leave to the interpreter, as they do delay loops.
	TakesTime func(address uint8) bool
	// TimesForecasts lets untimed blocks read from forecasts, since the tool gives each such read its time.
	TimesForecasts bool
	// Resumes lets blocks end a handler and go on with the main program.
	Resumes bool
	// Tool, unless nil, instruments these blocks alone.
	Tool Tool
}

// A Cache holds the translations of a program for one mode.
type Cache struct {
	jit          *JIT
	cpu          *cpu.CPU
	mode         Mode
	translations [variantCount][paceCount]*translation
	next         *translation // the one that CanCompute chose
}

// NewCache returns an empty one.
func (j *JIT) NewCache(mode Mode) *Cache { return &Cache{jit: j, cpu: j.cpu, mode: mode} }

// Flush drops all blocks, for when the mode's tool would now instrument them otherwise.
func (k *Cache) Flush() { clear(k.translations[:]) }

// A variant is a set of the things that blocks do only where needed, since they cost time.
type variant uint8

const (
	tracing variant = 1 << iota // they give a fuzzer feedback
	precise                     // they have ir.PreciseSpacing
	variantCount
)

// A pace says how blocks treat spin loops.
type pace uint8

const (
	working  pace = iota // the CPU is in none
	skipping             // they stop at the end of each iteration, which may let the rest be skipped
	running              // the next event is less than minSkippedCycles away
	paceCount
)

// variant returns the one that suits the code now running.
func (k *Cache) variant() (v variant) {
	j := k.jit
	if j.traces() {
		v |= tracing
	}
	if j.interruptGapCycles < frequentInterruptCycles && k.mode.TakesTime == nil && !j.Off.Has(opt.PreciseBlocks) {
		v |= precise
	}
	return v
}

func (k *Cache) pace(budgetCycles uint64) pace {
	switch spin := k.cpu.Spin; {
	case spin == cpu.NotSpinning:
		return working
	case spin == cpu.Spinning && budgetCycles < minSkippedCycles && !k.jit.Off.Has(opt.ShortSpins):
		return running
	}
	return skipping
}

func (k *Cache) translation(v variant, p pace) *translation {
	if t := k.translations[v][p]; t != nil {
		return t
	}
	return k.addTranslation(v, p)
}

// Run executes in true time by blocks, shortcuts and single steps, whichever is quickest. It returns
// at the horizon, when an interrupt is requested, and after a step that sleeps, resets or ends a handler.
func (k *Cache) Run() {
	c := k.cpu
	if k.jit.Off.Has(opt.JIT) || c.IsInterruptRequested() || !c.Program.Contains(c.PC) {
		pc := c.PC
		k.jit.Step()
		k.jit.skipSpin(pc)
		return
	}
	for v := k.variant(); ; {
		budgetCycles := k.burstCycles()
		t := k.translation(v, k.pace(budgetCycles))
		if site := &t.sites[c.PC]; site.fits(budgetCycles) || !site.settled && t.warm(budgetCycles) {
			t.burst(budgetCycles)
			if c.Now >= c.Horizon() {
				return
			}
		}
		if index := t.sites[c.PC].shortcut; index == 0 || !t.shortcuts[index].take(c, k.burstCycles()) {
			depth, pc := c.Depth, c.PC
			if v&tracing == 0 {
				c.Step()
			} else {
				k.jit.Step()
			}
			if c.Spin != cpu.NotSpinning {
				k.jit.skipSpin(pc)
			}
			if c.Depth != depth || c.Asleep || c.ResetDue || c.MayBePending() && c.IsInterruptRequested() || !c.Program.Contains(c.PC) {
				return
			}
		}
		if c.Now >= c.Horizon() {
			return
		}
	}
}

func (k *Cache) burstCycles() uint64 { return min(k.cpu.Horizon()-k.cpu.Now, maxBurstCycles) }

// burst executes blocks, which may send bytes and draw pixels, and moves the time on.
func (t *translation) burst(budgetCycles uint64) {
	c, parts, s := t.cpu, t.jit.parts, t.state
	origin := c.Now + budgetCycles
	s.BudgetEnd = origin
	if t.pace == working {
		if parts.SPI.CanStream() && !t.jit.Off.Has(opt.SPIStream) {
			parts.SPI.OpenStream(&s.SPI, origin)
		}
		if t.options.Layout.USARTData != 0 {
			parts.VideoUSART.OpenStream(&s.USART, origin)
		}
	}
	if parts.Pins.Video != nil {
		parts.Pins.Video.OpenStream(&s.Video)
	}
	mayResume := c.Depth == 1 && t.openResume()
	end := c.Now + t.run(budgetCycles)
	if mayResume && s.Resume.StackCeiling == 0 {
		c.Now = origin + uint64(s.Resume.At)
		c.LeaveHandler()
	}
	s.Resume.StackCeiling = 0
	c.Now = end
	if t.pace == running {
		c.ChangesAt(0) // blocks keep no record of what an iteration read
	}
	if s.SpinCycles != 0 {
		c.BookSpin(uint64(s.SpinCycles))
		s.SpinCycles = 0
	}
	if s.SPI.Limit != 0 {
		parts.SPI.CloseStream(&s.SPI, origin)
	}
	if s.Video.Limit != 0 {
		parts.Pins.Video.CloseStream(&s.Video, origin)
	}
	if s.USART.Limit != 0 {
		parts.VideoUSART.CloseStream(&s.USART, origin)
	}
}

// openResume lets blocks return to the main program, if that needs nothing but the same blocks.
func (t *translation) openResume() bool {
	c := t.cpu
	tracesAlike := t.jit.feedback == nil || t.options.Hits != 0
	suitsMain := t.mode.Resumes && tracesAlike && c.Handlers()[0].Spin == cpu.NotSpinning
	if !suitsMain || t.jit.Off.Has(opt.HandlerReturns) || t.state.USART.Limit != 0 || c.IsPending() {
		return false
	}
	t.state.Resume.StackCeiling = min(c.MainReturnGuard(), c.RAMEnd)
	return true
}

// CanCompute reports whether Compute may be called where the CPU is.
func (k *Cache) CanCompute(budgetCycles uint64) bool {
	if !k.cpu.Program.Contains(k.cpu.PC) {
		return false
	}
	k.next = k.translation(k.variant(), k.pace(0)) // no iterations are skipped here
	site := &k.next.sites[k.cpu.PC]
	return site.fits(budgetCycles) || !site.settled && k.next.warm(budgetCycles)
}

// Compute executes untimed blocks for fewer cycles than a budget, and returns how many. It leaves the time
// alone, and may stop before any instruction. Blocks may send some bytes on SPI, each of which is out as
// soon as it is written. Before those are handed over, pass is called to move the time on for them.
func (k *Cache) Compute(budgetCycles, maxBytes uint64, pass func(cycles, bytes uint64)) {
	c, spi := k.cpu, k.jit.parts.SPI
	t := k.next
	budgetCycles = min(budgetCycles, maxBurstCycles)

	t.state.BudgetEnd = c.TrueCycles() + budgetCycles
	if maxBytes == 0 || t.pace != working || k.jit.Off.Has(opt.SPIStream) {
		pass(t.run(budgetCycles), 0)
		return
	}
	stream := &t.state.SPI
	spi.OpenStream(stream, c.Now+2*maxBurstCycles) // so all that has happened is long ago
	stream.Limit = min(stream.Limit, int64(maxBytes))
	stream.ByteCycles = 0
	cycles := t.run(budgetCycles)
	pass(cycles, uint64(stream.Count))
	stream.EndAt = 0
	spi.CloseStream(stream, c.Now)
}

// warm counts a visit to where the CPU is, and reports whether that has given it a block which fits.
func (t *translation) warm(budgetCycles uint64) bool {
	t.visit(t.cpu.PC, budgetCycles)
	return t.sites[t.cpu.PC].fits(budgetCycles)
}

// fits reports whether a burst is worth starting here.
func (s *site) fits(budgetCycles uint64) bool {
	return s.entryCycles != 0 && uint64(s.entryCycles) <= budgetCycles
}

// run lends the CPU to blocks, and returns their cycles.
func (t *translation) run(budgetCycles uint64) uint64 {
	c, s := t.cpu, t.state
	if !c.InSRAM(c.SP) {
		return 0
	}
	for _, tool := range t.tools {
		if !tool.Ready() {
			return 0
		}
	}
	s.BudgetCycles = int64(budgetCycles)
	s.PC, s.SP, s.Status, s.LastLoad = c.PC, c.SP, c.SREG, c.LastLoad
	s.StackFloor = max(c.LowestSP, c.RAMStart)
	s.StackCeiling = min(c.ReturnGuard(), c.RAMEnd)
	// An interrupt that waits only for the I flag needs the interpreter's timing.
	s.Forbidden = isa.WithBits(0, isa.FlagI, c.MayBePending())
	if t.options.Hits != 0 {
		s.Feedback = &t.jit.feedback.Feedback
	}
	stopped := t.backend.Run()
	c.PC, c.SP, c.SREG, c.LastLoad = s.PC, s.SP, s.Status, s.LastLoad
	switch {
	case t.sites[c.PC].settled:
	case stopped: // which is no reason to start a block here
		t.shortcutAt(c.PC)
	default:
		t.visit(c.PC, uint64(max(s.BudgetCycles, 0)))
	}
	return budgetCycles - uint64(s.BudgetCycles)
}
