package invasion

import "github.com/vblank/vblank/core"

const (
	// After a crash the row shows for blinkLeadFrames, then is hidden and shown by turns.
	blinkFrames     = 6
	blinkLeadFrames = 4
	promptFrames    = 32
)

// scene is all that changes on a screen. Repainting it would take more than a
// frame allows, so the last one is kept and only the difference is drawn. The
// field is drawn by inverting: doing so again erases a thing, whatever overlaps it.
type scene struct {
	rows     [rowCount]row
	descents uint8
	ship     figure
	impact   figure
	shots    [maxShots]figure
	prompt   bool
	status   status
}

// figure is a sprite at a place. The zero value shows nothing.
type figure struct{ art, x, y uint8 }

const (
	noFigure uint8 = iota
	shipFigure
	wreckFigure
	burstFigure
	sparkFigure
	bulletFigure
	rocketFigure
)

var figureArt = [...]core.Sprite{
	shipFigure: shipArt, wreckFigure: wreckArt,
	burstFigure: burstArt, sparkFigure: sparkArt,
	bulletFigure: bulletArt, rocketFigure: rocketArt,
}

func (s *State) draw(out *core.Output) {
	canvas := core.NewCanvas(s.picture(), out)
	if out.Blank {
		s.drawn = scene{}
		s.paintBackdrop(&canvas)
	}
	next := s.scene()
	out.Charge(core.Compare16, rowCount*laneCount/2+2*(2+maxShots))
	drawCells(&canvas, &s.drawn.rows, &next.rows)
	next.ship.replace(&canvas, s.drawn.ship)
	next.impact.replace(&canvas, s.drawn.impact)
	for i, shot := range next.shots {
		shot.replace(&canvas, s.drawn.shots[i])
	}
	if next.prompt != s.drawn.prompt {
		canvas.CenteredText(promptTop, core.LargeFont, "PRESS FIRE", core.Invert)
	}
	// Moving the rows takes most of a frame, so the status line waits for the next.
	if next.descents != s.drawn.descents {
		next.status = s.drawn.status
	}
	next.status.replace(&canvas, s.drawn.status)
	s.drawn = next
}

func (s *State) scene() scene {
	next := scene{ship: figure{shipFigure, s.shipX, shipTop}}
	if s.screen == title || s.screen == gameOver {
		next.prompt = s.screenFrames/promptFrames%2 == 0
		return next
	}
	next.rows = s.rows
	next.descents = s.descents
	next.impact = s.impact.figure()
	next.status = s.status()
	for i, shot := range s.shots {
		if shot.flying {
			next.shots[i] = figure{bulletFigure + uint8(shot.weapon), shot.x, shot.y}
		}
	}
	if s.screen == crashed {
		next.ship.art = wreckFigure
		if (s.screenFrames+blinkFrames-blinkLeadFrames)/blinkFrames%2 == 1 {
			next.rows[shipRow] = row{}
		}
	}
	return next
}

// figure is a burst in place of what was destroyed, or sparks under what held.
func (i *impact) figure() figure {
	switch {
	case i.framesLeft == 0:
		return figure{}
	case i.weapon.destroys(i.target):
		return figure{burstFigure, i.x, i.y}
	}
	return figure{sparkFigure, i.x, uint8(min(int(i.y)+objectHeight+1, screenHeight-sparkArt.Height()))}
}

func (f figure) replace(canvas *core.Canvas, old figure) {
	if f != old {
		old.invert(canvas)
		f.invert(canvas)
	}
}

func (f figure) invert(canvas *core.Canvas) {
	if f.art != noFigure {
		canvas.Sprite(int(f.x), int(f.y), figureArt[f.art], core.Invert)
	}
}

func drawCells(canvas *core.Canvas, old, next *[rowCount]row) {
	for r := range next {
		if next[r] == old[r] {
			continue
		}
		for lane, c := range next[r] {
			if c != old[r][lane] {
				old[r][lane].invert(canvas, r, lane)
				c.invert(canvas, r, lane)
			}
		}
	}
}

func (c cell) invert(canvas *core.Canvas, r, lane int) {
	if c != gap {
		canvas.Sprite(objectLeft(lane), rowTop(r), cellArt[c][r%2], core.Invert)
	}
}
