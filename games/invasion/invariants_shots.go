package invasion

import (
	"fmt"
	"iter"

	"github.com/vblank/vblank/games/internal/oracle"
)

// checkNoPassThrough requires a shot to end on the frame in which it first touches an object.
func checkNoPassThrough(t *transition) error {
	for c := range contacts(t) {
		if c.is != gap && (!c.spent || c.breakable()) {
			return fmt.Errorf("a shot from the %v met the %v cell in row %d, lane %d, and left it standing", c.weapon, c.is, c.row, c.lane)
		}
	}
	return nil
}

// checkImpact requires one of a frame's hits to show, and an older one to fade.
func checkImpact(t *transition) error {
	if !played(t) {
		return nil
	}
	is := t.After.impact
	want := t.Before.impact
	want.framesLeft = max(want.framesLeft, 1) - 1
	for c := range contacts(t) {
		hit := impact{framesLeft: 12, weapon: c.weapon, target: c.was, x: uint8(ruleObjectLeft(c.lane)), y: uint8(ruleRowTop(c.row))}
		if c.was == gap || !c.spent {
			continue
		}
		if is == hit {
			return nil
		}
		want = hit
	}
	return oracle.Expect("the impact {frames weapon target x y}", is, want)
}

func checkBreakage(t *transition) error {
	if !played(t) {
		return nil
	}
	for r, lane := range changedCells(t) {
		is := t.After.rows[r][lane]
		if is != gap || !shotDown(t, r, lane) {
			return fmt.Errorf("the %v cell in row %d, lane %d became %v, and no shot could do that", formerRow(t, r)[lane], r, lane, is)
		}
	}
	return nil
}

// changedCells yields the row and lane of each cell that a frame of play did more than move.
func changedCells(t *transition) iter.Seq2[int, int] {
	return func(yield func(r, lane int) bool) {
		if rowsDropped(t) == 0 && t.After.rows == t.Before.rows {
			return
		}
		for r := range rowCount {
			for lane, was := range formerRow(t, r) {
				if was != t.After.rows[r][lane] && !yield(r, lane) {
					return
				}
			}
		}
	}
}

func shotDown(t *transition, r, lane int) bool {
	for c := range contacts(t) {
		if c.row == r && c.lane == lane && c.spent && c.breakable() {
			return true
		}
	}
	return false
}

func checkShotFlight(t *transition) error {
	if !played(t) {
		return nil
	}
	for slot := range t.After.shots {
		if err := checkSlot(t, slot); err != nil {
			return fmt.Errorf("slot %d: %w", slot, err)
		}
	}
	return nil
}

func checkSlot(t *transition, slot int) error {
	want := t.Before.shots[slot]
	got := t.After.shots[slot]
	if want.flying {
		want.ageFrames++
		want.y = uint8(tipAt(want.weapon, int(want.ageFrames)))
		if want.y < ruleFieldTop || !stillFlying(t, slot) && metObject(t, slot) {
			want = shot{}
		}
	}
	if !want.flying && got.flying {
		want = shot{flying: true, weapon: got.weapon, x: t.After.shipX + 4, y: uint8(tipAt(got.weapon, 0))}
	}
	return oracle.Expect("the shot {flying weapon x y age}", got, want)
}

func metObject(t *transition, slot int) bool {
	for c := range contacts(t) {
		if c.slot == slot && c.was != gap {
			return true
		}
	}
	return false
}
