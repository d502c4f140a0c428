package breakout

import "github.com/vblank/vblank/core"

const (
	titleFrames   = 120
	menuFrames    = 420
	pauseFrames   = 70
	verdictFrames = 240
)

func (f *frame) enter(next screen) {
	f.screen = next
	f.screenFrames = 0
}

func (f *frame) runScreen() {
	f.Charge(core.Call, 2)
	f.Charge(core.Add16, 1)
	f.Charge(core.Compare16, 2)
	if f.screen == playing {
		f.play()
		return
	}
	f.screenFrames++
	switch {
	case f.screen == title && f.screenFrames == titleFrames:
		f.showMenu()
	case f.screen == title:
		f.decorateTitle()
	case f.screen == menu && f.screenFrames == menuFrames:
		f.startGame()
	case f.screen == menu:
		f.runMenu()
	case f.screen == paused && f.screenFrames == pauseFrames:
		f.resume()
	case f.screen == verdict && f.screenFrames == verdictFrames:
		f.showTitle()
	}
}

func (f *frame) showTitle() {
	f.enter(title)
	f.canvas.Clear()
	f.canvas.CenteredText(36, core.LargeFont, "SUPER", core.White)
	f.canvas.CenteredText(46, core.LargeFont, "BREAKOUT", core.White)
	f.canvas.Fill(54, 88, shortPaddle, paddleHeight, core.White)
	f.canvas.Plot(70, 80, core.White)
}

// decorateTitle lays two rows of bricks from opposite ends, a pair every fourth frame.
func (f *frame) decorateTitle() {
	n := int(f.screenFrames / 4)
	if f.screenFrames%4 != 0 || n > columns {
		return
	}
	f.drawTile(n*cellSize, 20, plain)
	f.drawTile(width-(n+1)*cellSize, 62, plain)
}

var verdicts = [...]string{won: "YOU WIN!", lost: "GAME OVER", wonByPlayer1: "PLAYER 1 WINS", wonByPlayer2: "PLAYER 2 WINS"}

func (f *frame) showVerdict() {
	f.enter(verdict)
	f.canvas.Fill(20, 42, width-40, 23, core.White)
	f.canvas.CenteredText(50, core.LargeFont, verdicts[f.outcome], core.Black)
}
