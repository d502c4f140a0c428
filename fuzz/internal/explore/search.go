package explore

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/distinct"
	"github.com/vblank/vblank/fuzz/internal/explore/archive"
	"github.com/vblank/vblank/fuzz/internal/explore/odds"
	"github.com/vblank/vblank/fuzz/internal/explore/rollout"
	"github.com/vblank/vblank/fuzz/internal/explore/strategy"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/internal/feedback"
	"github.com/vblank/vblank/replay"
)

const (
	// Rounds start short, when nearly every rollout finds something to build on,
	// and grow to keep many workers busy.
	minRoundFrames, maxRoundFrames = 512, 16384
	// An invariant that stops half of so many rollouts is blocking the search.
	blockingWindowRollouts = 256
	// harmlessStops are enough to have found a short way to a violation after which firmware runs on soundly.
	harmlessStops = 4
)

// Config says what to search.
type Config struct {
	Open core.Opener
	// Setup's seed is also the search's, and Stream picks one of its sequences.
	Setup        core.Setup
	Stream       uint64
	Workers      int
	MemoryBytes  int64
	NoPowerCycle bool
	// PlayThrough names the invariants whose violation does not end a rollout.
	PlayThrough []string
	// Example is input of which parts are worth playing from other states.
	Example replay.Runs
	// UsedEEPROM has firmware also start from what other games may have left.
	UsedEEPROM bool
	// FindsFaults looks for states in which firmware is stuck, and for what lies beyond a harmless fault.
	FindsFaults bool
	// Without names a strategy to switch off, to measure what it is worth.
	Without string
}

// Play is input from power-on.
type Play = rollout.Play

// Failure is a play whose last frame breaks an invariant.
type Failure struct {
	Play
	core.Violation
}

// Search is an exploration under way.
type Search struct {
	Config
	strategy.Env
	Spec *core.Spec

	firmware              feedback.Source // or nil
	maximized             []string
	allBranches           []int
	sources               []*source
	scenarios, usedEEPROM *strategy.Starts
	workers               []*rollout.Worker
	lastRoot              *rollout.State
	stats                 Stats
	// heldBytes bounds the memory in use from above, since it does not see what is freed.
	heldBytes   int64
	givenFrames int64
	// failedPlainly has those of failed that needed no scenario and no used EEPROM.
	failed, failedPlainly []core.Violation
	passesHarmless        bool
	rollouts              int
	recentStops           map[string]int
}

// A source is a strategy with its share of the search.
type source struct {
	strategy.Strategy
	Yield
	// weight divides half of each round. The other half goes by recent discoveries.
	weight uint64
	recent odds.Arm
}

// New starts a search from the state in which a machine opens.
func New(config Config) (*Search, error) {
	opened, err := config.Open(config.Setup)
	if err != nil {
		return nil, err
	}
	m := rollout.Observe(opened)
	s := &Search{Config: config, Spec: m.Spec(), recentStops: map[string]int{}}
	s.PlayThrough = slices.Clone(s.PlayThrough)
	s.Archive = archive.New(m, config.Setup)
	s.lastRoot = s.Archive.Root
	s.Generator = inputgen.Generator{Spec: s.Spec, NoPowerCycle: config.NoPowerCycle}
	s.Random = rand.New(rand.NewPCG(config.Setup.Seed, config.Stream))
	s.scenarios, s.usedEEPROM = &strategy.Starts{Env: &s.Env}, &strategy.Starts{Env: &s.Env}
	if s.firmware = m.Firmware; m.Firmware != nil {
		s.maximized, s.allBranches = m.Firmware.Maximized(), m.Firmware.AllBranches()
	}
	for range config.Workers {
		s.workers = append(s.workers, rollout.NewWorker(config.Open, s.Archive))
	}
	// A Go game that plays beside firmware has another EEPROM, or none.
	isLoneFirmware := m.Firmware != nil && m.Machines == 1
	s.passesHarmless = config.FindsFaults && isLoneFirmware
	if config.UsedEEPROM && isLoneFirmware && len(m.Setup().EEPROM) == 0 {
		err = s.addUsedEEPROM(m.Firmware)
	}
	add := func(name string, weight uint64, each strategy.Strategy) {
		s.sources = append(s.sources, &source{Strategy: each, Yield: Yield{Name: name}, weight: weight})
	}
	// The longest jobs come first, so that the workers end close together. The last takes what the others leave.
	if config.FindsFaults && m.Firmware != nil && s.Spec.Checks(feedback.Stuck) && len(s.Spec.Buttons) > 0 {
		add("dead ends", 1, &strategy.DeadEnds{Env: &s.Env})
	}
	add("splices", 64, &strategy.Splices{Env: &s.Env, Example: config.Example})
	add("walks", 4, &strategy.Walks{Env: &s.Env})
	add("scenarios", 6, s.scenarios)
	add("used EEPROM", 1, s.usedEEPROM)
	add("frontier", 32, &strategy.Frontier{Env: &s.Env})
	add("hints", 8, &strategy.Cells{Env: &s.Env, Families: []uint8{feedback.Explored, feedback.Maximum, feedback.Ascent}})
	add("cells", 1, &strategy.Cells{Env: &s.Env})
	return s, err
}

