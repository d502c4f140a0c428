// Package debugger moves through a play of firmware in both directions, an
// instruction at a time or up to a stop, and says which code did what.
//
// A play is deterministic, so nothing is recorded ahead. Whole frames are played
// from checkpoints at nearly full speed, with traps at the stops. Only a frame
// in which a trap fired is played again and traced.
package debugger

import (
	"fmt"
	"slices"
	"time"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/checkpoint"
	"github.com/vblank/vblank/internal/probe"
	"github.com/vblank/vblank/replay"
)

// Effort bounds what it costs to step back into the frame before.
var spacing = checkpoint.Spacing{Frames: 64, Effort: 10 * time.Millisecond, LimitBytes: 128 << 20}

// statesKept is how many states around a step are copied at once, since each copying replays the frame.
const statesKept = 1024

// A Session is a position in a play. It is not safe for concurrent use.
type Session struct {
	open    core.Opener
	setup   core.Setup
	frames  int
	inputAt func(frame int) core.Input

	// The main runner follows calls, and leaves the checkpoints. The scout only
	// searches frames that have been played before, and is faster for not doing so.
	*runner
	scout *runner
	trail *checkpoint.Trail

	// The position is just before a step of the traced frame.
	frame, step int
	trace       *probe.Trace
	direction   Direction // of the last move

	states     []probe.State // of some steps of that frame
	firstState int
}

// New returns a session on a play of so many frames. It has no position until [Session.Seek].
func New(setup core.Setup, open core.Opener, frames int, inputAt func(frame int) core.Input) (*Session, error) {
	s := &Session{open: open, setup: setup, frames: frames, inputAt: inputAt}
	if err := s.setMain(probe.Stops{}); err != nil {
		return nil, err
	}
	s.trail = checkpoint.NewTrail(s.machine, spacing)
	return s, nil
}

// Open returns a session on a recording, which may then be closed.
func Open(r *replay.Recording, open core.Opener) (*Session, error) {
	s, err := New(r.Setup, open, r.Frames(), nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Name(), err)
	}
	runs, err := r.Runs(s.machine.Spec())
	s.inputAt = indexOf(runs)
	return s, err
}

func indexOf(runs replay.Runs) func(frame int) core.Input {
	ends := make([]int, len(runs))
	frames := 0
	for i, run := range runs {
		frames += run.Frames
		ends[i] = frames
	}
	return func(frame int) core.Input {
		i, _ := slices.BinarySearch(ends, frame+1)
		return runs[i].Input
	}
}

// approach brings the machine to just before a frame.
func (s *Session) approach(frame int) (err error) {
	if s.nextFrame, err = s.trail.Approach(s.machine, s.nextFrame, frame); err != nil {
		return err
	}
	for s.nextFrame < frame {
		s.play()
	}
	return nil
}

func (s *Session) play() {
	s.trail.Step(s.machine, s.nextFrame, s.inputAt(s.nextFrame))
	s.nextFrame++
}

// Seek moves to the start of a frame.
func (s *Session) Seek(frame int) error {
	if frame < 0 || frame >= s.frames {
		return fmt.Errorf("there is no frame %d, only 0 to %d", frame, s.frames-1)
	}
	if s.trace != nil && s.frame == frame {
		s.step = 0
		return nil
	}
	if err := s.approach(frame); err != nil {
		return err
	}
	s.trace = s.probe.Trace(s.inputAt(frame))
	s.nextFrame++
	s.frame = frame
	s.step = 0
	s.states = nil
	return nil
}

func (s *Session) seekEnd(frame int) error {
	if err := s.Seek(frame); err != nil {
		return err
	}
	s.step = len(s.trace.Steps) - 1
	return nil
}

// Frame returns the frame of the position.
func (s *Session) Frame() int { return s.frame }

// PC returns the address of the next instruction.
func (s *Session) PC() uint32 { return s.here().PC }

// Image returns the firmware's file.
func (s *Session) Image() []byte { return s.machine.Setup().Image }

// Flash returns the program's memory.
func (s *Session) Flash() []byte { return s.probe.Flash() }

// State returns the chip as it is at the position.
func (s *Session) State() (*probe.State, error) { return s.stateAt(s.step) }

func (s *Session) stateAt(step int) (*probe.State, error) {
	if step < s.firstState || step >= s.firstState+len(s.states) {
		if err := s.approach(s.frame); err != nil {
			return nil, err
		}
		statesBefore := statesKept / 8
		if s.direction == Reverse {
			statesBefore = statesKept - statesBefore
		}
		s.firstState = max(step-statesBefore, 0)
		s.states = s.probe.States(s.inputAt(s.frame), s.firstState, s.firstState+statesKept)
		s.nextFrame++
	}
	return &s.states[step-s.firstState], nil
}
