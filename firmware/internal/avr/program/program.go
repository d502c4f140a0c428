// Package program decodes an image, and finds what can be known of it before it runs:
// its spin loops, its delay loops, and the edges of the functions that only wait.
//
// Code addresses are in words, unless their type is uint32.
package program

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// A Program is flash, decoded at every word: nothing says which are data.
type Program struct {
	Flash        []byte
	Instructions []Instruction // as far as the image goes
	PCMask       uint16
}

// An Instruction carries what is known of its place in the program.
type Instruction struct {
	isa.Instruction
	Interpreted bool // no block may hold it; this is set only before the first run
	Trapped     bool // a function is called before it
	EntersWait  bool // it begins a wait function
	EndsWait    bool // it is a RET that one can come to
	InWait      bool // it is part of an inlined wait function
	BordersWait bool // the CPU may come to it from the other side of such a function's edge
	Idle        bool // it is part of a spin loop
	ClosesSpin  bool // it jumps back to the start of one
	StartsDelay bool // it is the first of a delay loop
}

// A Range is the flash from Start up to End, in bytes.
type Range struct{ Start, End uint32 }

// erasedFlash stands for the words after the image, through which a lost
// program slides until its counter wraps.
var erasedFlash = Instruction{Instruction: isa.Instruction{Op: isa.NOP, Words: 1, Cycles: 1}}

// New decodes an image. It is told the entry points of the wait functions, and where they are inlined.
func New(model *mcu.Model, image []byte, waitFunctions []uint32, inlinedWaits []Range) *Program {
	p := &Program{
		Flash:        Erased(image, model.FlashBytes),
		Instructions: make([]Instruction, (len(image)+1)/2),
		PCMask:       uint16(model.FlashBytes/2 - 1),
	}
	for i := range p.Instructions {
		p.Instructions[i].Instruction = p.decode(uint16(i), model)
	}
	for _, address := range waitFunctions {
		if address/2 < uint32(len(p.Instructions)) {
			p.Instructions[address/2].EntersWait = true
			p.markWaitEnds(uint16(address/2), map[uint16]bool{})
		}
	}
	for i := range p.Instructions {
		_, p.Instructions[i].StartsDelay = p.DelayAt(uint16(i))
	}
	p.markSpinLoops()
	p.markInlinedWaits(inlinedWaits)
	return p
}

func (p *Program) markWaitEnds(pc uint16, seen map[uint16]bool) {
	if seen[pc] || !p.Contains(pc) {
		return
	}
	seen[pc] = true
	p.At(pc).EndsWait = p.At(pc).Op == isa.RET
	for _, next := range p.successors(pc) {
		p.markWaitEnds(next, seen)
	}
}

// markInlinedWaits finds each way into and out of some code. A call stays inside.
func (p *Program) markInlinedWaits(ranges []Range) {
	if len(ranges) == 0 {
		return
	}
	for _, r := range ranges {
		for pc := r.Start / 2; pc < min(r.End/2, uint32(len(p.Instructions))); pc++ {
			p.Instructions[pc].InWait = true
		}
	}
	for i := range p.Instructions {
		from := &p.Instructions[i]
		for _, pc := range p.successors(uint16(i)) {
			if to := p.At(pc); p.Contains(pc) && to.InWait != from.InWait {
				to.BordersWait = true
				to.Interpreted = true
			}
		}
		if to := p.At(from.K); from.Op.Calls() && to.InWait {
			to.BordersWait = true
			to.Interpreted = true
		}
	}
}

// successors returns where the code says that an instruction leads, once any call has returned.
func (p *Program) successors(pc uint16) []uint16 {
	switch in, next := p.At(pc), p.After(pc); {
	case in.Op.Jumps():
		return []uint16{in.K}
	case in.Op.Branches():
		return []uint16{next, in.K}
	case in.Op.Skips():
		return []uint16{next, p.After(next)}
	case in.Op.Returns(), in.Op == isa.IJMP:
		return nil
	default:
		return []uint16{next}
	}
}

func (p *Program) decode(pc uint16, model *mcu.Model) isa.Instruction {
	in := isa.Decode(pc, p.word(pc), p.word(pc+1))
	switch {
	case in.Op.Jumps() || in.Op.Calls() || in.Op.Branches():
		in.K &= p.PCMask
	case (in.Op == isa.ELPM || in.Op == isa.ELPMInc) && model.RAMPZ == 0:
		in = isa.Instruction{Op: isa.Illegal, K: p.word(pc), Words: 1, Cycles: 1}
	}
	return in
}

func (p *Program) word(pc uint16) uint16 {
	address := isa.ByteAddress(pc & p.PCMask)
	return uint16(p.Flash[address]) | uint16(p.Flash[address+1])<<8
}

// Contains reports whether an address is in the image.
func (p *Program) Contains(pc uint16) bool { return int(pc) < len(p.Instructions) }

// At returns the instruction at any address.
func (p *Program) At(pc uint16) *Instruction {
	if p.Contains(pc) {
		return &p.Instructions[pc]
	}
	return &erasedFlash
}

// After returns the address of the instruction that follows the one at pc.
func (p *Program) After(pc uint16) uint16 {
	return (pc + uint16(p.At(pc).Words)) & p.PCMask
}

// Instruction is At without what is known of the place.
func (p *Program) Instruction(pc uint16) isa.Instruction { return p.At(pc).Instruction }

// VectorAddress returns where the CPU goes for an interrupt.
func VectorAddress(vector uint8) uint16 { return 2 * uint16(vector) }

// Handles reports whether a vector has a handler. The C runtime points the
// others at a jump to the reset vector.
func (p *Program) Handles(vector uint8) bool {
	pc := VectorAddress(vector)
	for range 2 {
		if in := p.At(pc); in.Op.Jumps() {
			pc = in.K
		}
	}
	return pc != 0 && p.Contains(pc) && p.At(pc).Op != isa.Illegal
}

// Erased returns a memory that holds contents and is otherwise erased.
func Erased(contents []byte, sizeBytes int) []byte {
	memory := make([]byte, sizeBytes)
	for i := copy(memory, contents); i < sizeBytes; i++ {
		memory[i] = 0xFF
	}
	return memory
}

// CallsAt reports whether an instruction calls. It leaves out the call to the next instruction with which compilers reserve stack.
func (p *Program) CallsAt(pc uint16) bool {
	in := p.At(pc)
	return in.Op == isa.ICALL || in.Op.Calls() && in.K != p.After(pc)
}

// Code returns the word addresses between which the program has instructions
// and no data. It needs no symbols: the linker puts tables before the start-up
// code, and the initial values of variables after the endless loop that ends exit.
func (p *Program) Code() (start, end int) {
	if reset := p.At(0); reset.Op.Jumps() {
		start = int(reset.K)
	}
	for pc := len(p.Instructions) - 1; pc > start; pc-- {
		before, in := &p.Instructions[pc-1], &p.Instructions[pc]
		if before.Op == isa.BCLR && before.R == isa.FlagI && in.Op == isa.RJMP && int(in.K) == pc {
			return start, pc + 1
		}
	}
	return start, len(p.Instructions)
}
