package profile

import (
	"fmt"
	"image"
	"image/draw"
	"strings"

	"github.com/vblank/vblank/internal/render"
)

// The layout, in pixels.
const (
	chartWidth, margin = 1600, 56
	right              = chartWidth - margin
	figuresTop         = 160
	plotTop, plotFoot  = 290, 660
	detailTop          = 790
	rowHeight, maxRows = 40, 8
	pictureWidth       = 448
)

// Chart draws the figures and each frame's work, and under them, for firmware,
// the frame that was broken down.
func (r Report) Chart() image.Image {
	height := plotFoot + 100
	if len(r.Breakdown.Functions) > 0 {
		height = detailTop + 20 + maxRows*rowHeight + margin
	}
	c := newCanvas(chartWidth, height)
	r.drawTitle(c)
	r.drawFigures(c)
	newPlot(c, r).draw()
	if len(r.Breakdown.Functions) > 0 {
		r.drawFunctions(c)
		r.drawPicture(c)
	}
	return c.RGBA
}

func (r Report) drawTitle(c *canvas) {
	const titleWidth, keyWidth = 980, 440
	title, note := c.pen(titleText, brightInk), c.pen(bodyText, faintInk)
	title.from(margin, 70, title.fit(r.Name, titleWidth))
	note.from(margin, 106, note.fit(fmt.Sprintf("%s · %s · %s", r.Recording, r.framesInWords(), r.BasisInWords()), titleWidth))
	if r.Compares() {
		build, baseline := c.pen(bodyText, workInk), c.pen(bodyText, otherInk)
		build.upTo(right, 70, "■ "+build.fit(r.Name, keyWidth))
		baseline.upTo(right, 106, "— "+baseline.fit(r.Baseline.Name, keyWidth))
	}
}

func (r Report) drawFigures(c *canvas) {
	const columnWidth = (right - margin) / 6
	x := margin
	draw := func(name, value, note string, alarming bool) {
		ink, noteInk := brightInk, faintInk
		if alarming {
			ink = limitInk
		}
		if r.Compares() {
			noteInk = otherInk
		}
		c.pen(smallText, faintInk).from(x, figuresTop, strings.ToUpper(name))
		c.pen(titleText, ink).from(x, figuresTop+40, value)
		c.pen(smallText, noteInk).from(x, figuresTop+70, note)
		x += columnWidth
	}
	for i, f := range r.Figures() {
		note := Share(f.Cycles, r.BudgetCycles) + " of budget"
		if r.Compares() {
			note = "against " + Grouped(r.Baseline.Figures()[i].Cycles)
		} else if i == 0 {
			note = "cycles a frame"
		}
		draw(f.Name, Grouped(f.Cycles), note, f.Cycles <= 0 && f.Name == "headroom")
	}
	if stack := r.LeastStack; stack != nil {
		note := fmt.Sprint("in frame ", stack.Frame)
		if r.Compares() && r.Baseline.LeastStack != nil {
			note = "against " + Grouped(r.Baseline.LeastStack.FreeBytes)
		}
		draw("least free stack", Grouped(stack.FreeBytes)+" bytes", note, stack.FreeBytes <= 0)
	}
}

func (r Report) drawFunctions(c *canvas) {
	const barLeft, barWidth = margin + 330, 480
	b, baseline := r.Breakdown, r.Baseline.Breakdown
	c.pen(smallText, faintInk).from(margin, detailTop, fmt.Sprintf("WORK IN FRAME %d, BY FUNCTION", b.Frame))
	top := b.Top(maxRows, baseline)
	longest := max(top[0].Cycles, 1)
	if baseline != nil {
		longest = max(longest, baseline.Cycles(top[0].Name))
	}
	barEnd := func(cycles int) int { return barLeft + scaled(cycles, barWidth, longest) }
	names := c.pen(bodyText, brightInk)
	for i, f := range top {
		y := detailTop + 20 + i*rowHeight
		end := barEnd(f.Cycles)
		names.from(margin, y+25, names.fit(f.Name, barLeft-margin-16))
		c.fill(image.Rect(barLeft, y+7, end, y+27), workInk)
		note := Share(f.Cycles, r.Frames[b.Frame].Cycles)
		if baseline != nil {
			was := baseline.Cycles(f.Name)
			c.fill(image.Rect(barLeft, y+29, barEnd(was), y+33), otherInk)
			note = Change(f.Cycles, was)
			end = max(end, barEnd(was))
		}
		end = c.pen(smallText, brightInk).from(end+12, y+24, Grouped(f.Cycles))
		c.pen(smallText, faintInk).from(end+12, y+24, note)
	}
}

func (r Report) drawPicture(c *canvas) {
	picture := r.Breakdown.Picture
	if picture.Width == 0 {
		return
	}
	scale := max(min(pictureWidth/picture.Width, maxRows*rowHeight/picture.Height), 1)
	enlarged := render.Enlarge(picture, image.Rect(0, 0, picture.Width, picture.Height), scale)
	box := enlarged.Rect.Add(image.Pt(right-enlarged.Rect.Dx(), detailTop+27))
	c.pen(smallText, faintInk).from(box.Min.X, detailTop, "ON THE SCREEN")
	c.fill(box.Inset(-2), gridInk)
	draw.Draw(c, box, enlarged, image.Point{}, draw.Src)
}

// scaled returns n×times/over, without overflow where int has 32 bits.
func scaled(n, times, over int) int { return int(int64(n) * int64(times) / int64(over)) }
