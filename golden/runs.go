package golden

import (
	"cmp"
	"fmt"
	"slices"
)

// Run is a stretch of frames, both ends included.
type Run struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (r Run) String() string {
	if r.From == r.To {
		return fmt.Sprint(r.From)
	}
	return fmt.Sprintf("%d-%d", r.From, r.To)
}

// appendRun adds a run that starts no earlier than the last, and joins the two if they touch.
func appendRun(runs []Run, next Run) []Run {
	if last := len(runs) - 1; last >= 0 && next.From <= runs[last].To+1 {
		runs[last].To = max(runs[last].To, next.To)
		return runs
	}
	return append(runs, next)
}

func unionOf(a, b []Run) []Run {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(a, b Run) int { return cmp.Compare(a.From, b.From) })
	var union []Run
	for _, run := range all {
		union = appendRun(union, run)
	}
	return union
}

func framesIn(runs []Run) (frames int) {
	for _, run := range runs {
		frames += run.To - run.From + 1
	}
	return frames
}
