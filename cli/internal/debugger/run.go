package debugger

import (
	"context"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/probe"
)

// Direction is that of time.
type Direction int

// The directions.
const (
	Forward Direction = 1
	Reverse Direction = -1
)

// A Stop says why a run ended. With nothing set, it took its step or was cancelled.
type Stop struct {
	Faults     []core.Violation
	Watchpoint *probe.Access
	Breakpoint bool
	// AtEnd is set at the end of the play or, in reverse, at its start.
	AtEnd bool
}

// HasReason reports whether anything is set.
func (s Stop) HasReason() bool {
	return s.Faults != nil || s.Watchpoint != nil || s.Breakpoint || s.AtEnd
}

// Continue runs until a fault or one of the stops. It stops before a
// breakpoint's instruction and one at fault, and beyond a watched access.
func (s *Session) Continue(ctx context.Context, direction Direction, stops probe.Stops) (Stop, error) {
	for {
		for s.canMove(direction) {
			if stop, found := s.stopAfter(s.move(direction), stops); found {
				s.passWholeValue(stop, direction, stops)
				return stop, nil
			}
		}
		if s.isAtEnd(direction) {
			return Stop{AtEnd: true}, nil
		}
		if err := s.skipFrames(ctx, direction, stops); err != nil {
			return Stop{}, err
		}
		if stop, found := s.stopAfter(probe.Step{}, stops); found || ctx.Err() != nil {
			return stop, nil
		}
	}
}

// Step executes or undoes one instruction. It passes through the interrupt
// handlers that break in, unless there is a fault or a stop in them.
func (s *Session) Step(ctx context.Context, direction Direction, stops probe.Stops) (Stop, error) {
	depth := s.here().Depth
	isInView := func(step probe.Step) bool { return step.IsInstruction && step.Depth <= depth }
	for hasStepped := false; ctx.Err() == nil; {
		var crossed probe.Step
		switch {
		case s.canMove(direction):
			crossed = s.move(direction)
		case s.isAtEnd(direction):
			return Stop{AtEnd: true}, nil
		default:
			if err := s.enter(s.frame+int(direction), direction); err != nil {
				return Stop{}, err
			}
		}
		hasStepped = hasStepped || isInView(crossed)
		if stop, found := s.stopAfter(crossed, stops); found || hasStepped && isInView(s.here()) {
			return stop, nil
		}
	}
	return Stop{}, nil
}

func (s *Session) here() probe.Step { return s.trace.Steps[s.step] }

// canMove reports whether the frame has another step in a direction.
func (s *Session) canMove(direction Direction) bool {
	next := s.step + int(direction)
	return next >= 0 && next < len(s.trace.Steps)
}

func (s *Session) isAtEnd(direction Direction) bool {
	return direction == Forward && s.frame == s.frames-1 || direction == Reverse && s.frame == 0
}

// move returns the step that it executed or undid.
func (s *Session) move(direction Direction) probe.Step {
	s.step += int(direction)
	s.direction = direction
	if direction == Forward {
		return s.trace.Steps[s.step-1]
	}
	return s.here()
}

// enter moves to the end of a frame at which a run in that direction comes in.
func (s *Session) enter(frame int, direction Direction) error {
	if direction == Forward {
		return s.Seek(frame)
	}
	return s.seekEnd(frame)
}

func (s *Session) stopAfter(crossed probe.Step, stops probe.Stops) (stop Stop, found bool) {
	for i := range s.trace.Faults {
		if f := &s.trace.Faults[i]; f.Step == s.step && !f.IsOngoing {
			stop.Faults = append(stop.Faults, f.Violation)
		}
	}
	if i := slices.IndexFunc(stops.Watchpoints, crossed.Access().Matches); i >= 0 {
		stop.Watchpoint = &stops.Watchpoints[i]
	}
	stop.Breakpoint = s.here().IsInstruction && slices.Contains(stops.Breakpoints, s.here().PC)
	return stop, stop.HasReason()
}

// passWholeValue goes on through the accesses to a watched number's other
// bytes, so that the debugger does not show a value that is half written.
func (s *Session) passWholeValue(stop Stop, direction Direction, stops probe.Stops) {
	const longestNumberBytes = 8
	if stop.Watchpoint == nil || stop.Watchpoint.SizeBytes > longestNumberBytes || stop.Faults != nil || stop.Breakpoint {
		return
	}
	for range stop.Watchpoint.SizeBytes - 1 {
		if !s.canMove(direction) {
			return
		}
		next, _ := s.stopAfter(s.move(direction), stops)
		if next.Watchpoint != stop.Watchpoint || next.Faults != nil || next.Breakpoint {
			s.step -= int(direction)
			return
		}
	}
}

// skipFrames enters the nearest frame that may have a stop. Failing that, it
// enters the last frame in that direction, or the one at which it was cancelled.
func (s *Session) skipFrames(ctx context.Context, direction Direction, stops probe.Stops) error {
	search := s.searchForward
	if direction == Reverse {
		search = s.searchBack
	}
	frame, err := search(ctx, s.frame+int(direction), stops)
	if err != nil {
		return err
	}
	return s.enter(frame, direction)
}

func (s *Session) searchForward(ctx context.Context, frame int, stops probe.Stops) (int, error) {
	if err := s.setMain(stops); err != nil {
		return 0, err
	}
	if err := s.approach(frame); err != nil {
		return 0, err
	}
	for {
		s.play()
		if s.probe.MayHaveStopped() || s.nextFrame == s.frames || ctx.Err() != nil {
			return s.nextFrame - 1, nil
		}
	}
}

// searchBack plays the stretches between checkpoints, the latest first.
func (s *Session) searchBack(ctx context.Context, frame int, stops probe.Stops) (int, error) {
	if err := s.setScout(stops); err != nil {
		return 0, err
	}
	for {
		first, err := s.trail.Restore(s.scout.machine, frame)
		if err != nil {
			return 0, err
		}
		found := -1
		for n := first; n <= frame; n++ {
			s.scout.machine.Step(s.inputAt(n))
			if s.scout.probe.MayHaveStopped() {
				found = n
			}
		}
		if found >= 0 {
			return found, nil
		}
		if first == 0 || ctx.Err() != nil {
			return first, nil
		}
		frame = first - 1
	}
}
