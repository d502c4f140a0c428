package avr

import (
	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// Feedback tells a fuzzer which way the firmware's decisions went, how near its
// comparisons came, and which data it read from flash. The laps of a delay that
// the chip skips are not counted, and an edge in a spin loop counts as hit without end.
type Feedback struct {
	ir.Feedback

	// Ignore has a bit for each vector whose handler is left out.
	Ignore uint64

	// Touched lists the indexes of the edges that were hit.
	Touched []uint16

	// Comparisons has, for each place that compared, the closest operands.
	Comparisons []Comparison
}

// A Comparison is two operands that an instruction compared.
type Comparison = ir.Comparison

// SetFeedback starts gathering feedback, or with nil stops. It changes nothing
// that the chip does.
func (c *Chip) SetFeedback(f *Feedback) {
	c.feedback = f
	if c.traceSites == nil {
		c.traceSites = make([]traceSite, len(c.program.instructions))
	}
}

// Clear forgets the edges and comparisons.
func (f *Feedback) Clear() {
	f.Feedback.Clear()
	f.publish()
}

func (f *Feedback) publish() {
	f.Touched = f.EdgeList[:f.EdgeCount]
	f.Comparisons = f.ComparisonList[:f.ComparisonCount]
}

// EdgesAfter returns those of the branches that decide on the comparison at an address.
func (c *Chip) EdgesAfter(address uint32) (edges []int) {
	const maxInstructions = 8
	pc := uint16(address / 2)
	for i := range maxInstructions {
		op := c.program.at(pc).Op
		if op.Branches() || op == isa.CPSE && i == 0 {
			edges = append(edges, int(ir.BranchEdge(pc, false)), int(ir.BranchEdge(pc, true)))
		} else if len(edges) > 0 || !op.Computes() && !op.Transfers() {
			break
		}
		pc = c.program.after(pc)
	}
	return edges
}

// traces reports whether the code now running gives feedback.
func (c *Chip) traces() bool {
	return c.feedback != nil && (c.depth == 0 || c.feedback.Ignore>>c.handlers[c.depth-1].vector&1 == 0)
}

// hitsPerPass saturates the edges of a spin loop, so that it cannot matter how many laps were skipped.
func hitsPerPass(spinning bool) uint8 {
	if spinning {
		return ir.MaxHits
	}
	return 1
}

// A traceSite is the feedback that an instruction gives, which is slow to find.
type traceSite struct {
	comparison  *ir.NoteComparison // or nil
	countsEdges bool
	known       bool
}

func (c *Chip) traceSiteAt(pc uint16) traceSite {
	if !c.program.contains(pc) {
		return traceSite{}
	}
	site := &c.traceSites[pc]
	if !site.known {
		op := c.program.at(pc).Op
		*site = traceSite{ir.ComparisonAt(c.program, pc), (op.Branches() || op.Skips()) && ir.CountsEdges(c.program, pc), true}
	}
	return *site
}

// tracedStep is step with feedback.
func (c *Chip) tracedStep() {
	pc := c.pc
	in := c.program.at(pc)
	site := c.traceSiteAt(pc)
	hits := hitsPerPass(c.spin != notSpinning && in.idle)
	if site.comparison != nil {
		c.feedback.Note(site.comparison, (*ir.Data)(&c.data))
	}
	if in.Op == isa.LPM || in.Op == isa.LPMInc {
		c.feedback.NoteFlashRead(c.word(isa.Z))
	}
	start := c.TrueCycles()
	c.step()
	switch {
	case site.countsEdges:
		c.feedback.Count(ir.BranchEdge(pc, c.TrueCycles()-start > uint64(in.Cycles)), hits)
	case in.Op == isa.IJMP || in.Op == isa.ICALL:
		c.feedback.Count(ir.JumpEdge(pc, c.pc), hits)
	}
}
