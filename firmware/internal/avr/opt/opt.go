// Package opt is the table of the emulator's optimisations. None changes what a
// chip does, so each can be switched off, to measure it or to find a fault in it.
package opt

import (
	"fmt"
	"slices"
	"strings"
)

// A Set has a bit for each of some optimisations.
type Set uint32

// The optimisations. [Table] says what each does.
const (
	JIT Set = 1 << iota
	Native
	Fusion
	Unrolling
	PreciseBlocks
	HandlerReturns
	WaitCalls
	ShiftLoops
	DelayLoops
	SpinLoops
	ShortSpins
	BitPolls
	PollLoops
	TimedReads
	SPIStream
	USARTStream
	StreamPolls
	VideoWrites
	ScanLines
	CountForecasts
	FlagForecasts
	PinForecasts
	DeferredEvents
	TimerPeriods
	LateEdges
	LatePulses
	SkippedTops
)

const (
	// FewerEvents are the optimisations that leave events out of the schedule. The
	// program cannot tell, but a snapshot can.
	FewerEvents = LateEdges | LatePulses | SkippedTops
	// Reference is what must be off for the interpreter to execute every instruction.
	Reference = JIT | DelayLoops | SpinLoops | PollLoops
)

// Table lists every optimisation, with the package that makes it.
var Table = []struct {
	Set
	Name, Package, About string
}{
	{JIT, "jit", "jit", "Code that runs often is translated into blocks."},
	{Native, "native", "jit", "Blocks become the host's machine code."},
	{Fusion, "fusion", "ir", "The bytes of wide arithmetic, and runs of pushes or pops, become one operation."},
	{Unrolling, "unrolling", "ir", "A block holds up to four iterations of a short loop."},
	{PreciseBlocks, "precise-blocks", "jit", "Where interrupts are frequent, blocks run right up to the next event."},
	{HandlerReturns, "handler-returns", "jit", "Blocks end a handler and go on with the main program."},
	{WaitCalls, "wait-calls", "jit", "Blocks enter a wait function and return from it."},
	{ShiftLoops, "shift-loops", "ir", "A loop that shifts by a variable count becomes one shift."},
	{DelayLoops, "delay-loops", "jit", "A loop that only counts down skips to its last iteration."},
	{SpinLoops, "spin-loops", "jit", "A spin loop that changes nothing skips to the next event."},
	{ShortSpins, "short-spins", "jit", "A spin loop runs as a block when the next event is near."},
	{BitPolls, "bit-polls", "jit", "A loop that waits for one bit of a register takes one step."},
	{PollLoops, "poll-loops", "clock", "On the steady clock, a loop that only polls skips to the next change."},
	{TimedReads, "timed-reads", "clock", "On the steady clock, blocks do the reads of a loop that polls and cannot be skipped."},
	{SPIStream, "spi-stream", "jit", "Blocks send a display's bytes, and it gets them in one call."},
	{USARTStream, "usart-stream", "jit", "Blocks send a line of pixels through the USART."},
	{StreamPolls, "stream-polls", "ir", "The wait between two bytes of a stream is one operation."},
	{VideoWrites, "video-writes", "ir", "Blocks write to the video pin's port."},
	{ScanLines, "scan-lines", "jit", "A loop that draws a line of video takes one step."},
	{CountForecasts, "count-forecasts", "periph", "Blocks read a timer's count."},
	{FlagForecasts, "flag-forecasts", "periph", "Blocks read a timer's flags again while they stay the same."},
	{PinForecasts, "pin-forecasts", "periph", "Blocks read pins again while they stay the same."},
	{DeferredEvents, "deferred-events", "periph", "The CPU runs past the end of a byte that cannot interrupt it."},
	{TimerPeriods, "timer-periods", "periph", "A timer that is left alone replays its last period."},
	{LateEdges, "late-edges", "periph", "A timer's edges on a speaker's pins are no events."},
	{LatePulses, "late-pulses", "periph", "The end of a line's sync pulse is no event."},
	{SkippedTops, "skipped-tops", "periph", "The top of a count that goes up and down is no event."},
}

// Has reports whether any of some optimisations is in the set.
func (s Set) Has(some Set) bool { return s&some != 0 }

// Parse returns the optimisations that a list names, with commas or spaces between.
func Parse(list string) (set Set, err error) {
	var names []string
	for _, row := range Table {
		names = append(names, row.Name)
	}
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		i := slices.Index(names, name)
		if i < 0 {
			return 0, fmt.Errorf("unknown optimisation %q: choose from %s", name, strings.Join(names, ", "))
		}
		set |= Table[i].Set
	}
	return set, nil
}
