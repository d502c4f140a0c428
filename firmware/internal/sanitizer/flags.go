package sanitizer

import "github.com/vblank/vblank/firmware/internal/avr/isa"

const (
	logicFlags = isa.FlagS | isa.FlagV | isa.FlagN | isa.FlagZ
	shiftFlags = logicFlags | isa.FlagC
	sumFlags   = shiftFlags | isa.FlagH
)

// resultFlags has S, V, N, Z and C. Its index is the result, with the carry out
// of the sign in bit 8 and the carry into it in bit 9.
var resultFlags = func() (table [1 << 10]byte) {
	for i := range table {
		negative := i&signBit != 0
		overflow := (i>>8^i>>9)&1 != 0
		table[i] = byte(i>>8)&isa.FlagC | maskIf(byte(i) == 0, isa.FlagZ) | maskIf(negative, isa.FlagN) |
			maskIf(overflow, isa.FlagV) | maskIf(negative != overflow, isa.FlagS)
	}
	return table
}()

// afterSum returns the status register after an addition or a subtraction.
func afterSum(status, a, b byte, result uint32) byte {
	carries := uint32(a^b) ^ result
	return status&^sumFlags | resultFlags[result&0x1FF|carries&0x80<<2] | byte(carries&0x10<<1)
}

// keepingZero is for a subtraction. One that takes a carry is of a higher byte, and can only clear Z.
func keepingZero(op isa.Op, before, after byte) byte {
	return after &^ (^before & (carryIn[op] * isa.FlagZ))
}

func afterLogic(status, result byte) byte { return status&^logicFlags | resultFlags[result] }

// afterCount is for INC and DEC, which leave C and H alone.
func afterCount(status, before byte, result uint32) byte {
	const kept = isa.FlagC | isa.FlagH
	return afterSum(status, before, 1, result)&^kept | status&kept
}

func afterShift(status, before, result byte) byte {
	return status&^shiftFlags | resultFlags[uint32(result)|uint32(before&1)<<8|uint32(result&signBit)<<2]
}

// afterWordSum is for ADIW and SBIW.
func afterWordSum(status byte, before uint16, result uint32) byte {
	carries := (uint32(before) ^ result) >> 8
	lowBits := uint32(min(byte(result), 1)) // they count only for Z
	return status&^shiftFlags | resultFlags[result>>8&0x1FF|lowBits|carries&0x80<<2]
}
