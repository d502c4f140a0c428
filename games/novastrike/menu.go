package novastrike

import "github.com/vblank/vblank/core"

const (
	menuX    = 42
	singleY  = 58
	versusY  = 68
	pointerX = menuX - 8
	hintY    = 90
)

func (f *frame) openMenu() {
	f.drawLogo()
	f.text(menuX, singleY, "SINGLE PLAYER")
	f.text(menuX, versusY, "VERSUS")
	f.centeredText(hintY, "C: START   B: HIGH SCORES")
	f.drawPointer()
}

func (f *frame) runMenu() {
	switch {
	case f.pads.Released.Has(C):
		f.leaveFor(battleScreen)
	case f.pads.Released.Has(B):
		f.leaveFor(scoresScreen)
	case f.pads.Pressed.Has(Up | Down):
		f.erase(shipBox(pointerX, f.pointerY()))
		f.versus = f.pads.Pressed.Has(Down)
		f.drawPointer()
		f.sound.Start(clickTune)
	}
}

func (s *State) pointerY() int {
	if s.versus {
		return versusY
	}
	return singleY
}

func (f *frame) drawPointer() { f.canvas.Sprite(pointerX, f.pointerY(), pointerArt, core.White) }

func (f *frame) drawLogo() {
	f.canvas.Sprite(80, 6, novaArt, core.White)
	f.logoText(30, 15, "NOVA")
	f.logoText(31, 30, "STRIKE")
	for streak := range 3 {
		y := 31 + 3*streak
		length := 18 - 5*streak
		f.canvas.Fill(28-streak-length, y, length, 1, core.White)
		f.canvas.Fill(102-streak, y, length, 1, core.White)
	}
	for _, star := range stars {
		f.canvas.Plot(star[0], star[1], core.White)
	}
}
