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
	// FirmwareShrinkFrames takes the place of DefaultShrinkFrames, and about as long to play.
	FirmwareShrinkFrames = 30_000
)

// saveInterval is how much of a search a killed process can lose.
const saveInterval = time.Minute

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

	// Corpus holds the paths of recordings and scenarios to start from. Known failures are honoured.
	Corpus []string
	// Out is the folder for findings/ and corpus/, from which a later run
	// resumes. If it is empty, nothing is written.
	Out string

	// Workers is one a core by default.
	Workers int
	// MemoryBytes caps memory. The archive takes a third, which leaves the garbage collector its room.
	MemoryBytes int64
	// ShrinkFrames bounds the frames played to shrink one finding. The default is [ShrinkBudget].
	ShrinkFrames int64
	NoPowerCycle bool
	// NoUsedEEPROM keeps firmware from also starting with zeros and noise in an EEPROM that would be erased.
	NoUsedEEPROM bool
	// PlayThrough names invariants to explore beyond. Other violations end a line of
	// play, unless most lines meet them or firmware runs on soundly after them.
	PlayThrough []string
	// Progress, if not nil, is called often with the result so far.
	Progress func(*Result)
}

// Result is what a run found.
type Result struct {
	Frames int64
	// Searched is the time that those took, without the corpus and shrinking.
	Searched time.Duration
	// Situations counts the landmark keys and goals in the archive.
	Situations int
	// Findings has at most one for each invariant and place in the program.
	Findings []Finding
	// Crowded names the invariants that failed in more places than got findings.
	Crowded []string
	// Unchecked has, once the run is over, a violation for each check that no
	// frame reached. A run with any has not passed.
	Unchecked                 []core.Violation
	Stats                     Stats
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
	// Needs has the lines of a script with which it departs from plain play on an erased
	// EEPROM. Shrinking has tried to do without each. A set can make a state that play never would.
	Needs []string
	// Path is the recording, if there is one.
	Path string
	// Known says that the corpus marks it as a known failure, and still has it.
	Known bool
	// OutOfBudget says that shrinking stopped at [Options.ShrinkFrames].
	OutOfBudget bool
}

// Run fuzzes a machine. When the context ends it saves what it has and returns
// that, with no error.
func Run(ctx context.Context, options Options) (*Result, error) {
	c, err := newCampaign(options)
	if err != nil {
		return nil, err
	}
	running, stop := core.UntilHang(ctx)
	defer stop()
	err = c.learnCorpus(running)
	if err == nil {
		err = c.explore(running)
	}
	if isNew := func(f Finding) bool { return !f.Known }; running.Err() != nil && ctx.Err() == nil && !slices.ContainsFunc(c.Findings, isNew) {
		err = errors.New("the search cannot go on beside a step that hangs, even as a known failure")
	}
	c.report()
	c.Unchecked = c.search.Unchecked()
	furthest, cameraErr := c.search.Furthest()
	c.Stats.Furthest = furthest
	return &c.Result, errors.Join(err, cameraErr, c.saveSeeds())
}

// ShrinkFailure returns the shortest, simplest input that it finds on which a machine, at frame 0,
// has a failure. One without a place stands for the first violation of its invariant. It stops with the best
// so far when the context ends or after playing budgetFrames, where 0 is the default, and says if those ran out.
func ShrinkFailure(ctx context.Context, m core.Machine, runs replay.Runs, failure core.Violation, budgetFrames int64) (shrunk replay.Runs, outOfBudget bool, err error) {
	return shrink.Shrink(ctx, m, runs, failure, cmp.Or(budgetFrames, ShrinkBudget(m)))
}

// ShrinkBudget returns the frames that are played by default to shrink a failure on a machine.
func ShrinkBudget(m core.Machine) int64 {
	machines := []core.Machine{m}
	if pair, ok := m.(*Lockstep); ok {
		machines = pair.Machines()
	}
	if slices.ContainsFunc(machines, func(each core.Machine) bool { return each.Setup().IsFirmware() }) {
		return FirmwareShrinkFrames
	}
	return DefaultShrinkFrames
}

// A campaign is one call of Run.
type campaign struct {
	options Options
	search  *explore.Search
	out     folder
	// startsErased says that neither the options nor the image give an EEPROM.
	startsErased bool
	// made says of the path of each finding whether this run wrote it.
	made map[string]bool
	Result
}

func newCampaign(o Options) (*campaign, error) {
	if min(o.Frames, int64(o.Time), int64(o.Workers), o.MemoryBytes, o.ShrinkFrames) < 0 {
		return nil, errors.New("the frames, time, workers and memory cannot be negative")
	}
	o.Frames = cmp.Or(o.Frames, math.MaxInt64)
	m, err := o.Open(o.Setup)
	if err != nil {
		return nil, err
	}
	o.ShrinkFrames = cmp.Or(o.ShrinkFrames, ShrinkBudget(m))
	search, err := explore.New(explore.Config{
		Open: o.Open, Setup: o.Setup, Workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0)),
		MemoryBytes: cmp.Or(o.MemoryBytes, DefaultMemoryBytes) / 3, NoPowerCycle: o.NoPowerCycle, PlayThrough: o.PlayThrough,
		UsedEEPROM: !o.NoUsedEEPROM, FindsFaults: true,
	})
	if err != nil {
		return nil, err
	}
	for _, name := range o.PlayThrough {
		if !search.Spec.Checks(name) {
			return nil, fmt.Errorf("%s has no invariant %q to play through", o.Setup, name)
		}
	}
	c := &campaign{options: o, search: search, out: folder{dir: o.Out, open: o.Open}, startsErased: len(m.Setup().EEPROM) == 0, made: map[string]bool{}}
	return c, c.out.create()
}

func (c *campaign) explore(ctx context.Context) error {
	// The time limit ends the search, but lets a late finding be shrunk.
	searching := ctx
	if c.options.Time > 0 {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeout(ctx, c.options.Time)
		defer cancel()
	}
	for saved := time.Now(); c.search.Frames < c.options.Frames && searching.Err() == nil && !c.hasFoundEnough(); {
		began := time.Now()
		failures, err := c.search.Round(searching, c.options.Frames-c.search.Frames)
		c.Searched += time.Since(began)
		if err == nil {
			err = c.keep(ctx, failures, c.options.ShrinkFrames)
		}
		if err == nil && time.Since(saved) > saveInterval {
			err = c.saveSeeds()
			saved = time.Now()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *campaign) hasFoundEnough() bool {
	return c.options.StopAtFirst && slices.ContainsFunc(c.Findings, func(f Finding) bool { return !f.Known })
}

// report brings the result up to date, and shows it.
func (c *campaign) report() {
	c.Frames = c.search.Frames
	c.Situations = len(c.search.Archive.Cells)
	c.Stats = c.search.Stats()
	c.GoalsReached = nil
	c.GoalsMissed = nil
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
