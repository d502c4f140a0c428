package breakout

import "github.com/vblank/vblank/core"

const (
	rows, columns = 4, 14
	cellSize      = 8
	gridLeft      = 4
	gridTop       = 14
	middleRowTop  = 46 // the competitive game's only row
	bottomRowTop  = 90 // the row that player 1 guards in knockout
)

// kind is what a cell holds, or what falls from it.
type kind uint8

const (
	empty kind = iota
	plain
	secondBall
	lengthener
	doubler
	unbreakable
	extraLife
	kinds
)

var specials = [...]kind{secondBall, lengthener, doubler, extraLife}

func (k kind) breakable() bool { return k != empty && k != unbreakable }

// cell is a place in the grid.
type cell struct{ row, column uint8 }

func columnLeft(column uint8) int { return gridLeft + cellSize*int(column) }

func (s *State) rowTop(row uint8) int {
	switch {
	case s.mode == competitive:
		return middleRowTop
	case s.mode == knockout && row == 1:
		return bottomRowTop
	}
	return gridTop + cellSize*int(row)
}

// rowAt is the inverse of rowTop. It returns rows or more where there is no row.
func (s *State) rowAt(y int) uint8 {
	row := uint8(y-gridTop) / cellSize
	switch {
	case !s.mode.isDuel():
		return row
	case s.mode == competitive && uint8(y-middleRowTop) < cellSize, s.mode == knockout && row == 0:
		return 0
	case s.mode == knockout && uint8(y-bottomRowTop) < cellSize:
		return 1
	}
	return rows
}

// brickAt returns the cell that holds a pixel, and whether a brick stands in it.
func (s *State) brickAt(x, y int) (cell, bool) {
	at := cell{s.rowAt(y), uint8(x-gridLeft) / cellSize}
	return at, at.row < rows && at.column < columns && s.grid[at.row][at.column] != empty
}

// strike is a ball's blow on the pixel that stopped it.
func (f *frame) strike(b *ball, x, y int) {
	f.Charge(core.Call, 3)
	at, found := f.brickAt(x, y)
	if !found || !f.grid[at.row][at.column].breakable() {
		return
	}
	broken := f.grid[at.row][at.column]
	f.grid[at.row][at.column] = empty
	f.bricks--
	f.eraseTile(columnLeft(at.column), f.rowTop(at.row))
	f.sound.Start(brickBeep)
	b.idleFrames = 0

	switch {
	case f.mode == knockout:
		f.guarded[1-at.row]--
		f.statusStale = true
	case f.mode == competitive:
	case broken == plain:
		f.score(plainTens)
	case broken == secondBall:
		f.score(specialTens)
		f.releaseBall(at, -b.vx)
	default:
		f.score(specialTens)
		f.releaseDrop(at, broken)
	}
}
