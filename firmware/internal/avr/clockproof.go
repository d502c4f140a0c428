package avr

import "github.com/vblank/vblank/firmware/internal/avr/isa"

// A lapProof says of a path round a loop, which starts by reading a timer's count,
// that the count decides the way only through one comparison, of a constant with a
// number that grows in step with it. It also says that a lap overwrites all that
// the lap before derived from the count.
type lapProof struct {
	path       []isa.Instruction
	constant   isa.Set // the registers and flags that are the same after every lap
	comparison *chain  // or nil
}

// A chain is a sum or a difference of some bytes, lowest first, whose operands are
// constants, the count or other chains.
type chain struct {
	a, b      *chain // nil for a constant
	subtracts bool
	slope     int64 // how much it grows for each tick
	steps     []int // in the path
}

const maxSlope = 1 << 16

func (c *chain) growth() int64 {
	if c == nil {
		return 0
	}
	return c.slope
}

// A dependence says how a register or a flag depends on the count.
type dependence struct {
	kind   dependenceKind
	chain  *chain // of a linear one
	index  int    // which of the chain's bytes it is, or for a carry goes into
	status bool   // it is a copy of the status register
}

type dependenceKind uint8

// Each kind is worse than the one before.
const (
	independent dependenceKind = iota
	linear
	tangled // in some other way
	stale   // it comes from an earlier lap
)

const (
	carrySlot     = 32 // the bit of C in an [isa.Set]
	resultFlagSet = isa.Set(0xFF&^(isa.FlagI|isa.FlagT)) << carrySlot
)

// A prover follows dependences round a lap.
type prover struct {
	lapProof
	slots   [carrySlot + 8]dependence // by bit of an [isa.Set]
	count   *chain
	refuted bool
}

// proveLap returns the proof for a path, or nil if there is none.
func proveLap(path []isa.Instruction) *lapProof {
	p := &prover{lapProof: lapProof{path: path}, count: &chain{slope: 1}}
	for _, in := range path {
		_, writes := in.Effects()
		p.set(writes&^isa.Flags(isa.FlagI|isa.FlagT), dependence{kind: stale})
	}
	// The first lap shows what is constant. The second is like every later one.
	p.followLap()
	for i := range p.slots {
		if slot := &p.slots[i]; slot.kind == independent {
			p.constant |= 1 << i
		} else {
			*slot = dependence{kind: stale, status: slot.status}
		}
	}
	p.followLap()
	if p.refuted || p.worst(^isa.Set(0)) == stale {
		return nil
	}
	return &p.lapProof
}

func (p *prover) set(slots isa.Set, to dependence) {
	for i := range p.slots {
		if slots>>i&1 != 0 {
			p.slots[i] = to
		}
	}
}

func (p *prover) worst(slots isa.Set) (kind dependenceKind) {
	for i, slot := range p.slots {
		if slots>>i&1 != 0 {
			kind = max(kind, slot.kind)
		}
	}
	return kind
}

// derived returns the dependence of something made from some slots in no special way.
func (p *prover) derived(slots isa.Set) dependence {
	kind := p.worst(slots)
	if kind == linear {
		kind = tangled
	}
	return dependence{kind: kind}
}

func (p *prover) followLap() {
	p.comparison = nil
	p.refuted = false
	p.slots[p.path[0].D] = dependence{kind: linear, chain: p.count}
	for step := 1; step < len(p.path); step++ {
		p.follow(step, p.path[step])
	}
}

func (p *prover) follow(step int, in isa.Instruction) {
	reads, writes := in.Effects()
	result := p.derived(reads)
	switch {
	case in.Op == isa.MOV:
		p.slots[in.D] = p.slots[in.R]
	case in.Op == isa.MOVW:
		copy(p.slots[in.D:in.D+2], p.slots[in.R:])
	case (in.Op == isa.IN || in.Op == isa.LDS) && in.K == isa.SREG:
		p.slots[in.D] = dependence{kind: p.derived(resultFlagSet).kind, status: true}
	case in.Op == isa.OUT: // to SREG, whose I and T then stay as they were in the lap before
		p.refuted = p.refuted || !p.slots[in.D].status
		p.set(resultFlagSet, result)
	case result.kind != independent && (in.Op.Branches() || in.Op.Skips()):
		p.decide(in)
	default:
		sum := p.extendChain(step, in)
		p.set(writes, result)
		if sum != nil {
			p.set(writes&isa.Register(in.D), dependence{kind: linear, chain: sum, index: len(sum.steps) - 1})
			p.slots[carrySlot] = dependence{kind: linear, chain: sum, index: len(sum.steps)}
		}
	}
}

