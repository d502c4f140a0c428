package firmware

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/snapshot"
	"github.com/vblank/vblank/internal/feedback"
)

// A guide is a machine's [feedback.Source], and a check that judges nothing.
type guide struct {
	machine             *Machine
	maximized, explored []hint
	misfits             []string // warnings of hints that do not fit the image

	feedback *avr.Feedback // nil until the guide starts
	memory   memoryWatch
}

// A hint is a user's expression that describes progress.
type hint struct {
	expression string
	value      func() (int64, error)
}

// Maximize has a fuzzer try to raise the value of an expression, as
// [Machine.Watch] reads it. An earlier one counts for more. One that does not fit the image is an error, and is
// also warned of if the machine is fuzzed.
func (m *Machine) Maximize(expression string) error {
	return m.addHint(&m.guide.maximized, "maximize", expression)
}

// Explore is like [Machine.Maximize], but has a fuzzer try to visit every
// combination of the values of all the expressions that it is given.
func (m *Machine) Explore(expression string) error {
	return m.addHint(&m.guide.explored, "explore", expression)
}

func (m *Machine) addHint(hints *[]hint, verb, expression string) error {
	value, err := m.Watch(expression)
	if err != nil {
		m.guide.misfits = append(m.guide.misfits, fmt.Sprintf("cannot %s %v", verb, err))
		return err
	}
	*hints = append(*hints, hint{expression, value})
	return nil
}

func (m *Machine) startGuide() feedback.Source {
	g := &m.guide
	if g.feedback != nil {
		return g
	}
	for _, warning := range g.misfits {
		m.warn(warning)
	}
	g.machine = m
	g.feedback = &avr.Feedback{Ignore: m.videoVectors}
	g.memory = m.watchMemory()
	m.chip.SetFeedback(g.feedback)
	m.checks = append(m.checks, g)
	return g
}

func (g *guide) begin() {
	if g.feedback != nil {
		g.feedback.Clear()
	}
}

func (g *guide) powerOn() {}

func (g *guide) finish(*core.Frame) { g.memory.update(g.machine.chip.RAM()) }

func (g *guide) snapshot(dst []byte) []byte { return append(dst, g.memory.history...) }

func (g *guide) restore(r *snapshot.Reader) {
	copy(g.memory.history, r.Bytes(len(g.memory.history)))
	g.memory.remember(g.machine.chip.RAM())
	g.feedback.ClearFlashReads()
}

func (g *guide) Landmarks(dst []core.Landmark) []core.Landmark {
	for _, edge := range g.feedback.Touched {
		dst = append(dst, feedback.Landmark(feedback.Branch, int(edge), bits.Len8(g.feedback.Edges[edge])/2, 0))
	}
	for _, c := range g.feedback.Comparisons {
		if gap := int64(c.A) - int64(c.B); gap > 0 {
			dst = append(dst, feedback.Landmark(feedback.Comparison, int(c.PC), 1, -gap))
		} else if gap < 0 {
			dst = append(dst, feedback.Landmark(feedback.Comparison, int(c.PC), 0, gap))
		}
	}
	dst = g.memory.appendLandmarks(dst)
	if g.machine.frame.Picture.Width == 0 {
		return dst // the variables may not be set up yet
	}
	// The first value counts most, and each later one only breaks ties.
	scoreBits := 62 / max(len(g.maximized), 1)
	scoreLimit := int64(1)<<scoreBits/2 - 1
	var score int64
	for i, maximized := range g.maximized {
		value, err := maximized.value()
		score = score<<scoreBits + min(max(value, -scoreLimit), scoreLimit)
		if err == nil {
			dst = append(dst, feedback.Landmark(feedback.Maximum, i, 0, value), feedback.Landmark(feedback.Ascent, i, rounded(value), value))
		}
	}
	if len(g.explored) == 0 {
		return dst
	}
	var combination uint64
	for _, explored := range g.explored {
		value, _ := explored.value() // a null pointer may as well read as 0
		combination = core.Key(int(combination>>33), int(int32(value)))
	}
	return append(dst, feedback.Landmark(feedback.Explored, 0, int(combination>>33), score))
}

// rounded keeps the leading bits of a value, and its order of magnitude.
func rounded(value int64) int {
	const keptBits = 8
	dropped := max(bits.Len64(uint64(max(value, -value)))-keptBits, 0)
	return int(value>>dropped)<<8 | dropped
}

func (g *guide) BranchesAfter(comparison core.Landmark) []int {
	return g.machine.chip.EdgesAfter(uint32(feedback.Place(comparison)))
}

func (g *guide) Maximized() (expressions []string) {
	for _, maximized := range g.maximized {
		expressions = append(expressions, maximized.expression)
	}
	return expressions
}

func (g *guide) AllBranches() []int { return g.machine.chip.Edges() }

func (g *guide) SharedEEPROM() (start, end int) {
	return g.machine.reservedEEPROMBytes(), g.machine.board.Chip.EEPROMBytes
}

func (g *guide) IsFatal(invariant string) bool { return slices.Contains(fatalFaults, invariant) }

func (g *guide) StuckTestFrames() int64 { return g.machine.stuckTest.frames }

func (g *guide) FlashReads() []uint16 { return g.feedback.FlashReads() }
