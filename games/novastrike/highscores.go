package novastrike

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/scores"
)

const (
	headingY      = 12
	initialsX     = 52
	initialsY     = 52
	initialsPitch = 10
	// A held button starts to cycle letters after a delay.
	repeatDelayFrames = 24
	repeatFrames      = 6
	tableY            = 30
	tablePitch        = 10
)

func (s *State) madeTheTable() bool { return scores.Qualifies(s.best[:], s.battle.score) }

func (f *frame) openInitials() {
	f.initials = scores.Initials{}
	f.heldFrames = 0
	f.drawHeading("A NEW HIGH SCORE")
	f.drawFinalScore(tableY)
	f.centeredText(hintY-9, "UP, DOWN: LETTER")
	f.centeredText(hintY, "C: DONE")
	f.drawInitials()
	f.sound.Start(fanfareTune)
}

func (f *frame) runInitials() {
	f.Charge(core.Compare8, 8)
	if f.pads.Released.Has(C) {
		scores.Insert(f.best[:], scores.Entry{Points: f.battle.score, Initials: f.initials.Letters()}, f.Meter)
		scores.Table(f.eeprom[:]).Write(f.best[:], f.Meter)
		f.leaveFor(scoresScreen)
		return
	}
	before := f.initials
	f.initials.Cycle(axis(f.pads.Pressed|f.repeats(), Down, Up))
	f.initials.Move(axis(f.pads.Pressed, Left, Right))
	if f.initials != before {
		f.drawInitials()
		f.sound.Start(clickTune)
	}
}

// repeats returns the held buttons on the frames when up or down repeats.
func (s *State) repeats() core.Buttons {
	if !s.pads.Held.Has(Up | Down) {
		s.heldFrames = 0
		return 0
	}
	s.heldFrames++
	if s.heldFrames < repeatDelayFrames {
		return 0
	}
	s.heldFrames -= repeatFrames
	return s.pads.Held
}

func (f *frame) drawInitials() {
	for i, letter := range f.initials.Letters() {
		x := initialsX + i*initialsPitch
		f.erase(boxAt(x-1, initialsY-5, cursorArt.Width(), cursorArt.Height()))
		f.canvas.Glyph(x, initialsY, core.SmallFont, letter, core.White)
		if i == int(f.initials.Cursor) {
			f.canvas.Sprite(x-1, initialsY-5, cursorArt, core.White)
		}
	}
}

func (f *frame) openScores() {
	f.drawHeading("HIGH SCORES")
	for place, entry := range f.best {
		y := tableY + place*tablePitch
		f.canvas.Glyph(38, y, core.SmallFont, '1'+byte(place), core.White)
		if entry.Points == 0 {
			f.text(50, y, "---")
			continue
		}
		f.text(50, y, string(entry.Initials[:]))
		f.points(70, y, entry.Points)
	}
	f.centeredText(hintY, "B: MENU")
}

func (f *frame) runScores() {
	if f.pads.Released.Has(B | C) {
		f.leaveFor(menuScreen)
	}
}

func (f *frame) drawHeading(heading string) {
	f.centeredText(headingY, heading)
	f.canvas.Fill(24, headingY+8, width-2*24, 1, core.White)
}
