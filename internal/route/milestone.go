package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// A Milestone is a goal, a score, or else values that some variables have together.
type Milestone struct {
	// Frame is where the recording first reached it.
	Frame  int
	Goal   string
	Values []Value
	// riseFrames has, for a score, those in which it rose on the way. Its value is then the least that counts.
	riseFrames []int
}

// A Value is that of a recorded variable.
type Value struct {
	core.StateVariable
	Number int64
}

// IsScore reports whether it is a score to be reached or passed.
func (m Milestone) IsScore() bool { return m.riseFrames != nil }

func (m Milestone) String() string {
	if m.Goal != "" {
		return "the goal " + m.Goal
	}
	if m.IsScore() {
		return fmt.Sprintf("%s >= %d", m.Values[0].Name, m.Values[0].Number)
	}
	var parts []string
	for _, v := range m.Values {
		parts = append(parts, v.Name+" = "+cmp.Or(v.Enumerators[v.Number], v.Format(v.Number)))
	}
	return strings.Join(parts, " and ")
}

// Test returns what tells whether a frame of a build is at the milestone. It returns
// nil if the build has none of its variables, or no longer has one of its constants.
func (m Milestone) Test(index Index) func(*core.Frame) bool {
	if m.Goal != "" {
		return func(frame *core.Frame) bool { return slices.Contains(frame.Goals, m.Goal) }
	}
	var wanted []Value
	for _, recorded := range m.Values {
		v, found := index.Find(recorded.Name)
		if !found {
			continue
		}
		number, exists := translate(recorded.StateVariable, recorded.Number, v)
		if !exists {
			return nil
		}
		wanted = append(wanted, Value{v, number})
	}
	if len(wanted) == 0 {
		return nil
	}
	return func(frame *core.Frame) bool {
		memory := frame.State.Memory
		if memory != nil && m.IsScore() {
			return wanted[0].Int(memory) >= wanted[0].Number
		}
		return memory != nil && !slices.ContainsFunc(wanted, func(v Value) bool { return v.Int(memory) != v.Number })
	}
}

// Watch is like [Milestone.Test] for a replay that has left the recording at a frame, and must be
// given each frame from there. Values that a build has had ever since power-on are no arrival.
func (m Milestone) Watch(index Index, from int) func(*core.Frame) bool {
	test := m.Test(index)
	if test == nil || m.Goal != "" {
		return test
	}
	if m.IsScore() {
		score, _ := index.Find(m.Values[0].Name)
		return m.watchScore(score, from)
	}
	holdsFromStart := from == 0
	return func(frame *core.Frame) bool {
		holds := test(frame)
		holdsFromStart = holdsFromStart && holds
		return holds && !holdsFromStart
	}
}

// Milestones returns what a recording reached, in order.
func Milestones(r *replay.Recording) (all []Milestone, err error) {
	histories, scores, err := historiesOf(r.Golden())
	frames := r.Golden().Frames()
	var screens, places, counters []*history
	for _, h := range histories {
		switch {
		case !h.changesSeldom(frames):
		case h.role == screenRole:
			screens = append(screens, h)
		case h.role == placeRole:
			places = append(places, h)
		case h.changes[len(h.changes)-1].value > 1:
			counters = append(counters, h)
		}
	}
	for _, screen := range screens {
		all = append(all, screenVisits(frames, screen, places)...)
	}
	// Places go together, since room 3 of one level is not room 3 of the next.
	all = append(all, firstVisits(frames, places...)...)
	for _, counter := range counters {
		if len(places) == 0 {
			all = append(all, firstVisits(frames, counter)...)
		}
	}
	for _, score := range scores {
		if len(places) == 0 && len(r.Goals) == 0 {
			all = append(all, score.milestones...)
		}
	}
	for _, goal := range r.Goals {
		all = append(all, Milestone{Frame: goal.Frame, Goal: goal.Name})
	}
	slices.SortStableFunc(all, func(a, b Milestone) int { return cmp.Compare(a.Frame, b.Frame) })
	return all, err
}

// A history is the values of a variable that may tell of progress. One without a role
// stays only while it counts up slowly, as a level does under any name.
type history struct {
	core.StateVariable
	role    role
	changes []change // the first is its value at the start
}

