package rollout

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/feedback"
)

// An Observer is a machine with all that can guide a search on it.
type Observer struct {
	core.Machine
	// Firmware is nil for a Go game. Of several machines, it is the first's that has one.
	Firmware feedback.Source
	// Machines counts those that it is made of.
	Machines int
	guides   []core.Guide
}

// Observe starts a machine's feedback, and that of the machines that it is made of.
func Observe(m core.Machine) *Observer {
	o := &Observer{Machine: m}
	o.add(m)
	return o
}

func (o *Observer) add(m core.Machine) {
	if guide, ok := m.(core.Guide); ok {
		o.guides = append(o.guides, guide)
	}
	if source := feedback.Start(m); source != nil {
		o.guides = append(o.guides, source)
		if o.Firmware == nil {
			o.Firmware = source
		}
	}
	whole, hasParts := m.(interface{ Machines() []core.Machine })
	if !hasParts {
		o.Machines++
		return
	}
	for _, part := range whole.Machines() {
		o.add(part)
	}
}

// GoalKey returns the key of the landmark that stands for a goal.
func GoalKey(name string) uint64 { return xxh3.HashString(name) }

// Landmarks appends the goals and landmarks of the last frame to dst. Where
// the machine names no landmark, the look of its picture has to do.
func (o *Observer) Landmarks(frame *core.Frame, dst []core.Landmark) []core.Landmark {
	for _, goal := range frame.Goals {
		dst = append(dst, core.Landmark{Key: GoalKey(goal)})
	}
	goals := len(dst)
	for _, guide := range o.guides {
		dst = guide.Landmarks(dst)
	}
	if len(dst) == goals {
		dst = append(dst, core.Landmark{Key: brightnessKey(frame.Picture)})
	}
	return dst
}

// brightnessKey hashes roughly how bright each of four bands of a picture is.
func brightnessKey(picture core.Picture) uint64 {
	var bands [4]int
	for band := range bands {
		lit := 0
		for _, pixels := range picture.Bits[len(picture.Bits)*band/len(bands) : len(picture.Bits)*(band+1)/len(bands)] {
			lit += bits.OnesCount8(pixels)
		}
		bands[band] = bits.Len(uint(lit))
	}
	return ^core.Key(bands[:]...)
}

// appendLoad leads towards overruns, once a frame with a picture takes half its budget.
func appendLoad(dst []core.Landmark, frame *core.Frame) []core.Landmark {
	const loadFamily, steps = 255, 32
	work := frame.Work
	if frame.Picture.Width == 0 || work.Basis == core.Unknown || work.BudgetCycles <= 0 || work.Cycles < work.BudgetCycles/2 {
		return dst
	}
	step := min(int64(work.Cycles)*steps/int64(work.BudgetCycles), steps)
	return append(dst, core.Landmark{Key: core.Key(-1, int(step)), Score: int64(work.Cycles), Family: loadFamily})
}
