package report

import (
	_ "embed" // for the template
	"fmt"
	"html/template"
	"strings"

	"github.com/vblank/vblank/fuzz"
)

//go:embed search.html
var searchText string

// The chart's plot, in the units of its viewBox.
const plotWidth, plotHeight = 1000, 200

// Search is the part of a report that shows how a fuzzer's run went.
type Search struct {
	Frames int64
	fuzz.Stats
}

// HTML returns a chart of the coverage, and pictures of the furthest places reached.
func (s *Search) HTML() (template.HTML, error) {
	t, err := template.New("search").Funcs(template.FuncMap{
		"clip":  clip,
		"embed": func(shot fuzz.Screenshot) picture { return embed(shot.Picture.Image()) },
	}).Parse(searchText)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, s)
	return template.HTML(text.String()), err
}

// Reached returns the coverage at the end.
func (s *Search) Reached() int {
	if len(s.Coverage) == 0 {
		return 0
	}
	return s.Coverage[len(s.Coverage)-1].Reached
}

// Curve returns the SVG path of the coverage against the frames explored.
func (s *Search) Curve() string {
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", plotHeight)
	for _, point := range s.Coverage {
		fmt.Fprintf(&path, "H%dV%d", point.Frames*plotWidth/max(s.Frames, 1), plotHeight-point.Reached*plotHeight/max(s.Reached(), 1))
	}
	fmt.Fprintf(&path, "H%d", plotWidth)
	return path.String()
}
