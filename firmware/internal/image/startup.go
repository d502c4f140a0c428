package image

import (
	"encoding/binary"
	"iter"
	"slices"
)

// A HEX file has no symbols, but avr-gcc's start-up code gives away how the
// program lays out its RAM.

// An opcode matches the instruction words that equal bits under mask.
type opcode struct{ bits, mask uint16 }

func exactly(word uint16) opcode { return opcode{word, 0xFFFF} }

// immediate matches an instruction with any 8-bit constant.
func immediate(word uint16) opcode { return opcode{word, 0xF0F0} }

var (
	setStack = []opcode{
		exactly(0x2411),   // eor r1, r1
		exactly(0xBE1F),   // out SREG, r1
		immediate(0xE0C0), // ldi r28, lo8(__stack)
		immediate(0xE0D0), // ldi r29, hi8(__stack)
		exactly(0xBFDE),   // out SPH, r29
		exactly(0xBFCD),   // out SPL, r28
	}
	copyVariables = []opcode{
		{0xE000, 0xF000},  // ldi rN, hi8(__data_end)
		immediate(0xE0A0), // ldi r26, lo8(__data_start)
		immediate(0xE0B0), // ldi r27, hi8(__data_start)
		immediate(0xE0E0), // ldi r30, lo8(__data_load_start)
		immediate(0xE0F0), // ldi r31, hi8(__data_load_start)
		exactly(0xC002),   // rjmp .+4
		exactly(0x9005),   // lpm r0, Z+
		exactly(0x920D),   // st X+, r0
		immediate(0x30A0), // cpi r26, lo8(__data_end)
	}
	clearVariables = []opcode{
		{0xE000, 0xF000},  // ldi rN, hi8(__bss_end)
		immediate(0xE0A0), // ldi r26, lo8(__bss_start)
		immediate(0xE0B0), // ldi r27, hi8(__bss_start)
		exactly(0xC001),   // rjmp .+2
		exactly(0x921D),   // st X+, r1
		immediate(0x30A0), // cpi r26, lo8(__bss_end)
	}
)

var anyWord = opcode{}

func load(address opcode) []opcode  { return []opcode{{0x9000, 0xFE0F}, address} }
func store(address opcode) []opcode { return []opcode{{0x9200, 0xFE0F}, address} }

// StackTop returns the address at which the program starts its stack, which is
// the end of its chip's RAM, or 0 if it has no start-up code that we know.
func (img *Image) StackTop() uint16 {
	code := img.find(setStack)
	if code == nil {
		return 0
	}
	return constant(code[3])<<8 | constant(code[2])
}

// VariablesEnd returns the address after the last variable that the program
// sets at start-up, or 0 if it has no start-up code that we know.
func (img *Image) VariablesEnd() uint16 {
	for _, loop := range [][]opcode{clearVariables, copyVariables} {
		if code := img.find(loop); code != nil {
			return constant(code[0])<<8 | constant(code[len(code)-1])
		}
	}
	return 0
}

// HeapTop returns the address of __brkval, in which malloc keeps the end of the
// heap, or 0 if the program has no malloc that we know. The C library is linked
// last, so that is one of the last two variables.
func (img *Image) HeapTop() uint16 {
	end := img.VariablesEnd()
	for _, address := range []uint16{end - 4, end - 2} {
		low := exactly(address)
		high := exactly(address + 1)
		// if (__brkval == 0) __brkval = __malloc_heap_start;
		for _, test := range [][]opcode{{anyWord, anyWord}, {anyWord, anyWord, anyWord}} {
			if img.find(slices.Concat(load(low), load(high), test, load(anyWord), load(anyWord), store(high), store(low))) != nil {
				return address
			}
		}
	}
	return 0
}

// find returns the first instructions in flash that match the pattern.
func (img *Image) find(pattern []opcode) []uint16 {
	for _, words := range img.matches(pattern) {
		return words
	}
	return nil
}

// matches yields the address and the words of each match of the pattern.
func (img *Image) matches(pattern []opcode) iter.Seq2[uint32, []uint16] {
	return func(yield func(uint32, []uint16) bool) {
		words := make([]uint16, len(pattern))
	next:
		for at := 0; at+2*len(pattern) <= len(img.Flash); at += 2 {
			for i, op := range pattern {
				words[i] = binary.LittleEndian.Uint16(img.Flash[at+2*i:])
				if words[i]&op.mask != op.bits {
					continue next
				}
			}
			if !yield(uint32(at), words) {
				return
			}
		}
	}
}

func constant(word uint16) uint16 { return word>>4&0xF0 | word&0x0F }
