package novastrike

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// leftovers is a copy of the picture in which things are erased.
type leftovers [stride * height]byte

var darkness leftovers

// erase darkens a box up to 40 pixels wide.
func (f *leftovers) erase(x, y, boxWidth, boxHeight int) {
	f.eraseShape(x, y, ^(^uint64(0) >> boxWidth), boxHeight)
}

// eraseShape darkens the same pixels, given from the highest bit, in each of some rows.
func (f *leftovers) eraseShape(x, y int, shape uint64, rows int) {
	column := min(x/8, stride-8)
	shape = bits.ReverseBytes64(shape >> (x - 8*column))
	for row := range rows {
		at := (y+row)*stride + column
		word := f[at : at+8]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)&^shape)
	}
}

// checkNoLitter erases the box of all that should show, and requires the rest of the field to be dark.
func checkNoLitter(t *transition) error {
	if t.After.screen != battleScreen {
		return nil
	}
	left := leftovers(t.After.pixels)
	left.eraseEnemies(&t.After.battle)
	for player, ship := range shipsInPlay(t.After) {
		left.erasePlayer(&ship, rulePlayerY[player])
	}
	return oracle.SamePixels(left[:ruleFieldBottom*stride], darkness[:ruleFieldBottom*stride], width, ruleFieldTop)
}

func (f *leftovers) eraseEnemies(b *battle) {
	inSlots := b.fleet.alive
	if b.diver.phase == diving || b.diver.phase == returning {
		inSlots &^= 1 << b.diver.slot
		f.erase(b.diver.x.Int(), b.diver.y.Int(), 3, 5)
	}
	for row := range 5 {
		f.eraseShape(b.fleet.x.Int(), ruleFleetTop+row*rulePitch, copiesIn(inSlots, row)*(0b111<<29), 5)
	}
	for i := range b.bombs {
		f.eraseBullet(&b.bombs[i])
	}
	if b.burst.framesLeft > 0 {
		f.erase(int(b.burst.x)-2, int(b.burst.y)-1, 7, 7)
	}
	if b.restFrames > 0 {
		f.erase(48, 44, 31, 5)
	}
}

func (f *leftovers) erasePlayer(s *ship, y int) {
	switch s.phase {
	case exposed, sliding:
		f.erase(int(s.x), y, 3, 5)
	case shielded, exploding:
		f.erase(int(s.x)-2, y-2, 7, 9)
	}
	f.eraseBullet(&s.shot)
}

func (f *leftovers) eraseBullet(b *bullet) {
	if b.phase == flying {
		f.erase(int(b.x), b.y.Int(), 1, 3)
	}
}

func checkEnemiesWhole(t *transition) error {
	s := t.After
	b := &t.After.battle
	if s.screen != battleScreen {
		return nil
	}
	inSlots := b.fleet.alive
	if b.diver.phase == diving || b.diver.phase == returning {
		inSlots &^= 1 << b.diver.slot
		if !shows(s, b.diver.x.Int(), b.diver.y.Int(), diverArt, 1<<32) {
			return errors.New("the diver has pixels missing")
		}
	}
	x := b.fleet.x.Int()
	for row := range 5 {
		if copies := copiesIn(inSlots, row); copies != 0 && !shows(s, x, ruleFleetTop+row*rulePitch, enemyArt[row][x/flapPixels%2], copies) {
			return fmt.Errorf("an enemy in row %d of the formation has pixels missing", row+1)
		}
	}
	return nil
}

// copiesIn has bit 32-n set for each ship of a row that is n pixels from the formation's left.
func copiesIn(ships slots, row int) (copies uint64) {
	for column := range 5 {
		copies |= uint64(ships>>(row*5+column)&1) << (32 - column*rulePitch)
	}
	return copies
}

// shows reports whether copies of a ship are lit in the picture, testing a line
// of them all at once. Bit 32-n of copies stands for one that is n pixels right of x.
func shows(s *State, x, y int, art core.Sprite, copies uint64) bool {
	for line := range ruleShipHeight {
		lit := binary.BigEndian.Uint64(s.pixels[(y+line)*stride+x/8:]) << (x % 8)
		if uint64(art.Row(line))*copies&^lit != 0 {
			return false
		}
	}
	return true
}
