package breakout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/oracle"
)

func checkBrickCount(s *State) error {
	var inRow [rows]uint8
	for row := range s.grid {
		for _, k := range &s.grid[row] {
			if k != empty && k != unbreakable {
				inRow[row]++
			}
		}
	}
	if total := inRow[0] + inRow[1] + inRow[2] + inRow[3]; s.bricks != total {
		return fmt.Errorf("the count is %d, but %d bricks stand", s.bricks, total)
	}
	if s.mode == knockout && s.guarded != [2]uint8{inRow[1], inRow[0]} {
		return fmt.Errorf("the players' counts are %v, but %d and %d bricks stand", s.guarded, inRow[1], inRow[0])
	}
	return nil
}

func checkBricksTouched(t *transition) error {
	if renewsRow(t) {
		return checkMiddleRow(t.After)
	}
	want := t.Before.grid
	for _, met := range meetings(t.Before) {
		for row, column := range met.broken.all {
			want[row][column] = empty
		}
	}
	return oracle.Expect("the grid", t.After.grid, want)
}

// renewsRow reports whether the competitive game's row is spent, and the ball a cell's height clear of it.
func renewsRow(t *transition) bool {
	surroundings := box(0, 38, 128, 24)
	return t.Before.screen == playing && t.Before.mode == competitive && t.Before.bricks == 0 &&
		!ballBox(t.After.balls[0]).In(surroundings)
}

func checkMiddleRow(s *State) error {
	if countOf(s, plain) == 0 || !slices.Contains(s.grid[0][:], empty) {
		return errors.New("a new middle row lacks a plain brick or a gap")
	}
	return oracle.Expect("the number of plain bricks", countOf(s, plain), int(s.bricks))
}

func countOf(s *State, k kind) (n int) {
	for row := range s.grid {
		for _, held := range &s.grid[row] {
			if held == k {
				n++
			}
		}
	}
	return n
}

// brokenBricks returns the cells that a frame of play emptied.
func brokenBricks(t *transition) (broken cells) {
	if t.Before.grid == t.After.grid || renewsRow(t) {
		return 0
	}
	for row := range rows {
		for column, was := range &t.Before.grid[row] {
			if was != t.After.grid[row][column] {
				broken |= only(row, column)
			}
		}
	}
	return broken
}

func checkDrops(t *transition) error {
	var room [2 * len(State{}.drops)]drop
	due := room[:0]
	for _, d := range dropsOf(t.Before) {
		if resultOf(d, t.After) == stillFalling {
			due = append(due, fallen(d))
		}
	}
	for row, column := range brokenBricks(t).all {
		if k := t.Before.grid[row][column]; k != plain && k != secondBall {
			corner := cellBox(t.Before.mode, row, column).Min
			due = append(due, drop{x: uint8(corner.X), y: fixed.FromInt(corner.Y), kind: k})
		}
	}
	falling := dropsOf(t.After)
	for _, d := range falling {
		if !slices.Contains(due, d) {
			return fmt.Errorf("no power-up of kind %d should be at (%d, %v)", d.kind, d.x, d.y)
		}
	}
	return oracle.Expect("the number of falling power-ups", len(falling), min(len(due), len(room)/2))
}

// checkLayout judges the first frame of a level.
func checkLayout(t *transition) error {
	if t.Before.screen == playing || t.After.screen != playing {
		return nil
	}
	s := t.After
	tops := [...][2]int{solo: {94}, cooperative: {94, 90}, competitive: {94, 13}, knockout: {85, 25}}[s.mode]
	for player, p := range paddlesOf(s) {
		if paddleBox(p) != box(54, tops[player], 20, 2) || p.fullWidth != 20 {
			return fmt.Errorf("paddle %d starts as %v", player+1, paddleBox(p))
		}
	}
	return cmp.Or(
		oracle.Expect("the number of balls at the start", s.ballCount(), 1),
		oracle.Expect("the number of power-ups at the start", s.dropCount, 0),
		checkServed(s, s.balls[0]),
		checkFirstBricks(t),
	)
}

func checkFirstBricks(t *transition) error {
	switch s := t.After; {
	case s.mode == competitive:
		return checkMiddleRow(s)
	case s.mode == knockout:
		return oracle.Expect("the players' bricks at the start", s.guarded, [2]uint8{14, 14})
	case s.bricks == 0:
		return errors.New("the level has no bricks to break")
	case s.randomLevels:
		return nil
	}
	return checkSpecials(t)
}

// checkSpecials makes a level's draws for itself: four times a breakable brick, and what it becomes.
func checkSpecials(t *transition) error {
	var breakable []*kind
	want := t.After.grid
	for row := range want {
		for column, k := range want[row] {
			if k != empty && k != unbreakable {
				want[row][column] = plain
				breakable = append(breakable, &want[row][column])
			}
		}
	}
	draws := t.Before.random
	for range 4 {
		brick := breakable[draws.Below(len(breakable), new(core.Meter))]
		*brick = [...]kind{secondBall, lengthener, doubler, extraLife}[draws.Below(4, new(core.Meter))]
	}
	return oracle.Expect("the grid at the start", t.After.grid, want)
}
