package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// A program is flash, decoded at every word: nothing says which are data.
type program struct {
	flash        []byte
	instructions []instruction // as far as the image goes
	pcMask       uint16
}

// An instruction carries what is known of its place in the program.
type instruction struct {
	isa.Instruction
	alone           bool // the fast path must leave it to the reference path
	trapped         bool // a function is called before it
	entersWait      bool // it begins a wait function
	inWait          bool // it is part of an inlined wait function
	bordersWait     bool // the CPU may come to it from the other side of such a function's edge
	idle            bool // it is part of a spin loop
	closesSpin      bool // it jumps back to the start of one
	startsCountdown bool // as the steady clock has found
	inHandler       bool // the steady clock has followed a handler to it
}

// erasedFlash stands for the words after the image, through which a lost
// program slides until its counter wraps.
var erasedFlash = instruction{Instruction: isa.Instruction{Op: isa.NOP, Words: 1, Cycles: 1}}

func newProgram(model *mcu.Model, image []byte, waitFunctions []uint32) *program {
	p := &program{
		flash:        erased(image, model.FlashBytes),
		instructions: make([]instruction, (len(image)+1)/2),
		pcMask:       uint16(model.FlashBytes/2 - 1),
	}
	for i := range p.instructions {
		p.instructions[i].Instruction = p.decode(uint16(i), model)
	}
	for _, address := range waitFunctions {
		if address/2 < uint32(len(p.instructions)) {
			p.instructions[address/2].entersWait = true
			p.instructions[address/2].alone = true
		}
	}
	p.markSpinLoops()
	return p
}

// markInlinedWaits finds each way into and out of some code. A call stays inside.
func (p *program) markInlinedWaits(ranges []CodeRange) {
	if len(ranges) == 0 {
		return
	}
	for _, r := range ranges {
		for pc := r.Start / 2; pc < min(r.End/2, uint32(len(p.instructions))); pc++ {
			p.instructions[pc].inWait = true
		}
	}
	for i := range p.instructions {
		from := &p.instructions[i]
		for _, pc := range p.successors(uint16(i)) {
			if to := p.at(pc); p.contains(pc) && to.inWait != from.inWait {
				to.bordersWait = true
				to.alone = true
			}
		}
		if to := p.at(from.K); from.Op.Calls() && to.inWait {
			to.bordersWait = true
			to.alone = true
		}
	}
}

// successors returns where the code says that an instruction leads, once any call has returned.
func (p *program) successors(pc uint16) []uint16 {
	switch in, next := p.at(pc), p.after(pc); {
	case in.Op.Jumps():
		return []uint16{in.K}
	case in.Op.Branches():
		return []uint16{next, in.K}
	case in.Op.Skips():
		return []uint16{next, p.after(next)}
	case returns(in.Op), in.Op == isa.IJMP:
		return nil
	default:
		return []uint16{next}
	}
}

func (p *program) decode(pc uint16, model *mcu.Model) isa.Instruction {
	in := isa.Decode(pc, p.word(pc), p.word(pc+1))
	switch {
	case in.Op.Jumps() || in.Op.Calls() || in.Op.Branches():
		in.K &= p.pcMask
	case (in.Op == isa.ELPM || in.Op == isa.ELPMInc) && model.RAMPZ == 0:
		in = isa.Instruction{Op: isa.Illegal, K: p.word(pc), Words: 1, Cycles: 1}
	}
	return in
}

func (p *program) word(pc uint16) uint16 {
	address := byteAddress(pc & p.pcMask)
	return uint16(p.flash[address]) | uint16(p.flash[address+1])<<8
}

func (p *program) contains(pc uint16) bool { return int(pc) < len(p.instructions) }

func (p *program) at(pc uint16) *instruction {
	if p.contains(pc) {
		return &p.instructions[pc]
	}
	return &erasedFlash
}

// after returns the address of the instruction that follows the one at pc.
func (p *program) after(pc uint16) uint16 {
	return (pc + uint16(p.at(pc).Words)) & p.pcMask
}

// vectorAddress returns where the CPU goes for an interrupt.
func vectorAddress(vector uint8) uint16 { return 2 * uint16(vector) }

// handles reports whether a vector has a handler. The C runtime points the
// others at a jump to the reset vector.
func (p *program) handles(vector uint8) bool {
	pc := vectorAddress(vector)
	for range 2 {
		if in := p.at(pc); in.Op.Jumps() {
			pc = in.K
		}
	}
	return pc != 0 && p.contains(pc) && p.at(pc).Op != isa.Illegal
}
