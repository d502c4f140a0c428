package sanitizer

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/symbols"
)

// The kinds of fault that the sanitizer lists in the chip's output.
const (
	OutOfBoundsRead  output.FaultKind = "out-of-bounds-read"
	OutOfBoundsWrite output.FaultKind = "out-of-bounds-write"
	StackSmash       output.FaultKind = "stack-smash"
	UseAfterFree     output.FaultKind = "use-after-free"
	BadFree          output.FaultKind = "bad-free"
	Uninitialised    output.FaultKind = "uninitialised"
	DivisionByZero   output.FaultKind = "division-by-zero"
	EEPROMWear       output.FaultKind = "eeprom-wear"
	EEPROMRange      output.FaultKind = "eeprom-range"
	EEPROMReserved   output.FaultKind = "eeprom-reserved"
	TornRead         output.FaultKind = "torn-read"
)

// Config describes the program on a chip.
type Config struct {
	Model   *mcu.Model
	Image   *image.Image
	Symbols *symbols.Table
	// VariablesEnd is the address after the last static variable, and HeapTop
	// that of the pointer to the end of the heap. Either is 0 if it is not known.
	VariablesEnd, HeapTop uint16
	// IsReserved reports whether a write would damage the console's own settings in EEPROM.
	IsReserved func(address uint16, value byte) bool
}

// A Sanitizer is an [avr.Tool] that lists faults.
type Sanitizer struct {
	state
	memory   []shadow // by address; those below SRAM are unused
	guards   []guard  // by address
	heap     heap
	wear     []wornCell
	bindings []binding // by source
	bounds   *bounds
	marks    []marked // room for Snapshot and Restore
	restored struct {
		bindings []binding
		blocks   []block
	}

	*program
	cpu      *cpu.CPU
	config   Config
	ram      []byte // the chip's own
	ramStart uint16
	eecr     uint16 // the address of the EEPROM's control register
	pc       uint32 // of the current instruction
}

// state is the part of a snapshot that has a fixed size.
type state struct {
	registers  [32]shadow
	flags      shadow // of the status register
	halfMoved  halfMovedStack
	allocation allocation
	split      splitRead
	suspect    suspectRead
	frame      uint32 // counts calls of EndFrame
}

// Attach has a new sanitizer follow a chip that has not run yet.
func Attach(chip *avr.Chip, config Config) *Sanitizer {
	ram := chip.RAM()
	room := 1 << bits.Len(uint(len(ram))) // as ir.Element needs
	s := &Sanitizer{
		memory: make([]shadow, len(ram), room), guards: make([]guard, len(ram), room),
		bounds:  new(bounds),
		program: readProgram(config.Image, config.Symbols), cpu: chip.CPU(), config: config, ram: ram,
		ramStart: uint16(config.Model.RAMStart), eecr: uint16(config.Model.EEPROM.Control),
	}
	s.bindings = slices.Repeat([]binding{unchecked}, len(s.sources))
	s.trapAllocator()
	s.trapDivisions()
	s.keepFromBlocks()
	s.Reset()
	chip.AddTool(s, opt.BitPolls|opt.ScanLines)
	return s
}

// Reset implements [cpu.Observer]. What RAM holds at a reset counts as defined,
// since programs read .noinit variables and free memory on purpose.
func (s *Sanitizer) Reset() {
	s.state = state{}
	clear(s.memory)
	clear(s.guards)
	s.setHeap(nil)
	s.heap.serial = 0
	s.wear = s.wear[:0]
	s.bindAll(s.namedBindings)
}

// Interrupt implements [cpu.Observer].
func (s *Sanitizer) Interrupt(int) {
	sp := s.cpu.SP
	s.pushReturnAddress(sp + 2)
	s.noteSplitRead(sp)
}