type change struct {
	frame int
	value int64
}

const (
	maxChanges        = 4096
	maxValue          = 1000 // above which it is a seed or a score
	minMeanStayFrames = 30
	minStayFrames     = 4 // a shorter one is a step between two screens
	minCountFrames    = 120
)

func historiesOf(track *replay.GoldenTrack) (histories []*history, scores []*scoreHistory, err error) {
	var layout *core.StateLayout
	for n := range track.Frames() {
		frame, err := track.Frame(n)
		if err != nil {
			return nil, nil, err
		}
		if layout == nil && frame.State.Memory != nil {
			layout = frame.State.Layout
			histories, scores = candidatesIn(layout)
		}
		if frame.State.Memory != nil && frame.State.Layout == layout {
			histories = slices.DeleteFunc(histories, func(h *history) bool { return !h.add(n, h.Int(frame.State.Memory)) })
			for _, h := range scores {
				h.add(n, h.Int(frame.State.Memory))
			}
		}
	}
	return histories, scores, nil
}

func candidatesIn(layout *core.StateLayout) (histories []*history, scores []*scoreHistory) {
	for _, v := range layout.Variables() {
		if isScore(v) {
			scores = append(scores, &scoreHistory{StateVariable: v})
		}
		if isSingleNumber(v) {
			histories = append(histories, &history{StateVariable: v, role: roleOf(v)})
		}
	}
	return histories, scores
}

// add reports whether the variable may still tell of progress.
func (h *history) add(frame int, value int64) bool {
	if len(h.changes) > 0 {
		last := h.changes[len(h.changes)-1]
		if value == last.value {
			return true
		}
		if h.role == noRole && (value != last.value+1 || len(h.changes) > 1 && frame < last.frame+minCountFrames) {
			return false
		}
	}
	h.changes = append(h.changes, change{frame, value})
	return len(h.changes) <= maxChanges && max(value, -value) <= maxValue && (h.role != noRole || h.changes[0].value <= 1)
}

func (h *history) changesSeldom(frames int) bool {
	const alwaysFew = 8
	return len(h.changes) > 1 && len(h.changes) <= max(alwaysFew, frames/minMeanStayFrames)
}

func (h *history) at(frame int) Value {
	next, _ := slices.BinarySearchFunc(h.changes, frame+1, func(c change, n int) int { return cmp.Compare(c.frame, n) })
	return Value{h.StateVariable, h.changes[next-1].value}
}

// firstVisits returns each combination of values but the one at the start.
func firstVisits(frames int, histories ...*history) (visits []Milestone) {
	var starts []int
	for _, h := range histories {
		for _, c := range h.changes {
			starts = append(starts, c.frame)
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	seen := map[string]bool{}
	for i, start := range starts {
		if i > 0 && i+1 < len(starts) && starts[i+1] < start+minStayFrames && start+minStayFrames < frames {
			continue
		}
		visit := Milestone{Frame: start}
		for _, h := range histories {
			visit.Values = append(visit.Values, h.at(start))
		}
		if !seen[visit.String()] && i > 0 {
			visits = append(visits, visit)
		}
		seen[visit.String()] = true
	}
	return visits
}

// screenVisits returns the first visit of each screen, and its first in the last place.
// Without those, a replay that gets to the last level and no longer finishes it would lose nothing.
func screenVisits(frames int, screen *history, places []*history) []Milestone {
	visits, arrivals := firstVisits(frames, screen), firstVisits(frames, places...)
	if len(arrivals) == 0 {
		return visits
	}
	last := arrivals[len(arrivals)-1]
	for _, visit := range firstVisits(frames, slices.Concat(places, []*history{screen})...) {
		isThere := slices.EqualFunc(visit.Values[:len(places)], last.Values, func(a, b Value) bool { return a.Number == b.Number })
		isListed := slices.ContainsFunc(visits, func(m Milestone) bool { return m.Frame == visit.Frame })
		if isThere && visit.Frame > last.Frame && !isListed {
			visits = append(visits, visit)
		}
	}
	return visits
}
