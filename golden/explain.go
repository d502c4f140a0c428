package golden

import (
	"fmt"
	"image"
	"strings"
)

// How many runs, and how many further variables, a sentence lists.
const (
	maxListedRuns      = 5
	maxListedVariables = 3
)

// Explanation tells the whole of a difference, a sentence each: which frames
// differ and where, and what the state says about the play.
func (r *Result) Explanation() []string {
	if r.Difference == nil {
		return nil
	}
	lines := []string{r.describeRuns()}
	if state := r.describeState(); state != "" {
		lines = append(lines, state)
	}
	if len(r.Lost) > 0 {
		lines = append(lines, "no longer reaches "+strings.Join(r.Lost, ", "))
	}
	return lines
}

func (r *Result) describeRuns() string {
	var runs []string
	for _, run := range r.Differences[:min(len(r.Differences), maxListedRuns)] {
		runs = append(runs, run.String())
	}
	line := fmt.Sprintf("differences in %d of %d frames (%s)", framesIn(r.Differences), r.ComparedFrames, listSome(runs, len(r.Differences)))
	if r.Region.Empty() {
		line += ", in sound alone"
	} else {
		line += ", " + describeRegion(r.Region)
	}
	if frame, found := r.MatchesAgain(); found {
		return fmt.Sprintf("%s; matches again from frame %d", line, frame)
	}
	return line + "; still differs at the end"
}

func describeRegion(region image.Rectangle) string {
	if region.Size() == image.Pt(1, 1) {
		return fmt.Sprintf("at (%d, %d)", region.Min.X, region.Min.Y)
	}
	return fmt.Sprintf("from (%d, %d) to (%d, %d)", region.Min.X, region.Min.Y, region.Max.X-1, region.Max.Y-1)
}

func (r *Result) describeState() string {
	switch {
	case r.SamePlay() && r.Region.Empty():
		return "play is the same; only sound differs"
	case r.SamePlay() && r.soundDiffers:
		return "play is the same; only pictures and sound differ"
	case r.SamePlay():
		return "play is the same; only pictures differ"
	case r.State == nil:
		return ""
	case len(r.State.First) == 0:
		return "no variable differs, but too little of the state could be compared to say how it plays"
	case r.Rules.StrictState:
		return "" // the failures have it
	}
	return r.State.describeFirst()
}

func (s *StateComparison) describeFirst() string {
	others := s.First[1:]
	if len(others) == 0 {
		return s.First[0].String()
	}
	var names []string
	for _, d := range others[:min(len(others), maxListedVariables)] {
		names = append(names, d.Name)
	}
	return fmt.Sprintf("%s (also changed: %s)", s.First[0], listSome(names, len(others)))
}

func listSome(listed []string, total int) string {
	text := strings.Join(listed, ", ")
	if total > len(listed) {
		text += fmt.Sprintf(" and %d more", total-len(listed))
	}
	return text
}
