package explore

import (
	"bytes"
	"context"
	"math/rand/v2"
	"reflect"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/explore/strategy"
	"github.com/vblank/vblank/internal/feedback"
)

// A Given is a play of the user's.
type Given struct {
	Play
	// IsScenario says that the search is to go on from its end, with its freezes and without
	// them. A fault on the way is a finding, but does not keep the search from there.
	IsScenario bool
}

// Learn adds the states along some plays to the archive. Like [Search.Round], it
// returns the failures that had not been seen before.
func (s *Search) Learn(ctx context.Context, plays []Given) ([]Failure, error) {
	var jobs []*job
	for _, play := range plays {
		root, err := s.rootOf(play.Setup)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, &job{Job: strategy.Job{Play: func(ctx context.Context, w *rollout.Worker, _ *rand.Rand) []strategy.Played {
			r := &rollout.Rollout{From: root, Runs: play.Runs, IsGiven: true, IsScenario: play.IsScenario}
			w.Play(ctx, r)
			if !play.IsScenario || r.PlayedFrames == 0 {
				return []strategy.Played{{Rollout: r}}
			}
			end, thawed := w.State(), w.SaveOver(nil)
			thawed.LastInput.Frozen = core.List[core.Assignment]{}
			return []strategy.Played{{Rollout: r, Learn: func(archive.Gain) {
				s.scenarios.Add(end)
				if thawed.LastInput != end.LastInput {
					s.scenarios.Add(thawed)
				}
			}}}
		}}})
		s.givenFrames += int64(play.Runs.Frames())
	}
	return s.run(ctx, jobs)
}

// rootOf returns power-on under a setup. The cases of a scenario share one, and so their workers' machines.
func (s *Search) rootOf(setup core.Setup) (*rollout.State, error) {
	if !reflect.DeepEqual(setup, s.lastRoot.Play().Setup) {
		m, err := s.Open(setup)
		if err != nil {
			return nil, err
		}
		s.lastRoot = rollout.Root(rollout.Observe(m), setup)
	}
	return s.lastRoot, nil
}

// addUsedEEPROM starts from zeros and from noise, once the plain start has had the time to reach the common code first.
func (s *Search) addUsedEEPROM(firmware feedback.Source) error {
	const noises, afterFrames = 3, 2048
	s.usedEEPROM.AfterFrames = afterFrames
	start, end := firmware.SharedEEPROM()
	for n := range 1 + noises {
		setup := s.Setup
		setup.EEPROM = append(bytes.Repeat([]byte{0xFF}, start), make([]byte, end-start)...)
		for i := start; i < end && n > 0; i++ {
			setup.EEPROM[i] = byte(s.Random.Uint32())
		}
		root, err := s.rootOf(setup)
		if err != nil {
			return err
		}
		root.Stage()
		s.usedEEPROM.Add(root)
	}
	return nil
}
