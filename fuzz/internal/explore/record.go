package explore

import (
	"math/rand/v2"

	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

// A number is a way to read a score from the watched memory.
type number struct {
	index      int
	isWord     bool
	isDownward bool
}

func (n number) score(memory []byte) int {
	score := int(memory[n.index])
	if n.isWord {
		score |= int(memory[n.index+1]) << 8
	}
	if n.isDownward {
		return -score
	}
	return score
}

// A record is the furthest that a climb has taken a number.
type record struct {
	number
	best *ledge
	// gain and gapFrames lead to the best from the one before.
	gain, gapFrames int
	misses          int // in a row

	// rungs counts the rises that came after a miss, or at another pace than the
	// last. The others are ticks, which are all that a clock has.
	rungs, ticks int
	// reputation is the most rungs that the number has had in an earlier climb.
	reputation int
	// front is empty until the record is proven.
	front front

	paid inputgen.Repertoire
	// stride is about the most that the number moves in one reading.
	stride int
}

// raise sets the record, and reports whether that is a rung.
func (r *record) raise(score int, at *foothold) (isRung bool) {
	gain := score - r.best.score
	gapFrames := at.depthFrames - r.best.depthFrames
	keepsPace := abs(gain-r.gain) <= r.gain/8 && abs(gapFrames-r.gapFrames) <= readingFrames
	isRung = !keepsPace || r.misses > 0
	if isRung {
		r.rungs++
	} else {
		r.ticks++
	}
	r.best = &ledge{foothold: at, score: score}
	r.gain = gain
	r.gapFrames = gapFrames
	r.misses = 0
	return isRung
}

// pickLedge returns the best ledge for as long as the tries from it succeed.
func (r *record) pickLedge(random *rand.Rand) *ledge {
	if len(r.front.ledges) == 0 || r.misses == 0 {
		return r.best
	}
	return r.front.pick(random)
}

// learn remembers a habit that has moved the number on, more likely the further it did.
func (r *record) learn(random *rand.Rand, moved int, habit inputgen.Habit) {
	r.stride = max(moved, r.stride-(r.stride+15)/16)
	if random.IntN(r.stride) < moved {
		r.paid.Remember(random, habit)
	}
}

// isProven tells a position or a score from a number that only goes round or
// wanders, and so soon stops setting records.
func (r *record) isProven() bool {
	const provenRungs = 10
	return r.earnedRungs() >= provenRungs
}

// earnedRungs leaves out the rungs that a clock gets by being paused now and then.
func (r *record) earnedRungs() int { return max(r.rungs-r.ticks/8, 0) }

func (r *record) merit() uint64 {
	const (
		maxRungs       = 48
		maxReputation  = 12
		maxTicks       = 4
		patienceMisses = 32
	)
	rungs := min(r.earnedRungs(), maxRungs) + min(r.reputation/4, maxReputation) + min(r.ticks/8, maxTicks)
	return uint64(8 * rungs * patienceMisses / (patienceMisses + r.misses))
}

func abs(n int) int { return max(n, -n) }
