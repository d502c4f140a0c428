package trace

import (
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/program"
	"github.com/vblank/vblank/internal/probe"
)

// Coverage counts the runs of each instruction, and which way each branch went.
// The iterations of a spin loop that are skipped do not count.
type Coverage struct {
	unheeding
	program *program.Program
	counts  []counts // by address
}

// counts are those of one instruction. A branch has only the last two.
type counts struct{ runs, taken, notTaken uint64 }

// HidesRuns is the optimisations that must be off for Coverage, since they do instructions without a step for each.
const HidesRuns = opt.Fusion | opt.ShiftLoops | opt.DelayLoops | opt.BitPolls | opt.StreamPolls | opt.ScanLines

// unheeding is embedded by the instruments that need to hear only of instructions.
type unheeding struct{}

func (unheeding) Interrupt(int) {}
func (unheeding) Reset()        {}
func (unheeding) Ready() bool   { return true }

// NewCoverage returns one that has counted nothing.
func NewCoverage(c *cpu.CPU) *Coverage {
	v := &Coverage{program: &c.Program, counts: make([]counts, len(c.Program.Instructions))}
	c.OnBranch = func(pc uint16, taken bool) { *v.outcome(pc, taken)++ }
	return v
}

func (v *Coverage) outcome(pc uint16, taken bool) *uint64 {
	if taken {
		return &v.counts[pc].taken
	}
	return &v.counts[pc].notTaken
}

func decides(op isa.Op) bool { return op.Branches() || op.Skips() }

// Instruction implements [cpu.Observer].
func (v *Coverage) Instruction(address uint32, in *isa.Instruction) {
	if pc := uint16(address / 2); v.program.Contains(pc) && !decides(in.Op) {
		v.counts[pc].runs++
	}
}

// Instrument implements [jit.Tool].
func (v *Coverage) Instrument(block *ir.Block) {
	count := func(effects *[]ir.Effect, counter *uint64) {
		variable := ir.Variable(counter)
		*effects = append(*effects, ir.Effect{To: variable, Value: ir.Add.Of(variable, ir.Const(1))})
	}
	for i := range block.Steps {
		step := &block.Steps[i]
		pc := step.At.PC
		switch op := step.Op.(type) {
		case *ir.Jump, *ir.Border:
		case *ir.Branch:
			count(&step.Effects, v.outcome(pc, !op.Taken))
			if op.Exit.Point != step.At { // or else the interpreter takes the branch
				count(&op.Exit.Effects, v.outcome(pc, op.Taken))
			}
		default:
			if block.StartsInstruction(i) && !decides(v.program.At(pc).Op) {
				count(&step.Effects, &v.counts[pc].runs)
			}
		}
	}
}

// Instructions lists the program's code with the counts so far, up to [probe.MaxHits].
func (v *Coverage) Instructions() (all []probe.Instruction) {
	hits := func(count uint64) int { return int(min(count, probe.MaxHits)) }
	start, end := v.program.Code()
	for pc := start; pc < end; pc += int(v.program.Instructions[pc].Words) {
		in, n := &v.program.Instructions[pc], v.counts[pc]
		all = append(all, probe.Instruction{
			Address: isa.ByteAddress(uint16(pc)), SizeBytes: 2 * int(in.Words), IsBranch: decides(in.Op),
			Runs: hits(n.runs + n.taken + n.notTaken), Taken: hits(n.taken), NotTaken: hits(n.notTaken),
		})
	}
	return all
}
