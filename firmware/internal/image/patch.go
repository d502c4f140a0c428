package image

import "encoding/binary"

// TurnStoresIntoLoads rewrites each STS to the given bytes of RAM as an LDS,
// which takes the same time and space, and returns how many there were. Merely
// dropping the store would not do: the compiler goes on using the register, in
// the belief that it holds what the variable does.
func TurnStoresIntoLoads(code []byte, address uint16, sizeBytes int) int {
	const (
		lds               = 0x9000
		sts               = 0x9200
		storeMask         = 0xFE0F
		jumpOrCall        = 0x940C
		stsOfZeroRegister = sts | 1<<4
		skipOneWord       = 0x0000_C001 // rjmp .+2, nop
	)
	count := 0
	for ; len(code) >= 4; code = code[2:] {
		word := binary.LittleEndian.Uint16(code)
		operand := binary.LittleEndian.Uint16(code[2:])
		if word&storeMask == sts && int(operand-address) < sizeBytes {
			count++
			binary.LittleEndian.PutUint16(code, word&^sts|lds)
			if word == stsOfZeroRegister { // r1 must stay 0
				binary.LittleEndian.PutUint32(code, skipOneWord)
			}
		}
		if word&storeMask == lds || word&storeMask == sts || word&0xFE0C == jumpOrCall {
			code = code[2:]
		}
	}
	return count
}
