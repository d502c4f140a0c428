package route

import (
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// A Route is a recording's input, and the events of its golden frames.
type Route struct {
	Inputs []core.Input

	variables []core.StateVariable
	start     []int32   // their first values
	events    [][]event // by frame
	// weights has one for each variable, and last one for the picture.
	weights []float64
	totals  []float64 // of all events of each
}

// An event is a new value of a variable or, under the number after the last variable's, a new picture.
type event struct {
	variable int32
	value    int32
}

func load(r *replay.Recording, spec *core.Spec) (*Route, error) {
	runs, err := r.Runs(spec)
	if err != nil {
		return nil, err
	}
	route := &Route{Inputs: slices.Collect(runs.Inputs()), events: make([][]event, r.Frames())}
	var reader *eventReader
	track := r.Golden()
	for n := range track.Frames() {
		frame, err := track.Frame(n)
		if err != nil {
			return nil, err
		}
		if reader == nil {
			route.variables = frame.State.Layout.Variables()
			reader = &eventReader{variables: route.variables, layout: frame.State.Layout}
		}
		route.events[n] = reader.read(frame)
		if route.start == nil {
			route.start = slices.Clone(reader.values)
		}
	}
	route.weigh()
	return route, nil
}

// IsCue reports whether no edit may drop an input: it has a set, a power cycle or an expectation, or changes a freeze.
func IsCue(in, before core.Input) bool { return in != in.Held() || in.Frozen != before.Frozen }

// NextCue returns the first frame from a given one that is a cue, or else the route's length.
func (r *Route) NextCue(from int) int {
	for n := from; n < len(r.Inputs); n++ {
		if IsCue(r.Inputs[n], r.Inputs[max(n-1, 0)]) {
			return n
		}
	}
	return len(r.Inputs)
}

// An eventReader turns frames into events.
type eventReader struct {
	layout    *core.StateLayout
	variables []core.StateVariable
	values    []int32 // nil before the first state
	picture   int32
}

func (e *eventReader) read(frame *core.Frame) (events []event) {
	if picture := hashOf(frame.Picture); picture != e.picture {
		e.picture = picture
		events = append(events, event{int32(len(e.variables)), picture})
	}
	if frame.State.Memory == nil || frame.State.Layout != e.layout {
		return events
	}
	isFirst := e.values == nil
	if isFirst {
		e.values = make([]int32, len(e.variables))
	}
	for i, v := range e.variables {
		if v.Name == "" {
			continue
		}
		value := int32(v.Int(frame.State.Memory))
		if value != e.values[i] && !isFirst {
			events = append(events, event{int32(i), value})
		}
		e.values[i] = value
	}
	return events
}

func hashOf(p core.Picture) int32 { return int32(xxh3.Hash(p.Bits)) }

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// weigh gives every variable the same say, however often it changes, and all the elements
// of an array that of one. One that changes in almost every frame is a clock, and has none.
func (r *Route) weigh() {
	changes := make([]int, len(r.variables)+1)
	for _, events := range r.events {
		for _, e := range events {
			changes[e.variable]++
		}
	}
	groups := make([]string, len(changes)) // the picture's is ""
	groupChanges := map[string]int{}
	for i := range changes {
		if i < len(r.variables) {
			groups[i] = arrayIndex.ReplaceAllString(r.variables[i].Name, "[]")
			if 20*changes[i] > 19*len(r.events) {
				changes[i] = 0
			}
		}
		groupChanges[groups[i]] += changes[i]
	}
	r.weights = make([]float64, len(changes))
	r.totals = make([]float64, len(changes))
	for i, count := range changes {
		if count > 0 {
			r.weights[i] = 1 / float64(groupChanges[groups[i]])
			r.totals[i] = float64(count) * r.weights[i]
		}
	}
}

// A binding reads a route's variables in the frames of another build.
type binding struct {
	*Route
	layout *core.StateLayout
	index  Index
	actual []core.StateVariable // by the route's numbers; one that the build lacks has no name
	marks  []int                // those of them that name a screen or a place
	// weight is that of all the events that the build can show.
	weight float64
}

func (r *Route) bind(layout *core.StateLayout) *binding {
	b := &binding{Route: r, layout: layout, index: IndexOf(layout), weight: r.totals[len(r.variables)]}
	for i, recorded := range r.variables {
		v, found := b.index.Find(recorded.Name)
		b.actual = append(b.actual, v)
		if found {
			b.weight += r.totals[i]
		}
		if found && TellsProgress(v) {
			b.marks = append(b.marks, i)
		}
	}
	return b
}

// score weighs the events of a frame of the route: for them if a frame has them too, and otherwise against.
func (b *binding) score(n int, frame *core.Frame) (score, weight float64) {
	for _, e := range b.events[n] {
		if int(e.variable) < len(b.actual) && b.actual[e.variable].Name == "" {
			continue
		}
		weight += b.weights[e.variable]
		if b.shows(e, frame) {
			score += 2 * b.weights[e.variable]
		}
	}
	return score - weight, weight
}

func (b *binding) shows(e event, frame *core.Frame) bool {
	if int(e.variable) == len(b.actual) {
		return hashOf(frame.Picture) == e.value
	}
	return frame.State.Memory != nil && int32(b.actual[e.variable].Int(frame.State.Memory)) == b.translate(e).value
}

// translate gives an event the value that it would have in the build.
func (b *binding) translate(e event) event {
	if int(e.variable) < len(b.actual) {
		number, _ := translate(b.variables[e.variable], int64(e.value), b.actual[e.variable])
		e.value = int32(number)
	}
	return e
}
