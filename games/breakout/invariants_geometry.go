package breakout

import (
	"image"
	"math/bits"

	"github.com/vblank/vblank/games/internal/fixed"
)

// This is the geometry of the invariants and goals. It restates the rules in
// rectangles, and shares no code with the game that it judges.

var fieldBox = image.Rect(1, 10, 127, 99)

func dueling(s *State) bool { return s.mode == competitive || s.mode == knockout }

func paddlesOf(s *State) []paddle {
	if s.mode == solo {
		return s.paddles[:1]
	}
	return s.paddles[:]
}

func dropsOf(s *State) []drop { return s.drops[:s.dropCount] }

func box(x, y, width, height int) image.Rectangle {
	return image.Rectangle{Min: image.Pt(x, y), Max: image.Pt(x+width, y+height)}
}

var rowTops = [...][]int{solo: {14, 22, 30, 38}, cooperative: {14, 22, 30, 38}, competitive: {46}, knockout: {14, 90}}

func cellBox(m mode, row, column int) image.Rectangle { return box(8*column+4, rowTops[m][row], 8, 8) }

func ballBox(b ball) image.Rectangle { return box(b.x.Int(), b.y.Int(), 1, 1) }

func paddleBox(p paddle) image.Rectangle { return box(p.x.Int(), int(p.y), int(p.width), 2) }

func dropBox(d drop) image.Rectangle { return box(int(d.x), d.y.Int(), 7, 7) }

// willFly reports whether a ball is due to move by its velocity in the next frame.
func willFly(b ball) bool { return b.inPlay && b.heldFrames == 0 && b.idleFrames < 600 }

// flew reports whether a ball moved no further than one frame can take it.
func flew(before, after ball) bool {
	return before.inPlay && after.inPlay && max(fixed.Abs(after.x-before.x), fixed.Abs(after.y-before.y)) <= fixed.One
}

// cells is a set of places in the grid.
type cells uint64

func only(row, column int) cells { return 1 << (16*row + column) }

func (c cells) all(yield func(row, column int) bool) {
	for ; c != 0; c &= c - 1 {
		bit := bits.TrailingZeros64(uint64(c))
		if !yield(bit/16, bit%16) {
			return
		}
	}
}

// obstacle is what a pixel holds for a ball.
type obstacle struct {
	blocks    bool
	breakable cells
}

// obstacleAt tries the walls, and each brick but those that are gone.
func obstacleAt(s *State, pixel image.Point, gone cells) obstacle {
	for row, top := range rowTops[s.mode] {
		if pixel.Y < top || pixel.Y >= top+8 {
			continue
		}
		for column, k := range &s.grid[row] {
			switch {
			case k == empty || !pixel.In(cellBox(s.mode, row, column)) || gone&only(row, column) != 0:
			case k == unbreakable:
				return obstacle{blocks: true}
			default:
				return obstacle{blocks: true, breakable: only(row, column)}
			}
		}
	}
	return obstacle{blocks: !pixel.In(fieldBox)}
}

// meeting is what a ball's next move runs into.
type meeting struct {
	blockedX, blockedY bool
	broken             cells
}

// meetings has one for each ball. A brick that the first breaks is not there for the second.
func meetings(s *State) [2]meeting {
	first := meetingOf(s, s.balls[0], 0)
	return [2]meeting{first, meetingOf(s, s.balls[1], first.broken)}
}

func meetingOf(s *State, b ball, gone cells) meeting {
	if !willFly(b) {
		return meeting{}
	}
	from := ballBox(b).Min
	to := image.Pt((b.x + b.vx).Int(), (b.y + b.vy).Int())
	inX := obstacleAt(s, image.Pt(to.X, from.Y), gone)
	inY := obstacleAt(s, image.Pt(from.X, to.Y), gone)
	if !inX.blocks && !inY.blocks {
		// A corner stops the ball both ways.
		inX = obstacleAt(s, to, gone)
		inY = inX
	}
	return meeting{blockedX: inX.blocks, blockedY: inY.blocks, broken: inX.breakable | inY.breakable}
}

// paddleEntered returns the paddle that a move would enter from the front, if there is one.
func paddleEntered(s *State, from, to ball) (paddle image.Rectangle, entered bool) {
	for player, p := range paddlesOf(s) {
		paddle = paddleBox(p)
		fromFront := from.y.Int() < paddle.Min.Y
		if player == 1 && dueling(s) {
			fromFront = from.y.Int() >= paddle.Max.Y
		}
		if fromFront && ballBox(to).In(paddle) {
			return paddle, true
		}
	}
	return image.Rectangle{}, false
}

// reaches reports whether a ball's next move ends on a row of pixels.
func reaches(b ball, y int) bool { return willFly(b) && (b.y+b.vy).Int() == y }

// fallsOut reports whether a ball's next move takes it out of play.
func fallsOut(s *State, i int) bool { return !dueling(s) && reaches(s.balls[i], fieldBox.Max.Y) }

// dropResult is what a frame does with a drop.
type dropResult uint8

const (
	stillFalling dropResult = iota
	caught
	missed
)

// fallen returns a drop one frame on.
func fallen(d drop) drop {
	d.y += fixed.One / 4
	return d
}

func resultOf(d drop, after *State) dropResult {
	d = fallen(d)
	for _, p := range paddlesOf(after) {
		if dropBox(d).Overlaps(paddleBox(p)) {
			return caught
		}
	}
	if !dropBox(d).In(fieldBox) {
		return missed
	}
	return stillFalling
}

// countDrops returns how many drops of a kind met a dropResult in a frame.
func countDrops(t *transition, k kind, end dropResult) (n uint8) {
	if t.Before.screen != playing {
		return 0
	}
	for _, d := range dropsOf(t.Before) {
		if d.kind == k && resultOf(d, t.After) == end {
			n++
		}
	}
	return n
}
