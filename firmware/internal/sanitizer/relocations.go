package sanitizer

import (
	"debug/elf"
	"encoding/binary"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/image"
)

// The relocations that put a data address in the program, as binutils numbers them.
const (
	relocateWord        = 4  // R_AVR_16
	relocateLow         = 6  // R_AVR_LO8_LDI
	relocateHigh        = 7  // R_AVR_HI8_LDI
	relocateNegatedLow  = 9  // R_AVR_LO8_LDI_NEG
	relocateNegatedHigh = 10 // R_AVR_HI8_LDI_NEG
)

// A relocator turns the relocations that --emit-relocs leaves in a file into sources.
type relocator struct {
	*program
	file    *elf.File
	symbols []elf.Symbol
	named   map[binding]tag
	latest  map[reference]tag // lets a constant's high byte find its low byte
}

// A reference is a symbol and an offset from it.
type reference struct {
	symbol uint32
	addend int32
}

func (p *program) readRelocations(file *elf.File) {
	all, _ := file.Symbols() // without them, no relocation is understood
	r := relocator{p, file, all, map[binding]tag{}, map[reference]tag{}}
	for _, section := range file.Sections {
		hasRelocations := section.Type == elf.SHT_RELA //nolint:misspell // ELF's own name
		if !hasRelocations || int(section.Info) >= len(file.Sections) || file.Sections[section.Info].Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		data, _ := section.Data() // a damaged section counts as missing
		entries := make([]elf.Rela32, len(data)/binary.Size(elf.Rela32{}))
		if _, err := binary.Decode(data, binary.LittleEndian, entries); err != nil {
			continue
		}
		for _, entry := range entries {
			r.apply(entry)
		}
	}
}

func (r *relocator) apply(entry elf.Rela32) {
	ref := reference{elf.R_SYM32(entry.Info), entry.Addend}
	at, ok := r.placeInFlash(uint64(entry.Off))
	if !ok || ref.symbol == 0 || int(ref.symbol) > len(r.symbols) {
		return
	}
	r.relocated = true
	in := &r.code[at/2]
	switch elf.R_TYPE32(entry.Info) {
	case relocateWord:
		r.applyWord(at, ref)
	case relocateLow:
		in.tag = r.newReference(ref, false)
	case relocateNegatedLow:
		in.tag = -r.newReference(ref, in.Op == isa.SUBI)
	case relocateHigh:
		in.tag = r.latest[ref]
	case relocateNegatedHigh:
		in.tag = -r.latest[ref]
	}
}

// applyWord is for the address in LDS or STS, or a pointer in a table or an initial value.
func (r *relocator) applyWord(at int, ref reference) {
	before := r.at(uint16(at/2 - 1))
	isOperand := at%2 == 0 && (before.Op == isa.LDS || before.Op == isa.STS) && r.inFunction(at)
	switch {
	case !isOperand:
		t := r.newReference(ref, false)
		r.flashTags[at] = t
		r.flashTags[at+1] = t
	case r.isSection(ref):
		r.noteReference(before.K, false)
	default:
		in := &r.code[at/2-1]
		in.tag = r.newReference(ref, false)
		symbol := r.symbols[ref.symbol-1]
		in.strays = in.tag != 0 && (uint64(ref.addend) >= symbol.Size || symbol.Value < image.RAMBase)
	}
}

func (p *program) inFunction(address int) bool {
	_, ok := p.names.FunctionAt(uint32(address))
	return ok
}

// placeInFlash returns where the word for an address is stored. That of an
// initialised variable is in its copy in flash.
func (r *relocator) placeInFlash(address uint64) (int, bool) {
	for _, segment := range r.file.Progs {
		if offset := address - segment.Vaddr; segment.Type == elf.PT_LOAD && offset < segment.Filesz {
			at := segment.Paddr + offset
			return int(at), at < uint64(max(len(r.flashTags)-1, 0))
		}
	}
	return 0, false
}

func (r *relocator) isSection(ref reference) bool {
	return elf.ST_TYPE(r.symbols[ref.symbol-1].Info) == elf.STT_SECTION
}

func (r *relocator) newReference(ref reference, indexed bool) tag {
	symbol := r.symbols[ref.symbol-1]
	src := source{address: uint16(symbol.Value) + uint16(ref.addend), inFlash: symbol.Value < 1<<16, indexed: indexed}
	var t tag
	switch {
	case !src.inFlash && symbol.Value>>16 != image.RAMBase>>16: // in EEPROM or far flash
	case r.isSection(ref):
		r.noteReference(src.address, src.inFlash)
		t = r.addSource(src, unbound)
	case elf.ST_TYPE(symbol.Info) == elf.STT_OBJECT:
		r.noteReference(uint16(symbol.Value), src.inFlash)
		t = r.tagOf(r.bindingOf(r.objectAt(uint16(symbol.Value), src.inFlash)))
	}
	r.latest[ref] = t
	return t
}

// tagOf gives all references to an object by name one tag, so that their difference has none.
func (r *relocator) tagOf(bound binding) tag {
	if _, ok := r.named[bound]; !ok {
		r.named[bound] = r.addSource(source{}, bound)
	}
	return r.named[bound]
}
