package device

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/composite"
)

// The television's faults. Recordings hold their names.
const (
	syncLost      = "sync-lost"
	lineCount     = "line-count"
	lineDisplaced = "line-displaced"
	overBudget    = "cpu-budget"
)

// Faults implements [Device].
func (t *Television) Faults() []core.Label {
	faults := []core.Label{
		{Name: syncLost, About: "sync stops after it was there"},
		{Name: lineCount, About: "a frame has missing or extra lines"},
		{Name: lineDisplaced, About: "a visible line starts early or late"},
	}
	if t.SleepsEachLine {
		faults = append(faults, core.Label{Name: overBudget, About: "the program is awake when a visible line begins"})
	}
	return faults
}

const (
	// A signal is not judged until this many whole fields have let it settle.
	settlingFields = 2
	// maxGapLines is how long sync pulses may stay away before sync is lost.
	maxGapLines = 8
)

// lock is what the television has learnt of the signal since it last appeared.
type lock struct {
	fields      int // counted up to settlingFields
	lastLines   int
	normalLines int // 0 until two fields running have had the same standard length
	hasSlept    bool
}

// standardOf names the standard whose fields are about so many lines long, if any is.
func standardOf(lines int) string {
	switch {
	case lines >= 260 && lines <= 265:
		return "NTSC"
	case lines >= 310 && lines <= 315:
		return "PAL"
	}
	return ""
}

// checkSignal judges a frame that timed out.
func (t *Television) checkSignal() {
	if t.decoder.HasSignal(t.host.FrameCycle()) {
		return
	}
	if t.lock.fields == settlingFields {
		t.host.Fault(syncLost, "vertical sync has stopped; the program is in %s", t.host.Describe(t.host.Chip.PC()))
	}
	t.lock = lock{}
}

func (t *Television) checkField(f *composite.Field) {
	settled := t.lock.fields == settlingFields
	if f.Lines == 0 || f.GapCycles > maxGapLines*f.LineCycles {
		if settled {
			t.host.Fault(syncLost, "sync pulses stopped for a while%s", t.blame(t.longestWait()))
		}
		t.lock = lock{}
		return
	}
	t.learn(f.Lines)
	if t.SleepsEachLine {
		t.checkSleep(f)
	}
	if settled {
		t.checkLength(f)
		t.checkDisplacement(f.Displaced)
	}
}

// learn takes the normal length from the first fields of a standard, so that a
// fault does not become normal by lasting.
func (t *Television) learn(lines int) {
	l := &t.lock
	standard := standardOf(lines)
	isNew := standard != "" && standard != standardOf(l.normalLines)
	if isNew && (lines == l.lastLines || l.normalLines != 0) {
		l.normalLines = lines
	}
	l.lastLines = lines
	l.fields = min(l.fields+1, settlingFields)
}

func (t *Television) checkLength(f *composite.Field) {
	switch normal := cmp.Or(t.Lines, t.lock.normalLines); {
	case normal != 0 && f.Lines != normal:
		t.host.Fault(lineCount, "the frame has %d lines instead of %d%s", f.Lines, normal, t.blame(t.longestWait()))
	case normal == 0 && standardOf(f.Lines) == "":
		t.host.Fault(lineCount, "the frame has %d lines, which is neither NTSC nor PAL", f.Lines)
	}
}

func (t *Television) checkDisplacement(d composite.Displacement) {
	if d.ByCycles < 0 {
		t.host.Fault(lineDisplaced, "line %d starts %d cycles early", d.Line, -d.ByCycles)
	} else if d.ByCycles > 0 {
		late := slices.IndexFunc(t.host.Chip.Output().Interrupts, func(in output.Interrupt) bool {
			return in.Start <= d.Cycle && d.Cycle < in.End
		})
		t.host.Fault(lineDisplaced, "line %d starts %d cycles late%s", d.Line, d.ByCycles, t.blame(late))
	}
}

// checkSleep finds visible lines that began while the program was awake. Those
// before it first sleeps through one are start-up, which has no budget.
func (t *Television) checkSleep(f *composite.Field) {
	var first output.Interrupt
	var sleptAt uint64
	awake := 0
	for _, in := range t.host.Chip.Output().Interrupts {
		switch {
		case !t.drawsLine(in, f):
		case !in.Awake:
			t.lock.hasSlept = true
			sleptAt = in.Start
		case in.Start < sleptAt:
			// This handler enclosed the line's own, and did the sleeping for the program.
		case t.lock.hasSlept:
			if awake == 0 {
				first = in
			}
			awake++
		}
	}
	if awake > 0 {
		t.host.Fault(overBudget, "the program was awake for %d of the visible lines, first in %s", awake, t.host.Describe(first.PC))
	}
}

// longestWait returns the index of the video interrupt that came longest after
// the one before it, or -1 if none was held up for half a line.
func (t *Television) longestWait() int {
	var last uint64
	longest := uint64(3 * 1024 / 2)
	index := -1
	for i, in := range t.host.Chip.Output().Interrupts {
		if !t.host.IsVideo(in.Vector) {
			continue
		}
		if last != 0 && in.Start > last+longest {
			index = i
			longest = in.Start - last
		}
		last = in.Start
	}
	return index
}

// blame says what held up one of the frame's interrupts: the handler that it
// had to wait for, or the code that let it in at last.
func (t *Television) blame(index int) string {
	const oneInstructionCycles = 5 // the main program gets one between two handlers
	interrupts := t.host.Chip.Output().Interrupts
	if index < 1 {
		return ""
	}
	before, late := interrupts[index-1], interrupts[index]
	if before.End+oneInstructionCycles >= late.Start {
		return fmt.Sprintf(", after the %s interrupt took %d cycles", t.host.config.Model.Vectors[before.Vector], before.End-before.Start)
	}
	return ", with the program in " + t.host.Describe(late.PC)
}
