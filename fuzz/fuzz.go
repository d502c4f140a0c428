package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/explore"
	"github.com/vblank/vblank/fuzz/internal/shrink"
	"github.com/vblank/vblank/replay"
)

// The defaults of [Options].
const (
	DefaultMemoryBytes  = 1 << 30
	DefaultShrinkFrames = 2_000_000
)

// checkpointInterval is how much of a search a killed process can lose.
const checkpointInterval = time.Minute

// Options says what to fuzz, and for how long. With neither Frames nor Time, a
// run lasts until its context ends.
type Options struct {
	Open core.Opener
	// Setup's seed is also the search's. The same options give the same result,
	// whatever Workers is, unless Time or the context ends the run.
	Setup core.Setup
	// Frames bounds the frames explored, not counting the corpus and shrinking.
	Frames int64
	Time   time.Duration
	// StopAtFirst ends the run at its first new finding.
	StopAtFirst bool

	// Corpus holds the paths of recordings to start from. Their known failures are honoured.
	Corpus []string
	// Out is the folder for findings/ and corpus/, from which a later run
	// resumes. If it is empty, nothing is written.
	Out string

	// Workers is one a core by default.
	Workers int
	// MemoryBytes caps memory. The archive takes a third, which leaves the garbage collector its room.
	MemoryBytes int64
	// ShrinkFrames bounds the frames played to shrink one finding.
	ShrinkFrames int64
	NoPowerCycle bool
	// PlayThrough names invariants to explore beyond. Other violations end a line
	// of play, unless most lines meet them.
	PlayThrough []string
	// Progress, if not nil, is called often with the result so far.
	Progress func(*Result)
}

// Result is what a run found.
type Result struct {
	Frames int64
	// Situations counts the landmark keys and goals in the archive.
	Situations int
	// Findings has at most one for each invariant.
	Findings                  []Finding
	GoalsReached, GoalsMissed []string
	// Seeds holds the paths of the recordings added to Out's corpus.
	Seeds []string
	// Skipped says why recordings of the corpus could not be used.
	Skipped []error
}

// Finding is a failure, shrunk and then confirmed by a replay from power-on.
type Finding struct {
	core.Violation
	// Setup and Runs reproduce it.
	Setup core.Setup
	Runs  replay.Runs
	// Violations lists every invariant that the input breaks, this one included.
	Violations []core.Violation
	// Path is the recording, if there is one.
	Path string
	// Known says that the corpus marks it as a known failure, and still has it.
	Known bool
}

// Run fuzzes a machine. When the context ends it saves what it has and returns
// that, with no error.
func Run(ctx context.Context, options Options) (*Result, error) {
	c, err := newCampaign(options)
	if err != nil {
		return nil, err
	}
	err = c.learnCorpus(ctx)
	if err == nil {
		err = c.explore(ctx)
	}
	c.report()
	return &c.Result, errors.Join(err, c.saveSeeds())
}

// Shrink returns the shortest, simplest input that it finds on which a machine,
// at frame 0, breaks an invariant that runs breaks. It stops after playing
// budgetFrames, or when the context ends, with the best so far.
func Shrink(ctx context.Context, m core.Machine, runs replay.Runs, invariant string, budgetFrames int64) (replay.Runs, error) {
	return shrink.Shrink(ctx, m, runs, invariant, budgetFrames)
}

// A campaign is one call of Run.
type campaign struct {
	options Options
	search  *explore.Search
	out     folder
	Result
}

func newCampaign(o Options) (*campaign, error) {
	if min(o.Frames, int64(o.Time), int64(o.Workers), o.MemoryBytes, o.ShrinkFrames) < 0 {
		return nil, errors.New("the frames, time, workers and memory cannot be negative")
	}
	o.Frames, o.ShrinkFrames = cmp.Or(o.Frames, math.MaxInt64), cmp.Or(o.ShrinkFrames, DefaultShrinkFrames)
	search, err := explore.New(explore.Config{
		Open: guided(o.Open), Setup: o.Setup, Workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0)),
		MemoryBytes: cmp.Or(o.MemoryBytes, DefaultMemoryBytes) / 3, NoPowerCycle: o.NoPowerCycle, PlayThrough: o.PlayThrough,
	})
	if err != nil {
		return nil, err
	}
	for _, name := range o.PlayThrough {
		if !search.Spec.Checks(name) {
			return nil, fmt.Errorf("%s has no invariant %q to play through", o.Setup, name)
		}
	}
	c := &campaign{options: o, search: search, out: folder{dir: o.Out, open: o.Open}}
	return c, c.out.create()
}

// guided returns an opener whose machines give landmarks.
func guided(open core.Opener) core.Opener {
	return func(setup core.Setup) (core.Machine, error) {
		m, err := open(setup)
		if err == nil {
			core.StartGuiding(m)
		}
		return m, err
	}
}

func (c *campaign) explore(ctx context.Context) error {
	// The time limit ends the search, but lets a late finding be shrunk.
	searching := ctx
	if c.options.Time > 0 {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeout(ctx, c.options.Time)
		defer cancel()
	}
	for saved := time.Now(); c.search.Frames < c.options.Frames && searching.Err() == nil && !c.satisfied(); {
		failures, err := c.search.Round(searching, c.options.Frames-c.search.Frames)
		if err == nil {
			err = c.keep(ctx, failures, c.options.ShrinkFrames)
		}
		if err == nil && time.Since(saved) > checkpointInterval {
			saved, err = time.Now(), c.saveSeeds()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *campaign) satisfied() bool {
	return c.options.StopAtFirst && slices.ContainsFunc(c.Findings, func(f Finding) bool { return !f.Known })
}

// report brings the result up to date, and shows it.
func (c *campaign) report() {
	c.Frames, c.Situations, c.GoalsReached, c.GoalsMissed = c.search.Frames, c.search.Cells(), nil, nil
	for _, goal := range c.search.Spec.Goals {
		if c.search.Reached(goal.Name) {
			c.GoalsReached = append(c.GoalsReached, goal.Name)
		} else {
			c.GoalsMissed = append(c.GoalsMissed, goal.Name)
		}
	}
	if c.options.Progress != nil {
		c.options.Progress(&c.Result)
	}
}

func (c *campaign) saveSeeds() (err error) {
	if c.options.Out != "" {
		c.Seeds, err = c.out.replaceSeeds(c.Seeds, c.search.Seeds())
	}
	return err
}
