package cli

import (
	"fmt"
	"strings"

	"github.com/vblank/vblank/cli/internal/profile"
	"github.com/vblank/vblank/core"
)

const worstFramesShown = 5

type profileJSON struct {
	workJSON
	Frames          int       `json:"frames"`
	Frame           int       `json:"functions_frame"`
	Against         *workJSON `json:"against"`
	FirstDifference *int      `json:"first_difference"`
	Chart           string    `json:"chart"`
}

type workJSON struct {
	Target      string             `json:"target"`
	Basis       core.Basis         `json:"basis"`
	Budget      int                `json:"budget"`
	Median      int                `json:"median"`
	P99         int                `json:"p99"`
	Max         int                `json:"max"`
	Headroom    int                `json:"headroom"`
	WorstFrame  int                `json:"worst_frame"`
	WorstFrames []frameJSON        `json:"worst_frames"`
	Overruns    int                `json:"overruns"`
	LeastStack  *profile.Stack     `json:"least_free_stack"`
	Functions   []profile.Function `json:"functions"`
}

type frameJSON struct {
	Frame  int `json:"frame"`
	Cycles int `json:"cycles"`
}

func profileJSONOf(r profile.Report, flags profileFlags) profileJSON {
	result := profileJSON{workJSON: workJSONOf(r.Build), Frames: len(r.Frames), Frame: r.Breakdown.Frame, Chart: flags.chart}
	if r.Compares() {
		result.Against, result.FirstDifference = new(workJSONOf(r.Baseline)), r.FirstDifference(r.Baseline.Profile)
	}
	return result
}

func workJSONOf(b profile.Build) workJSON {
	return workJSON{
		Target: b.Name, Basis: b.Basis, Budget: b.BudgetCycles, Median: b.MedianCycles, P99: b.P99Cycles, Max: b.MaxCycles,
		Headroom: b.HeadroomCycles(), WorstFrame: b.WorstFrame(), WorstFrames: worstFrames(b), Overruns: len(b.Overruns()),
		LeastStack: b.LeastStack, Functions: orEmpty(b.Breakdown.Functions),
	}
}

func worstFrames(b profile.Build) (frames []frameJSON) {
	for _, n := range b.Ranking[:min(worstFramesShown, len(b.Ranking))] {
		frames = append(frames, frameJSON{n, b.Frames[n].Cycles})
	}
	return frames
}

func (a *app) sayProfile(r profile.Report, top int) {
	a.say("%s of %s; %s", count(len(r.Frames), "frame"), r.Name, r.BasisInWords())
	if r.Basis == core.Unknown {
		a.say(`the figures include waiting; name the function that waits in vblank.toml, as in wait = ["wait_frame"]`)
	}
	if left := len(r.Frames) - len(r.Ranking); left > 0 {
		a.say("left out, for having no picture or unknown work: %s", count(left, "frame"))
	}
	if r.Compares() {
		a.sayBaseline(r)
	}
	a.say("")
	a.sayTable(figureRows(r))
	a.say("")
	var worst []string
	for _, f := range worstFrames(r.Build) {
		worst = append(worst, fmt.Sprintf("%d (%s)", f.Frame, profile.Grouped(f.Cycles)))
	}
	a.say("worst frames: %s", strings.Join(worst, ", "))
	if overruns := r.Overruns(); len(overruns) > 0 {
		a.say("over budget: %s, first frame %d", count(len(overruns), "frame"), overruns[0])
	} else if full := r.Full(); len(full) > 0 {
		a.say("never waiting: %s, first frame %d; an update that spans frames is no overrun on this board", count(len(full), "frame"), full[0])
	}
	if stack := r.LeastStack; stack != nil {
		a.say("least free stack: %s, in frame %d", count(stack.FreeBytes, "byte"), stack.Frame)
	}
	if rows := functionRows(r, top); len(rows) > 1 {
		a.say("")
		a.sayTable(rows)
	}
	a.say("")
}

func (a *app) sayBaseline(r profile.Report) {
	a.say("against %s; %s", r.Baseline.Name, r.Baseline.BasisInWords())
	if frame := r.FirstDifference(r.Baseline.Profile); frame != nil {
		a.say("they first differ at frame %d, and may play other games from there", *frame)
	} else {
		a.say("every frame looks and sounds the same on both")
	}
}

func figureRows(r profile.Report) [][]string {
	rows := [][]string{{"", "cycles", "of budget"}}
	if r.Compares() {
		rows[0] = append(rows[0], "against", "change")
	}
	for i, f := range r.Figures() {
		row := []string{f.Name, profile.Grouped(f.Cycles), profile.Share(f.Cycles, r.BudgetCycles)}
		if r.Compares() {
			row = append(row, comparedCells(f.Cycles, r.Baseline.Figures()[i].Cycles)...)
		}
		rows = append(rows, row)
	}
	return alignRight(rows)
}

func functionRows(r profile.Report, top int) [][]string {
	frame := r.Breakdown.Frame
	rows := [][]string{{fmt.Sprint("work in frame ", frame), "cycles", "share", "with callees"}}
	compares := r.Compares() && len(r.Baseline.Breakdown.Functions) > 0
	if compares {
		rows[0] = append(rows[0], "against", "change")
	}
	for _, f := range r.Breakdown.Top(top, r.Baseline.Breakdown) {
		row := []string{f.Name, profile.Grouped(f.Cycles), profile.Share(f.Cycles, r.Frames[frame].Cycles), profile.Grouped(f.CyclesWithCallees)}
		if compares {
			row = append(row, comparedCells(f.Cycles, r.Baseline.Breakdown.Cycles(f.Name))...)
		}
		rows = append(rows, row)
	}
	return alignRight(rows)
}

func comparedCells(cycles, baseline int) []string {
	return []string{profile.Grouped(baseline), profile.Change(cycles, baseline)}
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
