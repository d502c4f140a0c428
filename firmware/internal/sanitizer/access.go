package sanitizer

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/output"
)

// An access is a way to use an address.
type access uint8

const (
	readRAM access = iota
	writeRAM
	readFlash
)

func (a access) outOfBounds() output.FaultKind {
	if a == writeRAM {
		return OutOfBoundsWrite
	}
	return OutOfBoundsRead
}

// text begins a report.
func (a access) text(address uint16) string {
	verbs := [...]string{readRAM: "read of", writeRAM: "write to", readFlash: "read of flash at"}
	return fmt.Sprintf("%s 0x%04X", verbs[a], address)
}

func (s *Sanitizer) inSRAM(address uint16) bool {
	return address >= s.ramStart && int(address) < len(s.memory)
}

func (s *Sanitizer) load(address uint16) shadow {
	switch {
	case s.inSRAM(address):
		return s.memory[address]
	case address == isa.SREG:
		return s.flags
	}
	return 0
}

// loadFar follows ELPM, whose tables may lie beyond the reach of a tag.
func (s *Sanitizer) loadFar() shadow {
	s.checkDefined(isa.Z, "an address")
	if s.ram[s.config.Model.RAMPZ] != 0 {
		return 0
	}
	return tagged(s.tagInFlash(s.word(isa.Z)))
}

func (s *Sanitizer) store(address uint16, register uint8) {
	switch {
	case s.inSRAM(address):
		s.memory[address] = s.registers[register%32]
	case int(address) < len(s.registers): // as eeprom_read_word returns its result
		s.registers[address] = s.registers[register%32]
	case address == isa.SREG:
		s.flags = s.registers[register]
	case address == isa.SPH:
		s.halfMoved = halfMovedStack{from: s.cpu.SP, underWay: true}
	case address == isa.SPL:
		s.moveStack(s.ram[register])
	case address == s.eecr:
		s.controlEEPROM(s.ram[register])
	}
}

// dereference checks an access through X, Y or Z, and returns its address.
func (s *Sanitizer) dereference(in *isa.Instruction, how access) uint16 {
	address, _ := in.ThroughPointer(&s.cpu.Data)
	s.checkDefined(in.R, "an address")
	if t := s.registers[in.R%32].tag(); t != 0 && t == s.registers[(in.R+1)%32].tag() {
		s.checkBounds(t, address, how)
	}
	return address
}

// checkDirect checks LDS and STS.
func (s *Sanitizer) checkDirect(address uint16, how access) {
	if in := &s.code[s.pc/2]; in.strays {
		s.checkBounds(in.tag, address, how)
	}
}

func (s *Sanitizer) checkBounds(t tag, address uint16, how access) {
	index := t.index()
	if index >= firstBlockIndex {
		s.checkBlock(t, address, how)
		return
	}
	if index >= len(s.sources) || s.sources[index].tag != t {
		return
	}
	if s.bindings[index] == unbound {
		s.bind(index, s.infer(&s.sources[index], address, how == readFlash))
	}
	if bound := s.bindings[index]; bound != unchecked {
		if o := &s.objects[bound]; !o.admits(address, how == readFlash) {
			s.reportStray(o, address, how)
		}
	}
}

func (s *Sanitizer) reportStray(o *object, address uint16, how access) {
	kind := how.outOfBounds()
	if !s.wouldReport(kind) {
		return
	}
	switch {
	case o.InFlash && how != readFlash:
		s.report(kind, address, "%s in RAM, through a pointer to `%s`, which is in flash", how.text(address), o.Name)
	case !o.InFlash && how == readFlash:
		// Code for __memx pointers reads flash first, and then asks which memory was meant.
		if !s.at(uint16(s.pc/2) + 1).Op.Skips() {
			s.report(kind, address, "%s, through a pointer to `%s`, which is in RAM", how.text(address), o.Name)
		}
	default:
		where := fmt.Sprintf("%s `%s` (%s)", outside(address, o.Start, o.SizeBytes), o.Name, bytesText(o.SizeBytes))
		if victim := s.objectAt(address, o.InFlash); victim != nil {
			where += fmt.Sprintf(" and inside `%s`", victim.Name)
		}
		s.report(kind, address, "%s, %s", how.text(address), where)
	}
}

// outside says how far an address is from some bytes. The nearest is 1 byte away.
func outside(address, start uint16, sizeBytes int) string {
	offset := int(int16(address - start))
	if offset < 0 {
		return bytesText(-offset) + " before"
	}
	return bytesText(offset-sizeBytes+1) + " after"
}
