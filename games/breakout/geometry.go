package breakout

import (
	"image"

	"github.com/vblank/vblank/games/internal/fixed"
)

// This is the geometry of the invariants and goals. It restates the rules in
// rectangles, and shares no code with the game that it judges.

var fieldBox = image.Rect(1, 10, 127, 99)

func box(x, y, width, height int) image.Rectangle {
	return image.Rectangle{Min: image.Pt(x, y), Max: image.Pt(x+width, y+height)}
}

var rowTops = [...][rows]int{solo: {14, 22, 30, 38}, cooperative: {14, 22, 30, 38}, competitive: {46}, knockout: {14, 90}}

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

// pathTouches reports whether a ball's next move would touch a rectangle.
func pathTouches(b ball, r image.Rectangle) bool {
	next := ball{x: b.x + b.vx, y: b.y + b.vy}
	return willFly(b) && ballBox(b).Union(ballBox(next)).Overlaps(r)
}

// reaches reports whether a ball's next move ends on a row of pixels.
func reaches(b ball, y int) bool { return willFly(b) && (b.y+b.vy).Int() == y }

// isOut reports whether a ball is out of play, or about to be.
func isOut(b ball) bool { return !b.inPlay || reaches(b, fieldBox.Max.Y) }

// dropResult is what a frame does with a drop.
type dropResult uint8

const (
	stillFalling dropResult = iota
	caught
	missed
)

func resultOf(d drop, after *State) dropResult {
	d.y += fixed.One / 4
	for _, p := range after.activePaddles() {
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
	for _, d := range t.Before.falling() {
		if d.kind == k && resultOf(d, t.After) == end {
			n++
		}
	}
	return n
}
