package route

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
)

// A Standing tells a search how well the player does, by the measure of a stretch of the route.
type Standing struct {
	gauges []gauge
	vitals []vital
}

// A gauge is a score or an enemy's health, which shows progress where the position does not.
type gauge struct {
	core.StateVariable
	// readings are some of its changes, with frames counted from the start of the stretch.
	readings []change
}

// A vital is the player's lives or health.
type vital struct {
	core.StateVariable
	// mustLast says that it never ran out on the stretch.
	mustLast bool
}

const maxReadings = 16

// Standing returns that of the route from the take's last frame up to another.
func (t *Take) Standing(last *core.Frame, to int) *Standing {
	s, from := new(Standing), min(max(t.Next()-1, 0), to)
	changes := map[int][]change{}
	var measures []int
	for i, v := range t.actual {
		if isGauge(v) || isVital(v) {
			measures = append(measures, i)
		}
	}
	for n, values := range t.states() {
		for _, i := range measures {
			if n == from || n > from && n <= to && int64(values[i]) != changes[i][len(changes[i])-1].value {
				changes[i] = append(changes[i], change{n - from, int64(values[i])})
			}
		}
	}
	for _, i := range measures {
		if v := t.actual[i]; isGauge(v) {
			s.gauges = append(s.gauges, gauge{v, thin(changes[i])})
		} else {
			hasSome := last.State.Memory != nil && v.Int(last.State.Memory) > 0
			s.vitals = append(s.vitals, vital{v, hasSome && !slices.ContainsFunc(changes[i], func(c change) bool { return c.value <= 0 })})
		}
	}
	return s
}

func thin(changes []change) (readings []change) {
	for part := range slices.Chunk(changes, len(changes)/maxReadings+1) {
		readings = append(readings, part[0])
	}
	return readings
}

// Gain returns how many frames the route took to bring the gauges to about where a frame has them.
func (s *Standing) Gain(frame *core.Frame) (frames int) {
	if frame.State.Memory == nil {
		return 0
	}
	for _, g := range s.gauges {
		value := g.Int(frame.State.Memory)
		gap := func(c change) int64 { return max(c.value-value, value-c.value) }
		frames += slices.MinFunc(g.readings, func(a, b change) int { return cmp.Compare(gap(a), gap(b)) }).frame
	}
	return frames
}

// Health returns the sum of the player's lives and health, and whether one has run out that lasted on the route.
func (s *Standing) Health(frame *core.Frame) (health int64, isSpent bool) {
	if frame.State.Memory == nil {
		return 0, false
	}
	for _, v := range s.vitals {
		value := v.Int(frame.State.Memory)
		health += value
		isSpent = isSpent || v.mustLast && value <= 0
	}
	return health, isSpent
}
