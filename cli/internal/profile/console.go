package profile

import (
	"fmt"
	"strings"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
)

const worstFramesShown = 5

type profileJSON struct {
	workJSON
	Range
	Frames          int       `json:"frames"`
	Frame           int       `json:"functions_frame"`
	Against         *workJSON `json:"against"`
	FirstDifference *int      `json:"first_difference"`
	Chart           string    `json:"chart"`
}

type workJSON struct {
	Target      string      `json:"target"`
	Basis       core.Basis  `json:"basis"`
	Budget      int         `json:"budget"`
	Median      int         `json:"median"`
	P99         int         `json:"p99"`
	Max         int         `json:"max"`
	Headroom    int         `json:"headroom"`
	WorstFrame  int         `json:"worst_frame"`
	WorstFrames []frameJSON `json:"worst_frames"`
	Overruns    int         `json:"overruns"`
	LeastStack  *Stack      `json:"least_free_stack"`
	Functions   []Function  `json:"functions"`
}

type frameJSON struct {
	Frame  int `json:"frame"`
	Cycles int `json:"cycles"`
}

// JSON returns the result of the command, which wrote its chart to a path.
func (r Report) JSON(chart string) any {
	result := profileJSON{workJSON: workJSONOf(r.Build), Range: r.Range, Frames: r.Range.Frames(), Frame: r.Breakdown.Frame, Chart: chart}
	if r.Compares() {
		result.Against = new(workJSONOf(r.Baseline))
		result.FirstDifference = r.FirstDifference(r.Baseline.Profile)
	}
	return result
}

func workJSONOf(b Build) workJSON {
	return workJSON{
		Target: b.Name, Basis: b.Basis, Budget: b.BudgetCycles, Median: b.MedianCycles, P99: b.P99Cycles, Max: b.MaxCycles,
		Headroom: b.HeadroomCycles(), WorstFrame: b.WorstFrame(), WorstFrames: worstFrames(b), Overruns: len(b.Overruns()),
		LeastStack: b.LeastStack, Functions: console.OrEmpty(b.Breakdown.Functions),
	}
}

func worstFrames(b Build) (frames []frameJSON) {
	for _, n := range b.Ranking[:min(worstFramesShown, len(b.Ranking))] {
		frames = append(frames, frameJSON{n, b.Frames[n].Cycles})
	}
	return frames
}

// Say prints the report, with so many of the costliest functions.
func (r Report) Say(out *console.Console, top int) {
	out.Say("%s of %s; %s", r.framesInWords(), r.Name, r.BasisInWords())
	if r.Basis == core.Unknown {
		out.Say(`the figures include waiting; name the function that waits in vblank.toml, as in wait = ["wait_frame"]`)
	}
	if left := r.Range.Frames() - len(r.Ranking); left > 0 {
		out.Say("left out, for having no picture or unknown work: %s", console.Count(left, "frame"))
	}
	if r.Compares() {
		r.sayBaseline(out)
	}
	out.Say("")
	out.SayTable(figureRows(r))
	out.Say("")
	var worst []string
	for _, f := range worstFrames(r.Build) {
		worst = append(worst, fmt.Sprintf("%d (%s)", f.Frame, Grouped(f.Cycles)))
	}
	out.Say("worst frames: %s", strings.Join(worst, ", "))
	if overruns := r.Overruns(); len(overruns) > 0 {
		out.Say("over budget: %s, first frame %d", console.Count(len(overruns), "frame"), overruns[0])
	} else if full := r.Full(); len(full) > 0 {
		out.Say("never waiting: %s, first frame %d; an update that spans frames is no overrun on this board", console.Count(len(full), "frame"), full[0])
	}
	if stack := r.LeastStack; stack != nil {
		out.Say("least free stack: %s, in frame %d", console.Count(stack.FreeBytes, "byte"), stack.Frame)
	}
	if rows := functionRows(r, top); len(rows) > 1 {
		out.Say("")
		out.SayTable(rows)
	}
	out.Say("")
}

func (r Report) framesInWords() string {
	if r.Range.From == 0 {
		return console.Count(r.Range.Frames(), "frame")
	}
	return fmt.Sprintf("frames %d to %d", r.Range.From, r.Range.To)
}

func (r Report) sayBaseline(out *console.Console) {
	out.Say("against %s; %s", r.Baseline.Name, r.Baseline.BasisInWords())
	if frame := r.FirstDifference(r.Baseline.Profile); frame != nil {
		out.Say("they first differ at frame %d, and may play other games from there", *frame)
	} else {
		out.Say("every frame looks and sounds the same on both")
	}
}

func figureRows(r Report) [][]string {
	rows := [][]string{{"", "cycles", "of budget"}}
	if r.Compares() {
		rows[0] = append(rows[0], "against", "change")
	}
	for i, f := range r.Figures() {
		row := []string{f.Name, Grouped(f.Cycles), Share(f.Cycles, r.BudgetCycles)}
		if r.Compares() {
			row = append(row, comparedCells(f.Cycles, r.Baseline.Figures()[i].Cycles)...)
		}
		rows = append(rows, row)
	}
	return alignRight(rows)
}

func functionRows(r Report, top int) [][]string {
	frame := r.Breakdown.Frame
	rows := [][]string{{fmt.Sprint("work in frame ", frame), "cycles", "share", "with callees"}}
	compares := r.Compares() && len(r.Baseline.Breakdown.Functions) > 0
	if compares {
		rows[0] = append(rows[0], "against", "change")
	}
	for _, f := range r.Breakdown.Top(top, r.Baseline.Breakdown) {
		row := []string{f.Name, Grouped(f.Cycles), Share(f.Cycles, r.Frames[frame].Cycles), Grouped(f.CyclesWithCallees)}
		if compares {
			row = append(row, comparedCells(f.Cycles, r.Baseline.Breakdown.Cycles(f.Name))...)
		}
		rows = append(rows, row)
	}
	return alignRight(rows)
}

func comparedCells(cycles, baseline int) []string {
	return []string{Grouped(baseline), Change(cycles, baseline)}
}

// alignRight lines up the figures in every column but the first.
func alignRight(rows [][]string) [][]string {
	for column := 1; column < len(rows[0]); column++ {
		width := 0
		for _, row := range rows {
			width = max(width, len(row[column]))
		}
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
	return rows
}
