package main

import (
	"fmt"

	"github.com/vblank/vblank/core"
)

type transition = core.Transition[state]

var snake = &core.Game[state]{
	Name:     "snake",
	About:    "eat apples, and not your tail",
	Revision: 1,
	Board:    core.Board{Name: "hackvision", FrameCycles: 263 * 1016, BudgetCycles: 64_000},
	Buttons:  []string{"up", "down", "left", "right"},
	Step:     step,
	Picture:  (*state).picture,

	Invariants: []core.Invariant[state]{
		core.NewInvariant("whole", "the picture shows as many segments as the snake is long", checkWhole),
	},
	Goals: []core.Goal[state]{
		core.NewGoal("ten-long", "the snake is ten cells long", func(t *transition) bool { return t.After.length == 10 }),
		core.NewGoal("bitten", "the snake bites itself", func(t *transition) bool { return t.After.pause > 0 }),
	},
	// The fuzzer keeps the longest snake that it has seen in each cell, and goes on from there.
	Landmarks: func(s *state, dst []core.Landmark) []core.Landmark {
		return append(dst, core.Landmark{Key: core.Key(int(s.body[0].x), int(s.body[0].y)), Score: int64(s.length)})
	},
}

// checkWhole counts segments in the picture, not in the list that drew them.
func checkWhole(t *transition) error {
	picture := t.After.picture()
	segments := 0
	for y := fieldTop; y < height; y += cellPixels {
		for x := 0; x < width; x += cellPixels {
			if picture.Lit(x, y) {
				segments++
			}
		}
	}
	if segments != int(t.After.length) {
		return fmt.Errorf("%d segments show of %d", segments, t.After.length)
	}
	return nil
}
