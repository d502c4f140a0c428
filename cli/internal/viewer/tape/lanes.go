package tape

import "github.com/vblank/vblank/core"

const maxColumns = 4096

// events is a set of things that happened in a frame.
type events uint16

const (
	violates events = 1 << iota
	losesPower
)

// Lanes sums up a stretch of the tape in columns, each of an equal share of its
// frames. A column keeps the extremes, so that no single frame goes unseen. The
// lists stop short where the tape does, and those from the index where that does.
type Lanes struct {
	First   int `json:"first"`
	Frames  int `json:"frames"`
	Columns int `json:"columns"`
	// HasPowerCycle says that there is one anywhere on the tape, so that it deserves a lane.
	HasPowerCycle bool `json:"hasPowerCycle"`

	Buttons  []core.Buttons `json:"buttons"`
	Channels []ChannelLane  `json:"channels"`
	Events   []events       `json:"events"`
	// WorkCycles and BudgetCycles are of the frame that is nearest to its budget, or furthest over.
	WorkCycles   []int32 `json:"workCycles"`
	BudgetCycles []int32 `json:"budgetCycles"`
}

// ChannelLane holds the least and greatest samples of a channel. Where it only
// floats, Low is above High.
type ChannelLane struct {
	Channel int   `json:"channel"`
	Low     []int `json:"low"`
	High    []int `json:"high"`
}

// Lanes sums up so many frames from the first in at most so many columns.
func (t *Tape) Lanes(first, frames, columns int) *Lanes {
	frames = max(frames, 1)
	l := &Lanes{
		First: min(max(first, 0), t.frames), Frames: frames, Columns: max(min(columns, frames, maxColumns), 1), HasPowerCycle: t.hasPowerCycle,
		Buttons: []core.Buttons{}, Channels: []ChannelLane{}, Events: []events{}, WorkCycles: []int32{}, BudgetCycles: []int32{},
	}
	for channel, driven := range t.driven {
		if driven {
			l.Channels = append(l.Channels, ChannelLane{channel, []int{}, []int{}})
		}
	}
	edge := func(column int) int {
		return int(min(int64(l.First)+int64(frames)*int64(column)/int64(l.Columns), int64(t.frames)))
	}
	for column := 0; column < l.Columns && edge(column) < t.frames; column++ {
		from, to := edge(column), edge(column+1)
		l.addInput(t.changesUpTo(to - 1)[len(t.changesUpTo(from))-1:])
		if from < t.Indexed() {
			l.addMeasures(t.measures[from:min(to, t.Indexed())])
		}
	}
	return l
}

func (l *Lanes) addInput(changes []inputChange) {
	var held core.Buttons
	var happened events
	for _, change := range changes {
		held |= change.input.Buttons
		if change.input.PowerCycle {
			happened = losesPower
		}
	}
	l.Buttons = append(l.Buttons, held)
	l.Events = append(l.Events, happened)
	for i := range l.Channels {
		lane := &l.Channels[i]
		low, high := core.MaxSample, 0
		for _, change := range changes {
			if sample := int(change.input.ADC[lane.Channel]); sample != core.Floating {
				low, high = min(low, sample), max(high, sample)
			}
		}
		lane.Low, lane.High = append(lane.Low, low), append(lane.High, high)
	}
}

func (l *Lanes) addMeasures(measures []measure) {
	worst := measures[0]
	for _, m := range measures {
		l.Events[len(l.Events)-1] |= m.events
		if worst.budgetCycles == 0 || int64(m.workCycles)*int64(worst.budgetCycles) > int64(worst.workCycles)*int64(m.budgetCycles) {
			worst = m
		}
	}
	l.WorkCycles = append(l.WorkCycles, worst.workCycles)
	l.BudgetCycles = append(l.BudgetCycles, worst.budgetCycles)
}