// extendChain returns the chain that an instruction starts or carries on, or nil.
func (p *prover) extendChain(step int, in isa.Instruction) *chain {
	a := p.slots[in.D]
	var b dependence
	if !takesConstant(in.Op) && in.R < carrySlot { // R may be a mask instead
		b = p.slots[in.R]
	}
	subtracts := in.Op != isa.ADD && in.Op != isa.ADC
	var sum chain
	switch carry := p.slots[carrySlot]; in.Op {
	case isa.ADD, isa.SUB, isa.SUBI, isa.CP, isa.CPI:
		sum = chain{a: a.chain, b: b.chain, subtracts: subtracts, slope: a.chain.growth() + b.chain.growth()}
		if subtracts {
			sum.slope = a.chain.growth() - b.chain.growth()
		}
	case isa.ADC, isa.SBC, isa.SBCI, isa.CPC:
		if carry.kind != linear || carry.chain.subtracts != subtracts || carry.index == 4 {
			return nil
		}
		sum = *carry.chain
	default:
		return nil
	}
	index := len(sum.steps)
	if sum.a == nil && sum.b == nil || max(sum.slope, -sum.slope) > maxSlope || !p.isByteOf(a, sum.a, index) || !p.isByteOf(b, sum.b, index) {
		return nil
	}
	extended := &sum
	if index > 0 {
		extended = p.slots[carrySlot].chain
	}
	extended.steps = append(extended.steps, step)
	return extended
}

func takesConstant(op isa.Op) bool { return op == isa.SUBI || op == isa.SBCI || op == isa.CPI }

// isByteOf reports whether a byte has its place in an operand. The count does not
// wrap round while laps are skipped, so any constant may stand above it.
func (p *prover) isByteOf(part dependence, operand *chain, index int) bool {
	if operand == nil || operand == p.count && index > 0 {
		return part.kind == independent
	}
	return part.kind == linear && part.chain == operand && part.index == index
}

// decide takes a branch or a skip that depends on the count.
func (p *prover) decide(in isa.Instruction) {
	carry := p.slots[carrySlot]
	if !in.Op.Branches() || in.R != isa.FlagC || carry.kind != linear || p.comparison != nil {
		p.refuted = true
		return
	}
	comparison := *carry.chain
	p.comparison = &comparison
	a := comparison.a.growth()
	b := comparison.b.growth()
	p.refuted = p.refuted || !comparison.subtracts || min(a, b) != 0 || max(a, b) == 0
}

// repeats reports whether a lap left all that should be constant as it found it.
func (p *lapProof) repeats(before, after clockState) bool {
	for i := range before.registers {
		if p.constant>>i&1 == 0 {
			before.registers[i] = after.registers[i]
		}
	}
	varying := ^byte(p.constant >> carrySlot)
	before.status = before.status&^varying | after.status&varying
	return before == after
}

// spareTicks returns by how much the count can grow from that of a lap, and still
// leave the comparison's outcome as it was.
func (p *lapProof) spareTicks(lap *clockLap) uint64 {
	if p.comparison == nil {
		return 0xFF
	}
	var a, b, largest uint64
	for i, step := range p.comparison.steps {
		operands := lap.operands[step]
		if in := p.path[step]; takesConstant(in.Op) {
			operands[1] = byte(in.K)
		}
		a |= uint64(operands[0]) << (8 * i)
		b |= uint64(operands[1]) << (8 * i)
		largest |= 0xFF << (8 * i)
	}
	var room uint64
	switch aGrows := p.comparison.a.growth() > 0; {
	case aGrows && a < b:
		room = b - a - 1
	case aGrows:
		room = largest - a
	case a < b:
		room = largest - b
	default:
		room = a - b
	}
	return room / uint64(p.comparison.a.growth()+p.comparison.b.growth())
}
