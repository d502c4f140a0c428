package explore

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/distinct"
	"github.com/vblank/vblank/fuzz/internal/inputgen"
	"github.com/vblank/vblank/replay"
)

const (
	// Rounds start short, when nearly every rollout finds something to build on,
	// and grow to keep many workers busy.
	minRoundFrames = 512
	maxRoundFrames = 16384
	// legsPerRound trades depth for workers, since only one can play each leg of a climb.
	legsPerRound = 4
	// landmarksPerDiscovery is how many of firmware's, most of which are trivial, are worth one.
	landmarksPerDiscovery = 32
	// maxDepthFrames keeps every play within what a recording holds.
	maxDepthFrames = replay.MaxFrames - maxRolloutFrames
	// An invariant that stops half of so many rollouts is blocking the search.
	blockingWindowRollouts = 256
)

// Config says what to search.
type Config struct {
	Open core.Opener
	// Setup's seed is also the search's.
	Setup        core.Setup
	Workers      int
	MemoryBytes  int64
	NoPowerCycle bool
	// PlayThrough names the invariants whose violation does not end a rollout.
	PlayThrough []string
}

// Failure is a play whose last frame breaks an invariant.
type Failure struct {
	Play
	core.Violation
}

// Search is an exploration under way.
type Search struct {
	Config
	Spec *core.Spec
	// Frames counts the frames of generated input.
	Frames int64
	// LongestPlayFrames is the furthest from power-on that any rollout has got.
	LongestPlayFrames int

	archive
	coverage  coverage
	legend    Legend // nil if the machine is none
	picker    picker
	walks     []*walk
	climbs    climbs
	generator inputgen.Generator
	random    *rand.Rand
	workers   []*worker
	// These count discoveries as gains.
	walkArm, climbArm, archiveArm arm

	corpusFrames   int64
	failed         []core.Violation
	recentRollouts int
	recentStops    map[string]int
	// Nearly every rollout displaces an alternate. Using them again spares the garbage collector most of its work.
	spareStates sync.Pool
}

// New starts a search at power-on.
func New(config Config) (*Search, error) {
	m, err := config.Open(config.Setup)
	if err != nil {
		return nil, err
	}
	s := &Search{
		Config:      config,
		Spec:        m.Spec(),
		archive:     archive{byKey: map[uint64]*cell{}, memory: memoryEstimate{epoch: 1}},
		coverage:    coverage{branches: map[int]bool{}},
		generator:   inputgen.Generator{Spec: m.Spec(), NoPowerCycle: config.NoPowerCycle},
		random:      rand.New(rand.NewPCG(config.Setup.Seed, 0)),
		recentStops: map[string]int{},
		climbs:      climbs{reputations: map[number]reputation{}},
	}
	s.legend, _ = m.(Legend)
	s.PlayThrough = slices.Clone(s.PlayThrough)
	s.spareStates.New = func() any { return new(state) }
	for range config.Workers {
		s.workers = append(s.workers, s.newWorker())
	}
	s.add(observation{Landmark: core.Landmark{Key: goalKey("")}, state: powerOnState(m, config.Setup), pinned: true})
	return s, nil
}

func (s *Search) newWorker() *worker {
	return &worker{search: s, machines: map[*core.Setup]core.Machine{}, observed: map[uint64]int{}}
}

func powerOnState(m core.Machine, setup core.Setup) *state {
	return &state{position: position{segment: &segment{setup: &setup, fromCorpus: true}}, snapshot: m.Snapshot(nil), lastInput: m.Spec().Idle()}
}

// Cells returns the number of situations in the archive.
func (s *Search) Cells() int { return len(s.cells) }

// Reached reports whether a goal has been reached.
func (s *Search) Reached(goal string) bool { return s.byKey[goalKey(goal)] != nil }

// Learn adds the states along some plays to the archive. Like [Search.Round], it
// returns the failures that had not been seen before.
func (s *Search) Learn(ctx context.Context, plays []Play) ([]Failure, error) {
	var rollouts []*rollout
	for _, play := range plays {
		m, err := s.Open(play.Setup)
		if err != nil {
			return nil, err
		}
		frames := min(play.Runs.Frames(), maxDepthFrames)
		rollouts = append(rollouts, &rollout{from: powerOnState(m, play.Setup), frames: frames, runs: head(play.Runs, frames)})
		s.corpusFrames += int64(frames)
	}
	return s.finishRound(s.startPool(ctx), rollouts, nil)
}

