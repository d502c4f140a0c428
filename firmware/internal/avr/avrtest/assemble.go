// Package avrtest helps to test the emulated chip without an AVR toolchain: it
// assembles small programs, makes up random ones, and runs them under simavr.
package avrtest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// Assemble returns the image of a program, and panics if it has an error.
//
// Statements end at a semicolon or a line's end. The syntax is avr-as's, except:
// I/O registers are given by their address in data space, or by their name on
// the newer chips; ".org N" takes a word address, and ".word N" an opcode; "."
// is the instruction's own address; and "put ADDRESS, VALUE" is an LDI into r16
// and an STS.
func Assemble(source string) []byte {
	a := assembler{labels: map[string]uint16{}}
	for _, a.final = range []bool{false, true} {
		a.image = nil
		for statement := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == ';' || r == '\n' }) {
			a.statement(statement)
		}
	}
	return a.image
}

type assembler struct {
	image  []byte
	labels map[string]uint16
	final  bool // all labels are known
}

func (a *assembler) pc() uint16 { return uint16(len(a.image) / 2) }

func (a *assembler) emit(word uint16) { a.image = binary.LittleEndian.AppendUint16(a.image, word) }

func (a *assembler) statement(text string) {
	if label, rest, found := strings.Cut(text, ":"); found {
		a.labels[strings.TrimSpace(label)] = a.pc()
		text = rest
	}
	fields := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(fields) == 0 {
		return
	}
	switch name, operands := fields[0], fields[1:]; name {
	case ".org":
		for a.pc() < a.number(operands[0]) {
			a.emit(0xFFFF)
		}
	case ".word":
		a.emit(a.number(operands[0]))
	case "put":
		a.statement("ldi r16, " + operands[1])
		a.statement("sts " + operands[0] + ", r16")
	default:
		a.encode(a.instruction(name, operands), text)
	}
}

func (a *assembler) instruction(name string, operands []string) isa.Instruction {
	in, known := mnemonics[name]
	if !known {
		panic(fmt.Sprintf("unknown instruction %q", name))
	}
	registers, numbers := 0, 0
	for _, operand := range operands {
		register, err := strconv.ParseUint(strings.TrimPrefix(operand, "r"), 10, 5)
		switch {
		case err == nil && operand[0] == 'r':
			registers++
			if registers == 1 {
				in.D = uint8(register)
			}
			if registers == 2 || sameTwice[name] {
				in.R = uint8(register)
			}
		case a.pointer(operand, &in):
		case takesBit[in.Op] && registers+numbers == 1:
			in.R = 1 << a.number(operand)
		default:
			in.K = a.number(operand)
			numbers++
		}
	}
	return in
}

// pointer reports whether an operand is one such as X, Y+, -Z or Z+5, and applies it.
func (a *assembler) pointer(operand string, in *isa.Instruction) bool {
	name, displacement, plus := strings.Cut(strings.TrimPrefix(operand, "-"), "+")
	register, isPointer := map[string]uint8{"X": isa.X, "Y": isa.Y, "Z": isa.Z}[name]
	if !isPointer {
		return false
	}
	in.R = register
	switch { // the stepping forms follow the plain one
	case displacement != "":
		in.K = a.number(displacement)
	case plus:
		in.Op++
	case operand[0] == '-':
		in.Op += 2
	}
	return true
}

func (a *assembler) number(text string) uint16 {
	if address, known := registerNames[text]; known {
		return address
	}
	if address, known := a.labels[text]; known {
		return address
	}
	if offset, relative := strings.CutPrefix(text, "."); relative {
		return a.pc() + a.number(cmp.Or(offset, "0"))
	}
	value, err := strconv.ParseInt(text, 0, 32)
	if err != nil && a.final {
		panic(fmt.Sprintf("unknown operand %q", text))
	}
	return uint16(value)
}

// opcodes maps each instruction at address 0 to its first word.
var opcodes = sync.OnceValue(func() map[isa.Instruction]uint16 {
	words := map[isa.Instruction]uint16{}
	for word := 0xFFFF; word >= 0; word-- {
		in := isa.Decode(0, uint16(word), 0)
		in.Words, in.Cycles = 0, 0
		words[in] = uint16(word)
	}
	return words
})

func (a *assembler) encode(in isa.Instruction, text string) {
	following, long := in.K, in.Op == isa.LDS || in.Op == isa.STS || in.Op == isa.JMP || in.Op == isa.CALL
	switch {
	case long:
		in.K = 0
	case in.Op == isa.RJMP || in.Op == isa.RCALL || in.Op.Branches():
		in.K -= a.pc()
	}
	word, exists := opcodes()[in]
	if !exists && a.final {
		panic(fmt.Sprintf("cannot encode %q", text))
	}
	a.emit(word)
	if long {
		a.emit(following)
	}
}