// Round explores for at most so many frames. If the context ends, it keeps what was done.
func (s *Search) Round(ctx context.Context, limitFrames int64) ([]Failure, error) {
	s.RoundFrames = int(min(max(s.Frames/64, minRoundFrames), maxRoundFrames))
	frames := uint64(min(int64(s.RoundFrames), limitFrames))
	active := slices.DeleteFunc(slices.Clone(s.sources), func(each *source) bool {
		return !each.HasWork() || each.Name == s.Without && len(s.Archive.Discoveries) > 0
	})
	var weights, yields uint64
	for _, each := range active {
		weights += each.weight
		yields += each.recent.Yield()
	}
	var jobs []*job
	left := int(frames)
	for i, each := range active {
		share := int(frames*each.weight/weights+frames*each.recent.Yield()/yields) / 2
		if i == len(active)-1 {
			share = left
		}
		offered := left
		for _, planned := range each.Plan(share) {
			jobs = append(jobs, &job{Job: planned, source: each, seed: s.Random.Uint64()})
			left -= planned.Frames
		}
		// A share that goes unused is one without discoveries too.
		each.recent.Add(max(share-(offered-left), 0), false)
	}
	return s.run(ctx, jobs)
}

// A job is a strategy's, or else replays input that was given.
type job struct {
	strategy.Job
	source *source
	seed   uint64
	played []strategy.Played
}

// run has the workers play some jobs, and then merges the results.
func (s *Search) run(ctx context.Context, jobs []*job) (failures []Failure, err error) {
	var taken atomic.Int64
	var running sync.WaitGroup
	for _, w := range s.workers {
		w.PlayThrough = s.PlayThrough
		running.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(jobs)); i = taken.Add(1) - 1 {
				jobs[i].played = jobs[i].Play(ctx, w, rand.New(rand.NewPCG(jobs[i].seed, 0)))
			}
		})
	}
	running.Wait()
	for _, w := range s.workers {
		if w.Err != nil {
			return nil, w.Err
		}
	}
	for _, j := range jobs {
		for _, played := range j.played {
			failures = append(failures, s.newFailures(played.Rollout)...)
			s.merge(played, j.source)
		}
	}
	s.extendCurve()
	s.Archive.RetireComparisons()
	s.evict()
	return failures, nil
}

// newFailures returns a failure a second time if plain play has now met it.
func (s *Search) newFailures(r *rollout.Rollout) (failures []Failure) {
	for _, v := range r.Violations {
		if !distinct.Contains(s.failed, v) || !r.IsStaged() && !distinct.Contains(s.failedPlainly, v) {
			failures = append(failures, Failure{r.PlayUpTo(v), v})
		}
	}
	s.failed = distinct.Append(s.failed, r.Violations)
	if !r.IsStaged() {
		s.failedPlainly = distinct.Append(s.failedPlainly, r.Violations)
	}
	return failures
}

func (s *Search) merge(played strategy.Played, from *source) {
	gain := s.Archive.Merge(&played.Result, played.Cell)
	s.heldBytes += played.SavedBytes + int64(gain.NewCells)*archive.CellBytes
	s.stats.LongestPlayFrames = max(s.stats.LongestPlayFrames, played.From.DepthFrames+played.PlayedFrames)
	if played.Learn != nil {
		played.Learn(gain)
	}
	if from == nil {
		return
	}
	s.Frames += int64(played.PlayedFrames)
	from.add(played.PlayedFrames, gain)
	from.recent.Add(played.CostFrames, gain.Discovery != nil)
	s.watchForBlocking(played.StoppedBy)
}

// watchForBlocking lets rollouts play through an invariant that hardly any can avoid, or
// that is harmless. Other violations end a rollout, since what follows a crash means nothing.
func (s *Search) watchForBlocking(stoppedBy string) {
	limit := blockingWindowRollouts / 2
	if s.passesHarmless && !s.firmware.IsFatal(stoppedBy) {
		limit = harmlessStops
	}
	if s.recentStops[stoppedBy]++; stoppedBy != "" && s.recentStops[stoppedBy] == limit {
		s.PlayThrough = append(s.PlayThrough, stoppedBy)
	}
	if s.rollouts++; s.rollouts%blockingWindowRollouts == 0 {
		clear(s.recentStops)
	}
}

// evict keeps the search within its memory. It leaves a quarter free, so that a census is rare.
func (s *Search) evict() {
	if s.heldBytes <= s.MemoryBytes {
		return
	}
	census := new(rollout.Census)
	for _, each := range s.sources {
		each.Count(census)
	}
	s.Archive.Evict(census, s.MemoryBytes/4*3)
	s.heldBytes = census.Bytes
}

// Seeds returns the plays from which a later search would best go on. They cost a fraction of this one to replay.
func (s *Search) Seeds() []Play { return s.Archive.Seeds((s.Frames + s.givenFrames) / 8) }

// Reached reports whether a goal has been reached.
func (s *Search) Reached(goal string) bool { return s.Archive.Cell(rollout.GoalKey(goal)) != nil }

// Unchecked returns a violation for each check that no frame of the search has reached.
func (s *Search) Unchecked() []core.Violation { return rollout.Unchecked(s.workers...) }
