package route

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
)

// A Map says where the route's player was in each frame, so that a search can find the way back.
type Map struct {
	// Spots has one for each frame of the route.
	Spots []Spot
	axes  []axis
}

// A Spot is hashes of where a player is. Stage covers the screen, the place and the tallies.
// Exact adds the position, and Rough tells that only from those further off.
type Spot struct{ Stage, Rough, Exact uint64 }

// An axis without a size of cell belongs to the stage.
type axis struct {
	core.StateVariable
	variable int
	cellSize int32
}

const cellsPerAxis = 20

// Map returns the map of the route, in the variables of the take's build. Its stages take in some of [Take.Tallies].
func (t *Take) Map(tallies ...int) *Map {
	m, motions := new(Map), t.motions()
	position := t.position(motions)
	for i, v := range t.actual {
		switch {
		case v.Name == "":
		case slices.Contains(position, i):
			m.axes = append(m.axes, axis{v, i, (motions[i].high-motions[i].low)/cellsPerAxis + 1})
		case slices.Contains(tallies, i), TellsProgress(v) && motions[i].low < motions[i].high:
			m.axes = append(m.axes, axis{v, i, 0})
		}
	}
	for _, values := range t.states() {
		m.Spots = append(m.Spots, m.spot(func(a axis) int32 { return magnitude(t.variables[a.variable], values[a.variable]) }))
	}
	return m
}

// states yields the values of the variables in each frame of the route, as the build would have them.
func (b *binding) states() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		values := make([]int32, len(b.variables)+1)
		for i, value := range b.start {
			values[i] = b.translate(event{int32(i), value}).value
		}
		for n, events := range b.events {
			for _, e := range events {
				values[e.variable] = b.translate(e).value
			}
			if !yield(n, values) {
				return
			}
		}
	}
}

// How well the player does is no part of the way.
var standingName = regexp.MustCompile(`score|hp|health|life|lives|time`)

// Tallies returns the variables that count something off, such as keys or gold, from the take's end up to a
// frame of the route. They go only one way there, a few times, and are as recorded in the take's last frame.
func (t *Take) Tallies(last *core.Frame, to int) (tallies []int) {
	const maxSteps = 16
	rises, falls := make([]int, len(t.actual)), make([]int, len(t.actual))
	var first, previous []int32
	for n, values := range t.states() {
		if n == t.Next()-1 {
			first, previous = slices.Clone(values), slices.Clone(values)
		}
		for i := 0; first != nil && n < to && i < len(t.actual); i++ {
			if values[i] > previous[i] {
				rises[i]++
			} else if values[i] < previous[i] {
				falls[i]++
			}
			previous[i] = values[i]
		}
	}
	for i, v := range t.actual {
		isTally := min(rises[i], falls[i]) == 0 && rises[i]+falls[i] > 0 && rises[i]+falls[i] <= maxSteps
		isPlain := v.Name != "" && !strings.Contains(v.Name, "[") && !standingName.MatchString(ownName(v.Name))
		if isTally && isPlain && last.State.Memory != nil && int32(v.Int(last.State.Memory)) == first[i] {
			tallies = append(tallies, i)
		}
	}
	return tallies
}

// Relapses returns what tells that a frame is on a screen or in a place which both the take and the route had left
// behind before one of the route's frames, and which the route does not visit up to another.
func (t *Take) Relapses(last *core.Frame, from, to int) func(*core.Frame) bool {
	isPast := map[event]bool{}
	for n, values := range t.states() {
		for _, i := range t.marks {
			if e := (event{int32(i), values[i]}); n <= to {
				isPast[e] = n < from && t.firstSteps[e] > 0
			}
		}
	}
	for e := range t.marksIn(last) {
		delete(isPast, e)
	}
	return func(frame *core.Frame) bool {
		for e := range t.marksIn(frame) {
			if isPast[e] {
				return true
			}
		}
		return false
	}
}

// marksIn yields the screens and places that a frame is in.
func (b *binding) marksIn(frame *core.Frame) iter.Seq[event] {
	return func(yield func(event) bool) {
		for _, i := range b.marks {
			if frame.State.Memory == nil || !yield(event{int32(i), int32(b.actual[i].Int(frame.State.Memory))}) {
				return
			}
		}
	}
}

// SpotOf returns where the player is in a frame of the take's build.
func (m *Map) SpotOf(frame *core.Frame) Spot {
	if frame.State.Memory == nil {
		return Spot{}
	}
	return m.spot(func(a axis) int32 { return magnitude(a.StateVariable, int32(a.Int(frame.State.Memory))) })
}

// magnitude gives a float's bits as the whole number that they stand for, since many games keep positions so.
func magnitude(v core.StateVariable, value int32) int32 {
	const limit = 1 << 24 // Go leaves the conversion of larger ones, and of NaN, to the CPU
	if v.Kind != core.Float || v.Bits != 32 {
		return value
	}
	if number := math.Float32frombits(uint32(value)); number > -limit && number < limit {
		return int32(number)
	}
	return 0
}

func (m *Map) spot(valueOf func(axis) int32) (s Spot) {
	for _, a := range m.axes {
		value := valueOf(a)
		s.Exact += core.Key(a.variable, int(value))
		s.Rough += core.Key(a.variable, int(value/max(a.cellSize, 1)))
		if a.cellSize == 0 {
			s.Stage += core.Key(a.variable, int(value))
		}
	}
	return s
}

// A motion sums up the changes of a variable.
type motion struct {
	low, high, last int32
	// rises counts the rises less the falls, by the buttons that were last held.
	rises [core.MaxButtons]int
}

func (m *motion) add(value int32, held core.Buttons) {
	for button := range m.rises {
		if held.Has(1 << button) {
			m.rises[button] += cmp.Compare(value, m.last)
		}
	}
	m.low, m.high, m.last = min(m.low, value), max(m.high, value), value
}

// steering is high for a variable that goes one way with one button, and back with another.
func (m *motion) steering() int { return slices.Max(m.rises[:]) - slices.Min(m.rises[:]) }

func (r *Route) motions() []motion {
	motions := make([]motion, len(r.variables))
	for i, value := range r.start {
		value = magnitude(r.variables[i], value)
		motions[i] = motion{low: value, high: value, last: value}
	}
	var held core.Buttons
	for n, events := range r.events {
		if r.Inputs[n].Buttons != 0 {
			held = r.Inputs[n].Buttons
		}
		for _, e := range events {
			if int(e.variable) < len(motions) {
				motions[e.variable].add(magnitude(r.variables[e.variable], e.value), held)
			}
		}
	}
	return motions
}

// position returns the two variables, named alike but for an x and a y, that the buttons steer most.
func (b *binding) position(motions []motion) (pair []int) {
	numbers := map[string]int{}
	for i, v := range b.actual {
		numbers[strings.ToLower(v.Name)] = i
	}
	most := 0
	for x, v := range b.actual {
		name := strings.ToLower(v.Name)
		for at, letter := range name {
			if letter != 'x' {
				continue
			}
			y, found := numbers[name[:at]+"y"+name[at+1:]]
			if steering := motions[x].steering() + motions[y].steering(); found && steering > most {
				pair, most = []int{x, y}, steering
			}
		}
	}
	return pair
}
