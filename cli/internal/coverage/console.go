package coverage

import (
	"fmt"

	"github.com/vblank/vblank/cli/internal/console"
)

// A Total is how many of some kind of thing were reached.
type Total struct {
	Name       string
	Hit, Total int
}

// Percent rounds down, so that only everything is 100.0%.
func (t Total) Percent() string { return fmt.Sprintf("%.1f%%", float64(1000*t.Hit/max(t.Total, 1))/10) }

// Totals leaves out what the image has no symbols or lines for.
func (r *Report) Totals() (totals []Total) {
	for _, t := range []Total{{"functions", r.FunctionsHit, r.FunctionsTotal}, {"lines", r.LinesHit, r.LinesTotal}, {"branches", r.BranchesHit, r.BranchesTotal}} {
		if t.Total > 0 {
			totals = append(totals, t)
		}
	}
	return totals
}

// Below describes each total that is below its minimum, which is a percentage.
func (r *Report) Below(minimums map[string]float64) (lines []string) {
	for _, t := range r.Totals() {
		if 100*float64(t.Hit) < minimums[t.Name]*float64(t.Total) {
			lines = append(lines, fmt.Sprintf("%s of the %s are reached, and the minimum is %v%%", t.Percent(), t.Name, minimums[t.Name]))
		}
	}
	return lines
}

// Say prints the totals, and so many of the largest parts that never ran.
func (r *Report) Say(out *console.Console, top int) {
	out.Say("coverage of %s", console.Count(r.Recordings, "recording"))
	var rows [][]string
	for _, t := range r.Totals() {
		rows = append(rows, []string{t.Name, fmt.Sprintf("%5d of %5d", t.Hit, t.Total), fmt.Sprintf("%6s", t.Percent())})
	}
	out.SayTable(rows)
	if r.LinesTotal == 0 && r.Recordings > 0 {
		out.Say("the image has no lines, so code is counted by address; for lines, use an ELF file built with -gdwarf-2")
	}
	rows = [][]string{{"bytes", "never run", ""}}
	for _, part := range r.NeverRun[:min(top, len(r.NeverRun))] {
		rows = append(rows, []string{fmt.Sprintf("%5d", part.SizeBytes), part.Name(), part.Where()})
	}
	if len(rows) > 1 {
		out.Say("")
		out.SayTable(rows)
	}
}