// Instruction implements [cpu.Observer].
func (s *Sanitizer) Instruction(address uint32, in *isa.Instruction) {
	s.pc = address
	d := &s.registers[in.D%32]
	r := &s.registers[in.R%32]
	switch in.Op {
	case isa.MOV:
		*d = *r
	case isa.MOVW:
		*d = *r
		s.registers[(in.D+1)%32] = s.registers[(in.R+1)%32]
	case isa.LDI:
		*d = tagged(s.code[address/2].tag)

	case isa.ADD, isa.ADC:
		s.compute(in, d.tag()+r.tag(), r.undefined())
	case isa.SUB, isa.SBC:
		s.compute(in, d.tag()-r.tag(), r.undefined())
	case isa.SUBI, isa.SBCI:
		s.compute(in, d.tag()-s.code[address/2].tag, 0)
	case isa.COM, isa.NEG:
		s.compute(in, -d.tag(), 0)
	case isa.CP, isa.CPC:
		s.compute(in, d.tag(), r.undefined())
	case isa.CPI, isa.INC, isa.DEC, isa.BST, isa.BSET, isa.BCLR:
		s.compute(in, d.tag(), 0)
	case isa.ADIW, isa.SBIW:
		s.compute(in, d.tag(), s.registers[(in.D+1)%32].undefined())
	case isa.AND, isa.OR, isa.EOR:
		if isTest(in) {
			s.compute(in, d.tag(), 0)
		} else {
			s.compute(in, 0, r.undefined())
		}
	case isa.ANDI, isa.ORI, isa.ASR, isa.LSR, isa.ROR, isa.SWAP, isa.BLD:
		s.compute(in, 0, 0)
	case isa.MUL, isa.MULS, isa.MULSU, isa.FMUL, isa.FMULS, isa.FMULSU:
		s.multiply(in)

	case isa.LDS:
		s.checkDirect(in.K, readRAM)
		*d = s.load(in.K)
	case isa.IN:
		*d = s.load(in.K)
	case isa.LDD, isa.LDInc, isa.LDDec:
		*d = s.load(s.dereference(in, readRAM))
	case isa.LPM, isa.LPMInc:
		if s.onlyWaits(uint16(address / 2)) {
			*d = 0
			break
		}
		*d = tagged(s.tagInFlash(s.dereference(in, readFlash)))
	case isa.ELPM, isa.ELPMInc:
		*d = s.loadFar()
	case isa.STS:
		s.checkDirect(in.K, writeRAM)
		s.store(in.K, in.D)
	case isa.OUT:
		s.store(in.K, in.D)
	case isa.STD, isa.STInc, isa.STDec:
		target := s.dereference(in, writeRAM)
		s.checkGuard(target)
		s.store(target, in.D)
	case isa.SBI:
		if in.K == s.eecr {
			s.controlEEPROM(in.R)
		}
	case isa.PUSH:
		s.push(in.D, s.cpu.SP)
	case isa.POP:
		*d = s.load(s.cpu.SP + 1)

	case isa.RCALL, isa.CALL:
		s.call(s.cpu.SP)
	case isa.ICALL:
		s.checkDefined(isa.Z, "the target of a call")
		s.call(s.cpu.SP)
	case isa.IJMP:
		s.checkDefined(isa.Z, "the target of a jump")
	case isa.RET:
		if s.allocation.underWay {
			s.leaveAllocator()
		}
	case isa.RETI:
		if s.split.sizeBytes > 0 {
			s.resumeSplitRead()
		}
	case isa.BRBS, isa.BRBC:
		s.checkDecision(s.flags, in.R)
		if address == s.suspect.branch {
			s.judgeSuspectRead()
		}
	case isa.SBRC, isa.SBRS:
		s.checkDecision(*d, in.R)
	case isa.CPSE:
		if d.undefined()|r.undefined() != 0 {
			s.checkEquality(in)
		}
	}
}

// isTest reports whether a bitwise operation only sets the flags.
func isTest(in *isa.Instruction) bool { return in.D == in.R && in.Op != isa.EOR }

// word returns the value of a register pair, or of two bytes of RAM.
func (s *Sanitizer) word(address uint16) uint16 { return binary.LittleEndian.Uint16(s.ram[address:]) }

// wouldReport is asked before a fault at the current instruction is worded.
func (s *Sanitizer) wouldReport(kind output.FaultKind) bool {
	return s.cpu.WouldList(kind, s.pc) && s.cpu.WouldList(kind, s.ownCode())
}

func (s *Sanitizer) report(kind output.FaultKind, address uint16, format string, args ...any) {
	fault := output.Fault{Kind: kind, PC: s.pc, Address: uint32(address), Message: fmt.Sprintf(format, args...)}
	if caller := s.ownCode(); caller != s.pc {
		fault.Caller = caller
	}
	s.cpu.List(fault)
}

// bytesText counts bytes in words.
func bytesText(count int) string {
	if count == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", count)
}
