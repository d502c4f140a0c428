package gdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/internal/plaintext"
	"github.com/vblank/vblank/internal/probe"
)

// The signals, as GDB numbers them.
const (
	signalInterrupt = 2
	signalTrap      = 5
	signalAbort     = 6
)

// The kinds of stop in a Z packet. The first two are breakpoints.
const (
	hardwareBreakpoint = 1
	writeWatchpoint    = 2
	readWatchpoint     = 3
	accessWatchpoint   = 4
)

var (
	usesByKind   = map[int]probe.Use{writeWatchpoint: probe.Write, readWatchpoint: probe.Read, accessWatchpoint: probe.Read | probe.Write}
	reasonsByUse = map[probe.Use]string{probe.Write: "watch", probe.Read: "rwatch", probe.Read | probe.Write: "awatch"}
)

// changeStop takes "Zkind,address,size" to add a stop, and the same with z to remove it.
func (s *server) changeStop(text string) string {
	var kind, address, sizeBytes int
	if _, err := fmt.Sscanf(text[1:], "%d,%x,%x", &kind, &address, &sizeBytes); err != nil {
		return failed
	}
	adds := text[0] == 'Z'
	switch {
	case kind <= hardwareBreakpoint:
		// GDB takes the number in "break *0x1a4" for an address in RAM.
		s.stops.Breakpoints = change(s.stops.Breakpoints, uint32(address%dataBase), adds)
	case kind > accessWatchpoint:
		return unsupported
	case address < dataBase || address >= eepromBase:
		return failed
	default:
		watchpoint := probe.Access{Span: probe.Span{Address: address - dataBase, SizeBytes: sizeBytes}, Use: usesByKind[kind]}
		s.stops.Watchpoints = change(s.stops.Watchpoints, watchpoint, adds)
	}
	return ok
}

func change[T comparable](set []T, item T, adds bool) []T {
	set = slices.DeleteFunc(set, func(other T) bool { return other == item })
	if adds {
		return append(set, item)
	}
	return set
}

type runner func(context.Context, debugger.Direction, probe.Stops) (debugger.Stop, error)

// resume takes the actions of a vCont packet. There is one thread, so the first is the one that counts.
func (s *server) resume(ctx context.Context, actions string) (string, error) {
	var start, end uint32
	if _, err := fmt.Sscanf(actions, "r%x,%x", &start, &end); err == nil {
		return s.run(ctx, s.stepWithin(start, end), debugger.Forward)
	}
	if strings.HasPrefix(strings.ToLower(actions), "s") {
		return s.run(ctx, s.session.Step, debugger.Forward)
	}
	return s.run(ctx, s.session.Continue, debugger.Forward)
}

// stepWithin steps through a line's addresses without asking GDB at each. The protocol has no such thing in reverse.
func (s *server) stepWithin(start, end uint32) runner {
	return func(ctx context.Context, direction debugger.Direction, stops probe.Stops) (debugger.Stop, error) {
		for {
			stop, err := s.session.Step(ctx, direction, stops)
			pc := s.session.PC()
			if err != nil || ctx.Err() != nil || stop.HasReason() || pc < start || pc >= end {
				return stop, err
			}
		}
	}
}

func (s *server) run(ctx context.Context, run runner, direction debugger.Direction) (string, error) {
	stop, err := run(ctx, direction, s.stops)
	for _, fault := range stop.Faults {
		s.say(plaintext.Line(fault.String()))
	}
	trap := signalReply(signalTrap)
	switch {
	case err != nil:
		return "", err
	case stop.Faults != nil:
		return signalReply(signalAbort), nil
	case stop.Watchpoint != nil:
		return fmt.Sprintf("%s%s:%x;", trap, reasonsByUse[stop.Watchpoint.Use], dataBase+stop.Watchpoint.Address), nil
	case stop.Breakpoint:
		return trap + "swbreak:;", nil
	case stop.AtEnd && direction == debugger.Forward:
		return trap + "replaylog:end;", nil
	case stop.AtEnd:
		return trap + "replaylog:begin;", nil
	case ctx.Err() != nil:
		return signalReply(signalInterrupt), nil
	}
	return trap, nil
}

func signalReply(signal int) string { return fmt.Sprintf("T%02x", signal) }
