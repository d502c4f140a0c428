package asteroids

import "github.com/vblank/vblank/core"

const blinkFrames = 32

func (s *State) draw(p *painter) {
	switch {
	case s.screen == scoresScreen:
		s.drawScores(p)
	case !s.onTick():
	case s.screen == titleScreen:
		s.drawTitle(p)
	case s.screen == playScreen:
		s.drawPlay(p)
	case s.screen == gameOverScreen:
		s.drawGameOver(p)
	case s.screen == initialsScreen:
		s.drawInitials(p)
	}
}

func (s *State) drawTitle(p *painter) {
	p.Clear()
	s.drawAsteroids(p)
	for i, letter := range logo {
		p.Sprite(6+14*i, 18, letter, core.Opaque)
	}
	if s.frames/blinkFrames%2 == 0 {
		p.CenteredText(56, core.LargeFont, "PRESS FIRE", core.Opaque)
	}
	p.Text(46, 76, core.SmallFont, "BEST", core.White)
	p.score(66, 76, core.SmallFont, s.table[0].Points)
}

func (s *State) drawGameOver(p *painter) {
	s.drawPlay(p)
	p.Fill(38, 41, 59, 13, core.Black)
	p.CenteredText(44, core.LargeFont, "GAME OVER", core.White)
}

func (s *State) drawInitials(p *painter) {
	const (
		left  = 55
		pitch = 10
	)
	p.Clear()
	p.CenteredText(14, core.LargeFont, "TOP TEN!", core.White)
	p.score(50, 27, core.LargeFont, s.scoreTens)
	for i, letter := range s.initials.Letters() {
		p.Glyph(left+i*pitch, 48, core.LargeFont, letter, core.White)
	}
	p.Fill(left-1+int(s.initials.Cursor)*pitch, 57, 7, 2, core.White)
	p.CenteredText(72, core.SmallFont, "UP/DOWN: LETTER", core.White)
	p.CenteredText(80, core.SmallFont, "FIRE: NEXT", core.White)
}

// drawScores draws a line a frame, since the whole table would overrun one.
func (s *State) drawScores(p *painter) {
	switch place := int(s.frames); {
	case place == 0:
		p.Clear()
		p.CenteredText(4, core.LargeFont, "HIGH SCORES", core.White)
	case place <= places:
		s.drawPlace(p, place)
	}
}

func (s *State) drawPlace(p *painter, place int) {
	entry := &s.table[place-1]
	y := 10 + place*7
	p.Number(38, y, core.SmallFont, uint32(place), 2, core.White)
	if entry.Points == 0 {
		p.Text(54, y, core.SmallFont, "---", core.White)
		return
	}
	p.Text(54, y, core.SmallFont, string(entry.Initials[:]), core.White)
	p.score(74, y, core.SmallFont, entry.Points)
	if place == int(s.newPlace) {
		p.Fill(36, y-1, 63, 7, core.Invert)
	}
}
