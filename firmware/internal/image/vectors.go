package image

import (
	"encoding/binary"
	"slices"
)

var (
	shortJump = opcode{0xC000, 0xF000} // rjmp
	longJump  = opcode{0x940C, 0xFE0E} // jmp, without its second word
)

// HasShortVectors reports whether the program begins with a table of one-word
// jumps, as those for chips with up to 8 KB of flash do.
func (img *Image) HasShortVectors() bool {
	const fewestVectors = 8
	return img.begins(slices.Repeat([]opcode{shortJump}, fewestVectors), 0)
}

// LongVectors counts the two-word jumps with which the program begins.
func (img *Image) LongVectors() int {
	count := 0
	for img.begins([]opcode{longJump}, 4*count) || img.begins([]opcode{shortJump, exactly(0)}, 4*count) {
		count++
	}
	return count
}

// begins reports whether the words at an address match a pattern.
func (img *Image) begins(pattern []opcode, address int) bool {
	for i, op := range pattern {
		at := address + 2*i
		if at+2 > len(img.Flash) || binary.LittleEndian.Uint16(img.Flash[at:])&op.mask != op.bits {
			return false
		}
	}
	return true
}
