package explore

import (
	"context"
	"math/rand/v2"

	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

// A climb plays on from a discovery in short tries, each of which aims to push one
// number in memory further than the climb has had it. Its records are its own, so
// that a position counts as progress again in each new level.
type climb struct {
	reader    memoryReader
	start     *foothold
	byNumber  map[number]*record
	records   []*record // oldest first
	countedIn int       // an epoch of the memory estimate

	discoveries     int
	fruitlessFrames int // since the last of those
	spellFrames     int // since then, or since it became active
	idleFrames      int // since it last made headway
}

func newClimb(from *state) *climb {
	return &climb{start: &foothold{state: from}, byNumber: map[number]*record{}}
}

// A foothold is a state from which a climb can try again.
type foothold struct {
	*state
	memory []byte
	below  *foothold
	heldIn int // an epoch of the memory estimate
}

// down returns the foothold so many steps below, or else the lowest.
func (f *foothold) down(steps int) *foothold {
	for ; steps > 0 && f.below != nil; steps-- {
		f = f.below
	}
	return f
}

// An aim is what a try set out to do, and how it went.
type aim struct {
	record *record // nil until there are any
	ledge  *ledge
	habit  inputgen.Habit
	// movedAtFrames is when the record's number last moved the right way.
	movedAtFrames int
	isMet         bool // the record was beaten
	// top is the try's last foothold.
	top *foothold
	// summit is the last foothold at which it beat one of the climb's foremost records, or nil.
	summit    *foothold
	isHeadway bool // it beat a proven record
}

// A leg is the part of a climb that one worker plays in one round.
type leg struct {
	climb  *climb
	frames int
	seed   uint64
	tries  []*rollout
}

func (l *leg) run(ctx context.Context, w *worker) error {
	random := rand.New(rand.NewPCG(l.seed, 0))
	for left := l.frames; left > 0 && ctx.Err() == nil; {
		try := l.climb.plan(random, w.search.generator, left)
		if try.frames == left && len(l.tries) > 0 {
			break // a try that is cut short would count as a miss
		}
		if err := try.run(ctx, w); err != nil {
			return err
		}
		l.climb.judge(try)
		l.tries = append(l.tries, try)
		left -= try.costFrames
	}
	return nil
}

// plan returns a try. The more worn its ledge is, the further below that it may start.
func (c *climb) plan(random *rand.Rand, generator inputgen.Generator, limitFrames int) *rollout {
	const maxStepsBack = 32
	from := c.start
	try := &rollout{climb: c, seed: random.Uint64(), frames: readingFrames * (2 + inputgen.Scale(random, 15))}
	paid := new(inputgen.Repertoire)
	if len(c.records) > 0 {
		target := c.pick(random)
		ledge := target.pickLedge(random)
		try.aim = aim{record: target, ledge: ledge}
		paid = &target.paid
		from = ledge.down(inputgen.Scale(random, min(1+ledge.wear/2, maxStepsBack)) - 1)
		try.frames += ledge.depthFrames - from.depthFrames
	}
	if from.depthFrames > maxDepthFrames {
		from = c.start
	}
	try.aim.top = from
	try.from = from.state
	try.frames = min(try.frames, limitFrames)
	try.aim.habit = generator.NewHabit(random, paid)
	try.runs = generator.Follow(random, try.aim.habit, try.from.lastInput, try.frames)
	return try
}

// pick returns a record to beat, most likely one of the few with the most merit.
func (c *climb) pick(random *rand.Rand) *record {
	odds := make(distribution, 0, len(c.records))
	isGreedy := random.IntN(4) > 0
	for _, r := range c.records {
		merit := r.merit()
		weight := merit * merit
		if isGreedy {
			weight *= merit
		}
		odds = odds.with(1 + weight)
	}
	return c.records[odds.draw(random)]
}

// read takes a foothold in the try under way, and sets the records that it beats.
func (c *climb) read(w *worker) {
	aim := &w.rollout.aim
	last := c.reader.last
	memory := c.reader.read(w.legend.WatchedMemory())
	aim.top = &foothold{state: w.currentState(), memory: memory, below: aim.top}
	for _, i := range c.reader.changed {
		if c.reader.isHighHalf(i) && memory[i-1] != last[i-1] {
			continue
		}
		// A number counts only in the direction in which it has just moved, so
		// that one left over from the last level sets no record.
		n := number{index: i, isWord: c.reader.isWord(i)}
		n.isDownward = n.score(memory) < n.score(last)
		c.note(w, n, n.score(last), n.score(memory))
	}
	// A foothold is of no use if the number soon stops for good, as after a fall.
	const proofReadings = 5
	earlier := aim.top.down(proofReadings)
	for _, r := range c.records {
		if earlier != c.start && r.isProven() && r.score(memory) != r.score(last) {
			r.front.offer(earlier, min(r.score(earlier.memory), r.best.score), c.reader.varying)
		}
	}
}

// note takes a number that has moved on.
func (c *climb) note(w *worker, n number, before, score int) {
	aim := &w.rollout.aim
	r := c.byNumber[n]
	if r == nil {
		known := w.search.climbs.reputations[n]
		r = &record{number: n, best: &ledge{foothold: aim.top, score: score}, reputation: known.rungs, paid: known.paid}
		c.byNumber[n] = r
		c.records = append(c.records, r)
	}
	if r == aim.record {
		aim.movedAtFrames = w.rollout.playedFrames
	}
	if score <= r.best.score {
		return
	}
	r.learn(w.random, score-before, aim.habit)
	aim.isMet = aim.isMet || r == aim.record
	isRung := r.raise(score, aim.top)
	if !r.isProven() {
		return
	}
	aim.isHeadway = aim.isHeadway || isRung
	if r.earnedRungs() >= c.mostRungs()/2 {
		aim.summit = aim.top
	}
}

func (c *climb) mostRungs() (rungs int) {
	for _, r := range c.records {
		rungs = max(rungs, r.earnedRungs())
	}
	return rungs
}

// judge learns from a finished try.
func (c *climb) judge(try *rollout) {
	const deadEndWear = 3
	for _, r := range c.records {
		r.front.prune()
	}
	target := try.aim.record
	if target == nil {
		return
	}
	if !try.aim.isMet {
		target.misses++
	}
	try.aim.ledge.wear++
	if try.aim.movedAtFrames <= try.playedFrames/2 {
		try.aim.ledge.wear += deadEndWear
	}
}
