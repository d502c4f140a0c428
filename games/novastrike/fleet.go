package novastrike

import (
	"math/bits"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	columns, rows = 5, 5
	fleetSize     = columns * rows
	pitch         = 8 // from one slot to the next, across and down
	fleetY        = 13
	fleetRightX   = rightX - (columns-1)*pitch
	maxBombs      = 6
	hardestLevel  = 10
)

// slots is a set of places in the formation, numbered row by row from the top left.
type slots uint32

const (
	allSlots   slots = 1<<fleetSize - 1
	leftColumn slots = 0b00001_00001_00001_00001_00001
)

func (s slots) first() int { return bits.TrailingZeros32(uint32(s)) }
func (s slots) last() int  { return bits.Len32(uint32(s)) - 1 }

// rest returns the set without its first slot.
func (s slots) rest() slots { return s & (s - 1) }

type fleet struct {
	alive   slots // the diver included
	count   uint8
	x       fixed.Num
	heading int8
}

func newFleet() fleet {
	return fleet{alive: allSlots, count: fleetSize, x: (leftX + fleetRightX) / 2 * fixed.One, heading: 1}
}

// slotAt returns the corner of a slot when the formation is at fleetX.
func slotAt(fleetX, slot int) (x, y int) {
	return fleetX + slot%columns*pitch, fleetY + slot/columns*pitch
}

func (b *battle) slotAt(slot int) (x, y int) { return slotAt(b.fleet.x.Int(), slot) }

// formation returns the enemies that are in their slots.
func (b *battle) formation() slots {
	if b.diver.away() {
		return b.fleet.alive &^ (1 << b.diver.slot)
	}
	return b.fleet.alive
}

// slotsUnder returns the slots, filled or not, whose boxes meet an area.
func (f *frame) slotsUnder(area box) slots {
	f.Charge(core.Add8, 6)
	f.Charge(core.Compare8, 8)
	firstRow, endRow := spanned(int(area.y)-fleetY, int(area.height), shipHeight, rows)
	if firstRow >= endRow {
		return 0
	}
	f.Charge(core.Lookup, 4)
	f.Charge(core.Add32, 3)
	firstColumn, endColumn := spanned(int(area.x)-f.battle.fleet.x.Int(), int(area.width), shipWidth, columns)
	inColumns := slots(1<<endColumn-1) &^ (1<<firstColumn - 1) * leftColumn
	return inColumns & (1<<(endRow*columns) - 1) &^ (1<<(firstRow*columns) - 1)
}

// spanned says which of a line of ships a stretch of pixels touches.
func spanned(start, length, shipSize, ships int) (first, end int) {
	return fixed.Clamp((start-shipSize+pitch)/pitch, 0, ships), fixed.Clamp((start+length-1+pitch)/pitch, 0, ships)
}

// pace is how fierce a level is. Speeds are pixels a frame; odds are out of 256 a frame.
type pace struct {
	sweepSpeed, bombSpeed, diveSpeed fixed.Num
	bombOdds, diveOdds               uint8
}

func (b *battle) pace() pace {
	const sixteenth = fixed.One / 16
	step := min(b.level, hardestLevel) - 1
	return pace{
		sweepSpeed: (4 + fixed.Num(step)) * sixteenth,
		bombSpeed:  (12 + 2*fixed.Num(step)) * sixteenth,
		diveSpeed:  (10 + fixed.Num(step)) * sixteenth,
		bombOdds:   4 + 2*step,
		diveOdds:   1 + step/3,
	}
}

func (f *frame) happens(odds uint8) bool {
	f.Charge(core.Lookup, 1)
	f.Charge(core.Compare8, 1)
	return uint8(f.random.Next(f.Meter)) < odds
}

func (f *frame) sweep() {
	f.Charge(core.Lookup, 1)
	f.Charge(core.Add16, 1)
	f.Charge(core.Compare16, 3)
	fleet := &f.battle.fleet
	if fleet.count == 0 {
		return
	}
	x := fleet.x + fixed.Num(fleet.heading)*f.battle.pace().sweepSpeed
	fleet.x = fixed.Clamp(x, leftX*fixed.One, fleetRightX*fixed.One)
	if fleet.x != x {
		fleet.heading = -fleet.heading
	}
}

// pickFrom draws a slot at random, and walks on from it to one in a set that is not empty.
func (f *frame) pickFrom(set slots) int {
	slot := f.random.Below(fleetSize, f.Meter)
	for set>>slot&1 == 0 {
		f.Charge(core.Add8, 1)
		f.Charge(core.Lookup, 1)
		f.Charge(core.Compare8, 2)
		slot = (slot + 1) % fleetSize
	}
	return slot
}

// updateBombs moves the enemies' bullets, and may have the lowest ship of a column drop another.
func (f *frame) updateBombs() {
	b := &f.battle
	free := -1
	pace := b.pace()
	for i := range b.bombs {
		if !b.bombs[i].fly(pace.bombSpeed, f.Meter) {
			free = i
		}
	}
	if formation := b.formation(); free >= 0 && formation != 0 && f.happens(pace.bombOdds) {
		f.Charge(core.Div8, 2)
		column := leftColumn << (f.pickFrom(formation) % columns)
		x, y := b.slotAt((formation & column).last())
		b.bombs[free].launch(x+shipWidth/2, y+shipHeight, f.Meter)
	}
}
