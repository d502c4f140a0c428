package rollout

import (
	"context"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/distinct"
	"github.com/vblank/vblank/internal/feedback"
)

// maxOpenMachines bounds a worker's machines. It needs one for each seed and EEPROM in a corpus.
const maxOpenMachines = 16

// Known is what the search has found already, so that a worker saves only the states that add to it.
type Known interface {
	IsImprovedBy(l core.Landmark, depthFrames int) bool
	HasRead(flashAddress uint16) bool
}

// A Worker plays rollouts, one at a time.
type Worker struct {
	// PlayThrough names the invariants whose violation does not end a rollout.
	PlayThrough []string
	// Err is the first error in restoring a state. After it, the worker plays nothing.
	Err error

	open     core.Opener
	known    Known
	machines map[*core.Setup]*Observer
	closed   [][]core.Violation // what the machines that it no longer has left unchecked

	// These hold for one rollout.
	rollout    *Rollout
	machine    *Observer
	observed   map[uint64]int // indexes of its observations, by key
	flashReads int            // that have been looked at

	// These hold for one frame.
	input     core.Input
	landmarks []core.Landmark
	state     *State // once something has needed it
}

// NewWorker returns a worker that opens its own machines.
func NewWorker(open core.Opener, known Known) *Worker {
	return &Worker{open: open, known: known, machines: map[*core.Setup]*Observer{}, observed: map[uint64]int{}}
}

// Restore returns a machine that is in a state, or nil if [Worker.Err] is set.
func (w *Worker) Restore(s *State) *Observer {
	setup := s.segment.setup
	if w.machines[setup] == nil && w.Err == nil {
		if len(w.machines) == maxOpenMachines {
			w.closed = [][]core.Violation{Unchecked(w)}
			clear(w.machines)
		}
		var m core.Machine
		if m, w.Err = w.open(*setup); w.Err == nil {
			w.machines[setup] = Observe(m)
		}
	}
	if w.Err == nil {
		w.Err = w.machines[setup].Restore(s.snapshot)
	}
	if w.Err != nil {
		return nil
	}
	return w.machines[setup]
}

// Play fills in a rollout's result. It stops early at a violation, or when the context ends.
func (w *Worker) Play(ctx context.Context, r *Rollout) {
	r.segment = &segment{setup: r.From.segment.setup, from: r.From.position, runs: r.Runs, isGiven: r.IsGiven, isStaged: r.IsStaged()}
	r.SavedBytes = r.segment.sizeBytes()
	if w.machine = w.Restore(r.From); w.machine == nil {
		return
	}
	w.rollout = r
	w.state = r.From
	w.flashReads = 0
	clear(w.observed)
	limitFrames := r.Runs.Frames() + maxOverrunFrames
	for in := range r.Runs.Inputs() {
		if r.IsOver || r.CostFrames > limitFrames && !r.IsGiven || r.PlayedFrames%64 == 0 && ctx.Err() != nil || !w.step(in) {
			break
		}
		if r.AfterFrame != nil {
			r.AfterFrame()
		}
	}
}

// step plays a frame, and reports whether the rollout may go on.
func (w *Worker) step(in core.Input) bool {
	r := w.rollout
	frame := w.machine.Step(in)
	r.PlayedFrames++
	r.CostFrames += feedback.CostFrames(frame)
	w.input = in
	w.state = nil
	r.Violations = distinct.Append(r.Violations, frame.Violations)
	for _, v := range frame.Violations {
		if !r.IsScenario && !slices.Contains(w.PlayThrough, v.Name) {
			r.StoppedBy = v.Name
			return false
		}
	}
	w.landmarks = appendLoad(w.machine.Landmarks(frame, w.landmarks[:0]), frame)
	for _, landmark := range w.landmarks {
		w.observe(landmark)
	}
	if w.machine.Firmware != nil {
		w.observeFlashReads(w.machine.Firmware.FlashReads())
	}
	return true
}

func (w *Worker) observe(landmark core.Landmark) {
	r := w.rollout
	i, seen := w.observed[landmark.Key]
	if !seen {
		i = len(r.Observations)
		w.observed[landmark.Key] = i
		r.Observations = append(r.Observations, Observation{Landmark: landmark})
	} else if landmark.Score <= r.Observations[i].Score {
		return
	}
	r.Observations[i].Score = landmark.Score
	if w.known.IsImprovedBy(landmark, r.From.DepthFrames+r.PlayedFrames) {
		r.Observations[i].State = w.State()
	}
}

func (w *Worker) observeFlashReads(addresses []uint16) {
	for _, address := range addresses[w.flashReads:] {
		if !w.known.HasRead(address) {
			w.rollout.FlashReads = append(w.rollout.FlashReads, FlashRead{address, w.State()})
		}
	}
	w.flashReads = len(addresses)
}

// Landmarks returns those of the last frame.
func (w *Worker) Landmarks() []core.Landmark { return w.landmarks }

// State returns the state after the last frame, which all who ask for it share.
func (w *Worker) State() *State {
	if w.state == nil {
		w.state = w.SaveOver(nil)
	}
	return w.state
}

// SaveOver is like [Worker.State], but uses the memory of a state that nothing else holds, unless that is nil.
func (w *Worker) SaveOver(s *State) *State {
	r := w.rollout
	if s == nil {
		s = &State{snapshot: make([]byte, len(r.From.snapshot))}
		r.SavedBytes += s.sizeBytes()
	}
	s.position = position{r.segment, r.PlayedFrames}
	s.DepthFrames = r.From.DepthFrames + r.PlayedFrames
	s.LastInput = w.input.Held()
	s.snapshot = w.machine.Snapshot(s.snapshot[:0])
	return s
}

// Unchecked returns a violation for each check that no frame of some workers has reached.
func Unchecked(workers ...*Worker) []core.Violation {
	var byMachine [][]core.Violation
	for _, w := range workers {
		byMachine = append(byMachine, w.closed...)
		for _, m := range w.machines {
			byMachine = append(byMachine, core.Unchecked(m.Machine))
		}
	}
	if len(byMachine) == 0 {
		return nil
	}
	common := slices.Clone(byMachine[0])
	for _, unchecked := range byMachine[1:] {
		common = slices.DeleteFunc(common, func(v core.Violation) bool { return !distinct.Contains(unchecked, v) })
	}
	return common
}
