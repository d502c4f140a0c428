package breakout

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	playersY        = 14
	modeY           = 30
	legendY         = 50
	timerX, timerY  = 11, 94
	timerStepFrames = 4 // for each pixel of the bar that counts the menu down
)

var (
	modeNames = [...]string{cooperative: "< COOPERATIVE >", competitive: "< COMPETITIVE >", knockout: "<  KNOCKOUT   >"}
	legend    = [len(specials)]string{"SECOND BALL", "LONGER PADDLE", "DOUBLE POINTS", "EXTRA LIFE"}
)

func (f *frame) showMenu() {
	f.enter(menu)
	f.twoPlayers = false
	f.duoMode = cooperative
	f.duoLean = 0
	f.canvas.Clear()
	f.canvas.CenteredText(4, core.SmallFont, "TILT TO CHOOSE", core.White)
	f.canvas.Text(22, playersY, core.LargeFont, "PLAYERS: < 1 >", core.White)
	f.canvas.Fill(timerX, timerY, menuFrames/timerStepFrames, 2, core.White)
}

func (f *frame) runMenu() {
	f.Charge(core.Compare8, 10)
	f.choosePlayers()
	f.chooseMode()
	if line := int(f.screenFrames) - 1; line < len(legend) {
		f.drawTile(32, legendY+10*line, specials[line])
		f.canvas.Text(44, legendY+10*line+1, core.SmallFont, legend[line], core.White)
	}
	f.canvas.Column(timerX+(menuFrames-int(f.screenFrames))/timerStepFrames, timerY, 2, core.Black)
}

func (f *frame) choosePlayers() {
	if f.tilts[0] == 0 || f.twoPlayers == (f.tilts[0] > 0) {
		return
	}
	f.twoPlayers = !f.twoPlayers
	if f.twoPlayers {
		f.canvas.Glyph(88, playersY, core.LargeFont, '2', core.Opaque)
		f.drawMode()
	} else {
		f.canvas.Glyph(88, playersY, core.LargeFont, '1', core.Opaque)
		f.canvas.Fill(0, modeY, width, core.LargeFont.Height(), core.Black)
	}
}

// chooseMode moves one place along the modes each time player 2 leans anew.
func (f *frame) chooseMode() {
	lean := fixed.Sign(f.tilts[1])
	if f.twoPlayers && lean != 0 && lean != f.duoLean {
		f.duoMode = fixed.Clamp(f.duoMode+mode(lean), cooperative, knockout)
		f.drawMode()
	}
	f.duoLean = lean
}

func (f *frame) drawMode() {
	f.canvas.CenteredText(modeY, core.LargeFont, modeNames[f.duoMode], core.Opaque)
}
