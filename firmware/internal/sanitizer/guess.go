package sanitizer

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// nearBytes is how far from an object's start a guessed constant may lie. That of
// a frame buffer may be a row or two further off.
const nearBytes = 32

// isNear reports whether a constant could be derived from the object's start or end.
func (o *object) isNear(constant uint16) bool {
	fromStart := int(constant) - int(o.Start)
	fromEnd := o.end() - int(constant)
	reachBytes := max(nearBytes, min(o.SizeBytes/4, 256))
	return -reachBytes <= fromStart && fromStart <= reachBytes || 0 <= fromEnd && fromEnd <= 2
}

// guessConstants takes whatever looks like an address for a source. A number
// that is taken for one spoils the tag of a pointer that it is added to, which
// costs a check but reports nothing.
func (p *program) guessConstants(flash []byte) {
	lastCode := 0
	for _, f := range p.names.Functions() {
		lastCode = max(lastCode, int(f.End))
		if strings.HasPrefix(f.Name, "__do_") { // start-up code sweeps over all variables
			continue
		}
		body := p.between(f.Start, f.End)
		for i := 0; i < len(body); i += int(body[i].Words) {
			p.guessInCode(body[i:])
		}
	}
	for _, o := range p.objects {
		if o.InFlash && o.end() <= len(flash) {
			p.guessInData(flash, int(o.Start), o.end())
		}
	}
	p.guessInData(flash, lastCode, len(flash)) // the initial values of variables
}

// guessInCode looks for a 16-bit constant that starts with the first instruction.
func (p *program) guessInCode(code []instruction) {
	low := &code[0]
	if low.Op == isa.LDS || low.Op == isa.STS {
		p.noteReference(low.K, false)
	}
	high := highHalf(code)
	if high == nil || low.tag != 0 {
		return
	}
	constant := high.K<<8 | low.K
	var t tag
	switch {
	case low.Op == isa.SUBI && p.looksLikeAddress(-constant):
		t = -p.addGuess(-constant, true)
	case p.looksLikeAddress(constant):
		t = p.addGuess(constant, false)
	case p.looksLikeAddress(-constant):
		t = -p.addGuess(-constant, false)
	}
	low.tag = t
	high.tag = t
}

// highHalf returns the instruction that completes a constant, or nil.
func highHalf(code []instruction) *instruction {
	low := code[0]
	if len(code) >= 2 && low.D%2 == 0 && code[1].D == low.D+1 {
		if next := code[1].Op; low.Op == isa.LDI && next == isa.LDI || low.Op == isa.SUBI && next == isa.SBCI {
			return &code[1]
		}
	}
	// The lower registers take a constant by way of an upper one.
	if len(code) >= 4 && low.Op == isa.LDI && code[2].Op == isa.LDI && code[2].D == low.D {
		first, second := code[1], code[3]
		if first.Op.Computes() && first.R == low.D && second.R == low.D && first.D%2 == 0 && second.D == first.D+1 {
			return &code[2]
		}
	}
	return nil
}

// guessInData takes a word for a pointer only if it is the very start of an object.
func (p *program) guessInData(flash []byte, start, end int) {
	for at := start; at+2 <= end; at++ {
		word := binary.LittleEndian.Uint16(flash[at:])
		for _, inFlash := range []bool{false, true} {
			if o := p.objectAt(word, inFlash); o != nil && o.Start == word && p.flashTags[at] == 0 {
				t := p.addGuess(word, false)
				p.flashTags[at] = t
				p.flashTags[at+1] = t
			}
		}
	}
}

func (p *program) looksLikeAddress(constant uint16) bool {
	return slices.ContainsFunc(p.objects, func(o object) bool { return o.isNear(constant) })
}

func (p *program) addGuess(address uint16, indexed bool) tag {
	p.noteReference(address, false)
	p.noteReference(address, true)
	return p.addSource(source{address: address, indexed: indexed}, unbound)
}
