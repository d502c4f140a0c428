package sanitizer

import (
	"encoding/binary"
	"math/bits"

	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// longestCycles is the most that Run lets an instruction take.
const longestCycles = 4

// Run implements [avr.Follower]. It executes and shadows an instruction in one
// dispatch, which is several times faster than observing the chip. It covers only
// what is common and beyond suspicion: it leaves undefined operands, doubtful
// pointers and peripherals to the chip and Instruction, which alone report.
//
// It is one long function so that the CPU's state can stay in the host's registers.
func (s *Sanitizer) Run(cpu *ir.State, code []avr.Decoded, turn *avr.Turn) {
	if s.flags.undefined&^isa.FlagT != 0 || s.suspect.sizeBytes > 0 {
		return
	}
	data := cpu.Data
	pc := uint(cpu.PC)
	status := cpu.Status
	budgetCycles := cpu.BudgetCycles
run:
	for budgetCycles > longestCycles && pc+3 < uint(len(code)) {
		in := &code[pc]
		if turn.Keeps(in) {
			break
		}
		d := &s.registers[in.D%32]
		a := data[in.D]
		next := pc + 1
		switch in.Op {
		case isa.NOP:
		case isa.MOV:
			*d = s.registers[in.R%32]
			data[in.D] = data[in.R]
		case isa.MOVW:
			*d = s.registers[in.R%32]
			s.registers[(in.D+1)%32] = s.registers[(in.R+1)%32]
			setPair(data, in.D, pair(data, in.R))
		case isa.LDI:
			*d = shadow{tag: s.code[pc].tag}
			data[in.D] = byte(in.K)

		case isa.ADD, isa.ADC:
			r := &s.registers[in.R%32]
			if d.undefined|r.undefined != 0 {
				break run
			}
			b := data[in.R]
			sum := uint32(a) + uint32(b) + uint32(status&carryIn[in.Op])
			status = afterSum(status, a, b, sum)
			data[in.D] = byte(sum)
			d.tag += r.tag
		case isa.SUB, isa.SBC, isa.CP, isa.CPC:
			r := &s.registers[in.R%32]
			if d.undefined|r.undefined != 0 {
				break run
			}
			turn.Compare(pc)
			b := data[in.R]
			difference := uint32(a) - uint32(b) - uint32(status&carryIn[in.Op])
			status = keepingZero(in.Op, status, afterSum(status, a, b, difference))
			if in.Op == isa.SUB || in.Op == isa.SBC {
				data[in.D] = byte(difference)
				d.tag -= r.tag
			}
		case isa.SUBI, isa.SBCI, isa.CPI:
			if d.undefined != 0 {
				break run
			}
			turn.Compare(pc)
			difference := uint32(a) - uint32(in.K) - uint32(status&carryIn[in.Op])
			status = keepingZero(in.Op, status, afterSum(status, a, byte(in.K), difference))
			if in.Op != isa.CPI {
				data[in.D] = byte(difference)
				d.tag -= s.code[pc].tag
			}
		case isa.ADIW, isa.SBIW:
			if d.undefined|s.registers[(in.D+1)%32].undefined != 0 {
				break run
			}
			before := pair(data, in.D)
			result := uint32(before) + uint32(in.K)
			if in.Op == isa.SBIW {
				turn.Compare(pc)
				result = uint32(before) - uint32(in.K)
			}
			status = afterWordSum(status, before, result)
			setPair(data, in.D, uint16(result))
		case isa.INC, isa.DEC:
			if d.undefined != 0 {
				break run
			}
			result := uint32(a) + 1
			if in.Op == isa.DEC {
				result = uint32(a) - 1
			}
			status = afterCount(status, a, result)
			data[in.D] = byte(result)
		case isa.COM, isa.NEG:
			if d.undefined != 0 {
				break run
			}
			if in.Op == isa.COM {
				data[in.D] = ^a
				status = afterLogic(status, ^a) | isa.FlagC
			} else {
				data[in.D] = -a
				status = afterSum(status, 0, a, -uint32(a))
			}
			d.tag = -d.tag
		case isa.AND, isa.OR, isa.EOR:
			if d.undefined|s.registers[in.R%32].undefined != 0 {
				break run
			}
			result := bitwise(in.Op, a, data[in.R])
			status = afterLogic(status, result)
			data[in.D] = result
			if !isTest(&in.Instruction) {
				d.tag = 0
			}
		case isa.ANDI, isa.ORI:
			if d.undefined != 0 {
				break run
			}
			result := bitwise(in.Op, a, byte(in.K))
			status = afterLogic(status, result)
			data[in.D] = result
			d.tag = 0
		case isa.ASR, isa.LSR, isa.ROR:
			if d.undefined != 0 {
				break run
			}
			result := a>>1 | status&carryIn[in.Op]<<7
			if in.Op == isa.ASR {
				result |= a & signBit
			}
			status = afterShift(status, a, result)
			data[in.D] = result
			d.tag = 0
		case isa.SWAP:
			if d.undefined != 0 {
				break run
			}
			data[in.D] = a<<4 | a>>4
			d.tag = 0
		case isa.BST:
			if d.undefined|s.flags.undefined != 0 {
				break run
			}
			status = status&^isa.FlagT | maskIf(a&in.R != 0, isa.FlagT)
		case isa.BLD:
			if d.undefined|s.flags.undefined != 0 {
				break run
			}
			data[in.D] = a&^in.R | maskIf(status&isa.FlagT != 0, in.R)
			d.tag = 0
		case isa.BSET, isa.BCLR:
			if in.R&(cpu.Forbidden|s.flags.undefined) != 0 {
				break run
			}
			status = status&^in.R | maskIf(in.Op == isa.BSET, in.R)
		case isa.IN:
			if in.K != isa.SREG {
				break run
			}
			*d = s.flags
			data[in.D] = status
		case isa.OUT:
			if in.K != isa.SREG || d.undefined != 0 || a&cpu.Forbidden != 0 {
				break run
			}
			s.flags = *d
			status = a
		case isa.MUL:
			if d.undefined|s.registers[in.R%32].undefined != 0 {
				break run
			}
			product := uint16(a) * uint16(data[in.R])
			status = status&^(isa.FlagC|isa.FlagZ) | byte(product>>15) | maskIf(product == 0, isa.FlagZ)
			setPair(data, 0, product)
			s.setWord(0, shadow{})

		case isa.LDS:
			if !s.inSRAM(in.K) || s.code[pc].strays {
				break run
			}
			*d = s.memory[in.K]
			data[in.D] = data[in.K]
			next++
		case isa.STS:
			if !s.inSRAM(in.K) || s.code[pc].strays {
				break run
			}
			s.memory[in.K] = *d
			data[in.K] = a
			next++
		case isa.LDD, isa.LDInc, isa.LDDec:
			address, pointer := stepPointer(&in.Instruction, pair(data, in.R))
			if !s.inSRAM(address) || !s.isBeyondDoubt(in.R, address, false) {
				break run
			}
			setPair(data, in.R, pointer)
			*d = s.memory[address]
			data[in.D] = data[address]
			cpu.LastLoad = address
		case isa.STD, isa.STInc, isa.STDec:
			address, pointer := stepPointer(&in.Instruction, pair(data, in.R))
			if !s.inSRAM(address) || s.guards[address] != unguarded && address > cpu.SP || !s.isBeyondDoubt(in.R, address, false) {
				break run
			}
			setPair(data, in.R, pointer)
			s.memory[address] = *d
			data[address] = a
		case isa.LPM, isa.LPMInc:
			address, pointer := stepPointer(&in.Instruction, pair(data, isa.Z))
			readsSignature := data[s.config.Model.SPMControl]&1 != 0
			if int(address) >= len(s.flashTags) || readsSignature || !s.isBeyondDoubt(isa.Z, address, true) {
				break run
			}
			turn.ReadFlash(address)
			setPair(data, isa.Z, pointer)
			*d = shadow{tag: s.flashTags[address]}
			data[in.D] = s.config.Image.Flash[address]
		case isa.PUSH:
			if cpu.SP-1 < cpu.StackFloor {
				break run
			}
			s.pc = uint32(2 * pc)
			s.push(in.D, cpu.SP)
			data[cpu.SP] = a
			cpu.SP--
		case isa.POP:
			if !s.inSRAM(cpu.SP + 1) {
				break run
			}
			cpu.SP++
			*d = s.memory[cpu.SP]
			data[in.D] = data[cpu.SP]

		case isa.RJMP, isa.JMP:
			if next = uint(in.K); !isTarget(next, code) {
				break run
			}
		case isa.RCALL, isa.CALL:
			if next = uint(in.K); !isTarget(next, code) || cpu.SP-2 < cpu.StackFloor {
				break run
			}
			s.pc = uint32(2 * pc)
			s.call(cpu.SP)
			cpu.SP -= 2
			binary.BigEndian.PutUint16(data[uint(cpu.SP)+1:], uint16(pc)+uint16(in.Words))
		case isa.RET:
			next = uint(binary.BigEndian.Uint16(data[uint(cpu.SP)+1:]))
			if !isTarget(next, code) || cpu.SP+2 > cpu.StackCeiling || s.allocation.underWay {
				break run
			}
			cpu.SP += 2
		case isa.BRBS, isa.BRBC:
			if s.flags.undefined&in.R != 0 || !isTarget(uint(in.K), code) {
				break run
			}
			taken := (status&in.R != 0) == (in.Op == isa.BRBS)
			turn.Decide(pc, taken)
			if taken {
				next = uint(in.K)
				budgetCycles--
			}
		case isa.SBRC, isa.SBRS, isa.CPSE:
			skips := (a&in.R != 0) == (in.Op == isa.SBRS)
			undefined := d.undefined
			if in.Op == isa.CPSE {
				skips = a == data[in.R]
				undefined |= s.registers[in.R%32].undefined
			}
			if undefined != 0 {
				break run
			}
			turn.Compare(pc)
			turn.Decide(pc, skips)
			if skips {
				budgetCycles -= int64(code[next].Words)
				next += uint(code[next].Words)
			}
		default:
			break run
		}
		budgetCycles -= int64(in.Cycles)
		pc = next
	}
	cpu.PC = uint16(pc)
	cpu.Status = status
	cpu.BudgetCycles = budgetCycles
}

// Ignores implements [avr.Follower].
func (s *Sanitizer) Ignores(registers isa.Set) bool {
	for rest := uint32(registers); rest != 0; rest &= rest - 1 {
		if r := &s.registers[bits.TrailingZeros32(rest)%32]; r.tag != 0 || r.undefined != 0 {
			return false
		}
	}
	return s.flags.undefined == 0
}

// carryIn has the C flag for the operations that take it.
var carryIn = [256]byte{isa.ADC: isa.FlagC, isa.SBC: isa.FlagC, isa.SBCI: isa.FlagC, isa.CPC: isa.FlagC, isa.ROR: isa.FlagC}

func bitwise(op isa.Op, a, b byte) byte {
	switch op {
	case isa.AND, isa.ANDI:
		return a & b
	case isa.EOR:
		return a ^ b
	}
	return a | b
}

func pair(data *ir.Data, low uint8) uint16 { return binary.LittleEndian.Uint16(data[low:]) }

func setPair(data *ir.Data, low uint8, value uint16) {
	binary.LittleEndian.PutUint16(data[low:], value)
}

// isTarget reports whether a jump is one that the chip has no remarks on.
func isTarget(pc uint, code []avr.Decoded) bool { return pc != 0 && pc < uint(len(code)) }

// isBeyondDoubt reports whether an access through a pointer needs neither a report nor a binding.
func (s *Sanitizer) isBeyondDoubt(pointer uint8, address uint16, inFlash bool) bool {
	low := &s.registers[pointer%32]
	high := &s.registers[(pointer+1)%32]
	if low.undefined|high.undefined != 0 {
		return false
	}
	if low.tag == 0 || low.tag != high.tag {
		return true
	}
	if index := low.tag.index(); index < len(s.sources) && s.sources[index].tag == low.tag {
		bound := s.bindings[index]
		return bound == unchecked || bound != unbound && s.objects[bound].admits(address, inFlash)
	}
	b := s.heap.tagged(low.tag)
	return b == nil || !b.freed && address-b.start < b.sizeBytes
}
