package explore

import (
	"math/rand/v2"

	"github.com/vblank/vblank/fuzz/internal/inputgen"
)

// A family holds the cells of one sort of landmark as they were at the start of
// the round, oldest first.
type family struct {
	cells  []*cell
	rarity distribution
	// frontier holds the cells that were the last of the family that a rollout discovered.
	frontier []*cell
	arms     [selectorCount]arm
}

const selectorCount = 3

// selectors are the ways to choose among a family's cells.
var selectors = [selectorCount]func(*family, *rand.Rand) *cell{(*family).selectRare, (*family).selectLatest, (*family).selectHighest}

// reset lets go of the cells, which may be evicted before the next round.
func (f *family) reset() {
	clear(f.cells)
	clear(f.frontier)
	f.cells = f.cells[:0]
	f.rarity = f.rarity[:0]
	f.frontier = f.frontier[:0]
}

func (f *family) add(c *cell) {
	f.cells = append(f.cells, c)
	f.rarity = f.rarity.with(c.weight())
	if c.laterSiblings == 0 || len(f.frontier) == 0 {
		f.frontier = append(f.frontier, c)
	}
}

func (f *family) selectRare(r *rand.Rand) *cell { return f.cells[f.rarity.draw(r)] }

// selectLatest keeps trying the newest cells, however little they have given.
func (f *family) selectLatest(r *rand.Rand) *cell { return drawLate(r, f.frontier) }

// drawLate returns an item at random, most likely one of the last few.
func drawLate[T any](r *rand.Rand, items []T) T {
	return items[len(items)-inputgen.Scale(r, inputgen.Scale(r, len(items)))]
}

// selectHighest holds a tournament, which the higher score wins, or else the rarer cell.
func (f *family) selectHighest(r *rand.Rand) *cell {
	const maxRivals = 256
	winner := f.cells[r.IntN(len(f.cells))]
	for range inputgen.Scale(r, maxRivals) {
		rival := f.cells[r.IntN(len(f.cells))]
		if rival.score > winner.score || rival.score == winner.score && rival.weight() > winner.weight() {
			winner = rival
		}
	}
	return winner
}

// weight favours a cell that other rollouts seldom reach. It falls more slowly
// with the cell's own rollouts, since the hardest step may take many. A score
// that keeps rising is worth less, and so is one of many cells found together,
// because both are the marks of a counter.
func (c *cell) weight() uint64 {
	staleness := uint64(min(1+c.visits+c.picks/8+min(c.improvements, 8)+min(c.laterSiblings, 8), 1<<13))
	return 1 << 40 / (staleness * staleness * staleness)
}
