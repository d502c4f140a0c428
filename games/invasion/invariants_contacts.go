package invasion

import "iter"

// contact is a shot's path meeting a cell of an occupied row during a frame.
// The oracles work contacts out for themselves, from the shot's age and the
// boxes that it and the cell sweep.
type contact struct {
	slot      int
	weapon    weapon
	row, lane int
	was, is   cell
	spent     bool // the shot is gone
	beyond    bool // its path ends wholly above the cell
}

// breakable says whether the rules let the shot destroy what it met.
func (c contact) breakable() bool {
	return c.was != gap && c.was != stone && (c.was != strongMonster || c.weapon == rocket)
}

func contacts(t *transition) iter.Seq[contact] {
	return func(yield func(contact) bool) {
		if !played(t) {
			return
		}
		for slot := range t.Before.shots {
			if t.Before.shots[slot].flying && !sweep(t, slot, yield) {
				return
			}
		}
	}
}

// sweep yields one shot's contacts, and reports whether more are wanted.
func sweep(t *transition, slot int, yield func(contact) bool) bool {
	sh := t.Before.shots[slot]
	tip := tipAt(sh.weapon, int(sh.ageFrames)+1)
	tail := int(sh.y) + ruleShotHeight
	drop := rowsDropped(t) * ruleRowPitch
	for r := max(tip-ruleFieldTop, 0) / ruleRowPitch; r < rowCount && ruleRowTop(r)-drop < tail; r++ {
		was := formerRow(t, r)
		if ruleRowTop(r)+ruleObjectHeight <= tip || was == (row{}) {
			continue
		}
		for lane := range laneCount {
			if !overlap(int(sh.x), ruleShotWidth, ruleObjectLeft(lane), ruleObjectWidth) {
				continue
			}
			c := contact{
				slot: slot, weapon: sh.weapon, row: r, lane: lane, was: was[lane], is: t.After.rows[r][lane],
				spent: !stillFlying(t, slot), beyond: tip+ruleShotHeight <= ruleRowTop(r),
			}
			if !yield(c) {
				return false
			}
		}
	}
	return true
}

// tipAt returns the y that the rules give a shot of some age.
func tipAt(w weapon, ageFrames int) int {
	rises := ageFrames / 15
	if w == rocket {
		rises = ageFrames / 16
	}
	return ruleShipTop - ruleShotHeight - 11*rises
}

// stillFlying tells a shot that flew on in a frame of play from a new one in its slot.
func stillFlying(t *transition, slot int) bool {
	return t.After.shots[slot].flying && t.After.shots[slot].ageFrames > 0
}

func rowsDropped(t *transition) int { return int(t.After.descents - t.Before.descents) }

// formerRow returns row r as it was before a frame of play, wherever it then lay.
func formerRow(t *transition, r int) row {
	r -= rowsDropped(t)
	if r >= 0 {
		return t.Before.rows[r]
	}
	return t.Before.incoming
}

func overlap(start, length, otherStart, otherLength int) bool {
	return start < otherStart+otherLength && otherStart < start+length
}