// Round explores for at most so many frames. If the context ends, it keeps what was done.
func (s *Search) Round(ctx context.Context, limitFrames int64) ([]Failure, error) {
	usualFrames := int(min(max(s.Frames/64, minRoundFrames), maxRoundFrames))
	frames := int(min(int64(usualFrames), limitFrames))
	pool := s.startPool(ctx)
	walkFrames, climbFrames := s.share(frames)
	legs := s.planClimbs(climbFrames, usualFrames/legsPerRound)
	left := frames
	for _, l := range legs {
		pool.queue <- l
		left -= l.frames
	}
	rollouts := s.planWalks(walkFrames)
	for _, r := range rollouts {
		pool.send(r)
		left -= r.frames
	}
	s.picker.prepare(s.cells, usualFrames/4)
	for left > 0 {
		r := s.picker.plan(s.random)
		r.from = s.withRoom(r.from)
		r.frames = min(r.frames, left)
		rollouts = append(rollouts, r)
		left -= r.frames
		// The first rollouts keep the workers busy while the rest are planned.
		if left > frames/2 {
			pool.send(r)
		}
	}
	s.picker.finish()
	return s.finishRound(pool, rollouts, legs)
}

// share gives walks and climbs their part of a round, and leaves the rest to the
// archive. Half goes by how fast each of the three has lately made discoveries.
func (s *Search) share(roundFrames int) (walkFrames, climbFrames int) {
	if len(s.coverage.discoveries) == 0 {
		return 0, 0
	}
	total := s.walkArm.yield() + s.climbArm.yield() + s.archiveArm.yield()
	earned := func(a *arm) int { return int(uint64(roundFrames/2) * a.yield() / total) }
	return roundFrames/16 + earned(&s.walkArm), roundFrames*3/8 + earned(&s.climbArm)
}

// withRoom returns a state, or power-on if a recording could not hold a rollout from it.
func (s *Search) withRoom(from *state) *state {
	if from.depthFrames > maxDepthFrames {
		return s.cells[0].best
	}
	return from
}

// finishRound has the pool finish the rollouts, and then merges their results.
func (s *Search) finishRound(pool *pool, rollouts []*rollout, legs []*leg) ([]Failure, error) {
	if err := pool.finish(rollouts[pool.sent:]); err != nil {
		return nil, err
	}
	for _, l := range legs {
		rollouts = append(rollouts, l.tries...)
	}
	var failures []Failure
	for _, r := range rollouts {
		for _, v := range r.violations {
			if !distinct.Contains(s.failed, v) {
				s.failed = append(s.failed, v)
				failures = append(failures, r.failure(v))
			}
		}
		s.LongestPlayFrames = max(s.LongestPlayFrames, r.from.depthFrames+r.playedFrames)
	}
	for _, r := range rollouts {
		s.merge(r)
	}
	s.coverage.extendCurve(s.Frames)
	s.closeLeads()
	s.evict()
	return failures, nil
}

func (s *Search) merge(r *rollout) {
	added, improved := s.absorb(r.observations, r.cell)
	found := s.noteNews(r, added)
	if r.isFromCorpus() {
		return
	}
	s.Frames += int64(r.playedFrames)
	s.watchForBlocking(r.stoppedBy)
	if r.walk != nil {
		s.mergeWalk(r, found != nil)
		return
	}
	if r.climb != nil {
		s.mergeTry(r, found)
		return
	}
	s.archiveArm.add(r.costFrames, found != nil)
	hasGained := improved || len(added) > 0
	if len(s.coverage.discoveries) > 0 {
		hasGained = found != nil || hasGained && s.random.IntN(landmarksPerDiscovery) == 0
	}
	for _, arm := range r.arms {
		arm.add(r.costFrames, hasGained)
	}
	if r.alternate != nil {
		s.keepAlternate(r.cell, r.alternate)
	}
}

func (s *Search) keepAlternate(c *cell, alternate *state) {
	slot := &c.alternates[s.random.IntN(len(c.alternates))]
	if *slot != nil {
		s.spareStates.Put(*slot)
	}
	*slot = alternate
	s.memory.count(alternate)
}

// watchForBlocking lets rollouts play through an invariant that hardly any can
// avoid. Other violations end a rollout, since what follows a crash means nothing.
func (s *Search) watchForBlocking(stoppedBy string) {
	if stoppedBy != "" {
		s.recentStops[stoppedBy]++
		if s.recentStops[stoppedBy] == blockingWindowRollouts/2 {
			s.PlayThrough = append(s.PlayThrough, stoppedBy)
		}
	}
	s.recentRollouts++
	if s.recentRollouts%blockingWindowRollouts == 0 {
		clear(s.recentStops)
	}
}
