package profile

import (
	"fmt"
	"image"
	"slices"
)

// plot is the part of the chart with frames across and cycles up.
type plot struct {
	*canvas
	report    Report
	box       image.Rectangle
	topCycles int
	columns   int
}

func newPlot(c *canvas, r Report) plot {
	const axisWidth, columnWidth = 84, 3
	box := image.Rect(margin+axisWidth, plotTop, right, plotFoot)
	highest := max(r.BudgetCycles, r.MaxCycles, 1)
	if r.Compares() {
		highest = max(highest, r.Baseline.MaxCycles)
	}
	return plot{c, r, box, highest + highest/20, min(r.Range.Frames(), box.Dx()/columnWidth)}
}

func (p plot) y(cycles int) int { return p.box.Max.Y - scaled(cycles, p.box.Dy(), p.topCycles) }

func (p plot) left(column int) int { return p.box.Min.X + scaled(column, p.box.Dx(), p.columns) }

// x returns the middle of the column that holds a frame.
func (p plot) x(frame int) int {
	column := scaled(frame-p.report.Range.From, p.columns, p.report.Range.Frames())
	return (p.left(column) + p.left(column+1)) / 2
}

func (p plot) draw() {
	p.drawAxes()
	p.drawKey()
	p.drawWork()
	if p.report.Compares() {
		p.drawBaseline()
	}
	y := p.y(p.report.BudgetCycles)
	p.dashes(p.box.Min.X, p.box.Max.X, y, limitInk)
	// The two labels keep to opposite sides.
	budget := p.pen(smallText, limitInk)
	worstX := p.markWorst()
	if worstX < (p.box.Min.X+p.box.Max.X)/2 {
		budget.upTo(p.box.Max.X, y-10, "budget")
	} else {
		budget.from(p.box.Min.X, y-10, "budget")
	}
}

func (p plot) drawAxes() {
	labels := p.pen(smallText, faintInk)
	for cycles := 0; cycles <= p.topCycles; cycles += roundStep(p.topCycles, 7) {
		y := p.y(cycles)
		p.fill(image.Rect(p.box.Min.X, y, p.box.Max.X, y+2), gridInk)
		labels.upTo(p.box.Min.X-14, y+7, Grouped(cycles))
	}
	frames := p.report.Range
	step := roundStep(frames.Frames(), 10)
	for frame := (frames.From + step - 1) / step * step; frame <= frames.To; frame += step {
		x := p.x(frame)
		p.fill(image.Rect(x-1, p.box.Max.Y, x+1, p.box.Max.Y+10), gridInk)
		labels.around(x, p.box.Max.Y+34, Grouped(frame))
	}
	labels.from(margin, p.box.Max.Y+34, "frame")
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that covers a span in so many steps.
func roundStep(span, steps int) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if step*steps >= span {
				return step
			}
		}
	}
}

// column is the frames that share a place across the plot.
type column struct {
	cycles  []int // sorted
	overran bool
}

func (p plot) gather(frames []Frame) []column {
	columns := make([]column, p.columns)
	frames = frames[p.report.Range.From:]
	for n, frame := range frames {
		if frame.Measured {
			c := &columns[scaled(n, p.columns, len(frames))]
			c.cycles = append(c.cycles, frame.Cycles)
			c.overran = c.overran || frame.Overran
		}
	}
	for _, c := range columns {
		slices.Sort(c.cycles)
	}
	return columns
}

// drawWork shows each column's worst frame behind its median, so that no spike is averaged away.
func (p plot) drawWork() {
	for i, c := range p.gather(p.report.Frames) {
		if len(c.cycles) == 0 {
			continue
		}
		bar := func(cycles int) image.Rectangle { return image.Rect(p.left(i), p.y(cycles), p.left(i+1), p.box.Max.Y) }
		worst := bar(slices.Max(c.cycles))
		p.fill(worst, peakInk)
		p.fill(bar(c.cycles[(len(c.cycles)-1)/2]), workInk)
		if c.overran {
			p.fill(worst, limitInk)
		}
	}
}

// drawBaseline marks each column's worst frame. Joining the marks would hide the bars.
func (p plot) drawBaseline() {
	for i, c := range p.gather(p.report.Baseline.Frames) {
		if len(c.cycles) > 0 {
			y := p.y(slices.Max(c.cycles))
			p.fill(image.Rect(p.left(i), y-2, p.left(i+1), y+2), otherInk)
		}
	}
}

// drawKey explains the two shades, if a column holds several frames.
func (p plot) drawKey() {
	if frames := p.report.Range.Frames(); p.columns < frames {
		words := p.pen(smallText, faintInk)
		y := p.box.Max.Y + 66
		x := words.from(p.box.Min.X, y, fmt.Sprintf("of every %d frames:  ", (frames+p.columns-1)/p.columns))
		x = words.from(p.pen(smallText, peakInk).from(x, y, "■"), y, " worst   ")
		words.from(p.pen(smallText, workInk).from(x, y, "■"), y, " median")
	}
}

// markWorst puts an arrowhead and a label over the worst frame, and returns its x.
func (p plot) markWorst() int {
	const size, labelHeight = 9, 40
	x, y := p.x(p.report.WorstFrame()), p.y(p.report.MaxCycles)-5
	for row := range size {
		p.fill(image.Rect(x-row, y-row-1, x+row+1, y-row), brightInk)
	}
	if budgetY := p.y(p.report.BudgetCycles); y > budgetY && y < budgetY+labelHeight {
		y = budgetY + size // clear of the dashes
	}
	pen := p.pen(smallText, brightInk)
	label := fmt.Sprintf("frame %d: %s", p.report.WorstFrame(), Grouped(p.report.MaxCycles))
	half := pen.width(label) / 2
	middle := min(max(x, p.box.Min.X+half), p.box.Max.X-half)
	foot := y - size - 10
	p.fill(image.Rect(middle-half-6, foot-smallText, middle+half+6, foot+4), backdrop) // over any grid line
	pen.around(middle, foot, label)
	return x
}
