package firmware

import (
	"math/bits"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// The families of landmark.
const (
	branchFamily = iota
	comparisonFamily
	stateFamily
	maximizedFamily
)

// Guide is a [Machine] that is guiding already. The fuzzer needs none: it
// calls [Machine.StartGuiding] on whatever it opens.
type Guide struct{ *Machine }

// NewGuide takes a machine over, and has it [Machine.Maximize] each expression.
func NewGuide(m *Machine, maximize ...string) (*Guide, error) {
	for _, expression := range maximize {
		if err := m.Maximize(expression); err != nil {
			return nil, err
		}
	}
	m.StartGuiding()
	return &Guide{m}, nil
}

// guidance is what a machine keeps for a fuzzer.
type guidance struct {
	maximized []maximized
	misfits   []error // of expressions that could not be maximized

	feedback *avr.Feedback // nil until guiding starts
	memory   memoryWatch
}

type maximized struct {
	expression string
	value      func() (int64, error)
}

// Maximize has a fuzzer try to raise the value of an expression, as
// [Machine.Watch] reads it. One that does not fit the image is an error, and is
// also warned of if guiding starts.
func (m *Machine) Maximize(expression string) error {
	value, err := m.Watch(expression)
	if err != nil {
		m.guidance.misfits = append(m.guidance.misfits, err)
		return err
	}
	m.guidance.maximized = append(m.guidance.maximized, maximized{expression, value})
	return nil
}

// StartGuiding implements [core.IdleGuide].
func (m *Machine) StartGuiding() {
	g := &m.guidance
	if g.feedback != nil {
		return
	}
	for _, err := range g.misfits {
		m.warn("cannot maximize " + err.Error())
	}
	g.feedback = &avr.Feedback{Ignore: m.videoVectors}
	g.memory = m.watchMemory()
	m.chip.SetFeedback(g.feedback)
	m.checks = append(m.checks, guideCheck{m})
}

func (g *guidance) begin() {
	if g.feedback != nil {
		g.feedback.Clear()
	}
}

// A guideCheck keeps the watch on memory in step with the machine.
type guideCheck struct{ m *Machine }

func (guideCheck) powerOn() {}

func (c guideCheck) finish(*core.Frame) { c.m.guidance.memory.update(c.m.chip.RAM()) }

func (c guideCheck) snapshot(dst []byte) []byte { return append(dst, c.m.guidance.memory.history...) }

func (c guideCheck) restore(r *snapshot.Reader) {
	memory := &c.m.guidance.memory
	copy(memory.history, r.Bytes(len(memory.history)))
	memory.remember(c.m.chip.RAM())
	c.m.guidance.feedback.ClearFlashReads()
}

// Landmarks implements [core.IdleGuide]. They need no hints: they are the
// branches that the firmware takes, how near its comparisons come, and what
// changes in RAM.
func (m *Machine) Landmarks(dst []core.Landmark) []core.Landmark {
	g := &m.guidance
	if g.feedback == nil {
		return dst
	}
	marks := landmarks(dst)
	marks.addDecisions(g.feedback)
	marks.addMemory(&g.memory)
	for i, maximized := range g.maximized {
		if value, err := maximized.value(); err == nil && m.frame.Picture.Width > 0 {
			marks.addMaximized(i, value)
		}
	}
	return marks
}

// BranchOf returns a number for the outcome of a branch, skip or indirect jump
// that a landmark marks, if it marks one.
func (m *Machine) BranchOf(key uint64) (outcome int, ok bool) {
	outcome = int(key >> 32 & 0xFFFF)
	return outcome, key>>32 == landmarkKey(branchFamily, outcome, 0)>>32
}

// BranchesAfter returns, if a landmark marks a comparison, the outcomes of the branches
// that decide on it. Its score is then the gap between the operands, negated.
func (m *Machine) BranchesAfter(key uint64) (outcomes []int) {
	address := int(key >> 32 & 0xFFFFFF)
	if key>>32 != landmarkKey(comparisonFamily, address, 0)>>32 {
		return nil
	}
	return m.chip.EdgesAfter(uint32(address))
}

// MaximizedBy returns the expression whose highest value is a landmark's score, or "".
func (m *Machine) MaximizedBy(key uint64) string {
	for i, maximized := range m.guidance.maximized {
		if key == landmarkKey(maximizedFamily, 2*i, 0) {
			return maximized.expression
		}
	}
	return ""
}

// FlashReads returns the addresses of the data that the firmware has read from flash
// since guiding started or the last Restore, in order. Levels, art and text are there.
func (m *Machine) FlashReads() []uint16 {
	if m.guidance.feedback == nil {
		return nil
	}
	return m.guidance.feedback.FlashReads()
}

// WatchedMemory returns the bytes of RAM in which a fuzzer should look for
// progress, once guiding has started. They are valid until the next Step or Restore.
func (m *Machine) WatchedMemory() []byte { return m.guidance.memory.values }

func landmarkKey(family uint8, place, detail int) uint64 {
	return uint64(family+1)<<56 | uint64(place)<<32 | uint64(uint32(detail))
}

type landmarks []core.Landmark

func (l *landmarks) add(family uint8, place, detail int, score int64) {
	*l = append(*l, core.Landmark{Key: landmarkKey(family, place, detail), Score: score, Family: family})
}

func (l *landmarks) addDecisions(f *avr.Feedback) {
	for _, edge := range f.Touched {
		l.add(branchFamily, int(edge), bits.Len8(f.Edges[edge])/2, 0)
	}
	for _, c := range f.Comparisons {
		if gap := int64(c.A) - int64(c.B); gap > 0 {
			l.add(comparisonFamily, int(c.PC), 1, -gap)
		} else if gap < 0 {
			l.add(comparisonFamily, int(c.PC), 0, gap)
		}
	}
}

// addMaximized keeps the record, and the steps that led to it in case it is a dead end.
func (l *landmarks) addMaximized(which int, value int64) {
	const stepBits = 8
	magnitude := uint64(max(value, -value))
	dropped := max(bits.Len64(magnitude)-stepBits, 0)
	l.add(maximizedFamily, 2*which, 0, value)
	l.add(maximizedFamily, 2*which+1, int(value>>dropped)<<8|dropped, value)
}
