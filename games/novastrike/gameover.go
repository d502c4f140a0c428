package novastrike

const (
	gameOverTitle = "GAME OVER"
	titleX        = (width - len(gameOverTitle)*logoAdvance) / 2
	// The title's letters fall into place one after another.
	fallFrames     = 10
	fallPixels     = 3
	titleFrames    = len(gameOverTitle) * fallFrames
	verdictY       = 54
	gameOverFrames = 240
)

func (f *frame) openGameOver() { f.sound.Start(gameOverTune) }

func (f *frame) runGameOver() {
	switch elapsed := int(f.screenFrames) - 1; {
	case elapsed < titleFrames:
		f.dropLetter(elapsed/fallFrames, elapsed%fallFrames)
	case elapsed == titleFrames:
		f.drawVerdict()
	case elapsed == gameOverFrames || f.pads.Released.Has(C):
		f.leaveFor(f.afterGameOver())
	}
}

func (f *frame) dropLetter(letter, fallen int) {
	x, y := titleX+letter*logoAdvance, fallen*fallPixels
	f.erase(boxAt(x, y, logoAdvance, logoHeight))
	f.logoText(x, y+fallPixels, gameOverTitle[letter:letter+1])
}

func (f *frame) drawVerdict() {
	switch ships := &f.battle.ships; {
	case !f.versus:
		f.drawFinalScore(verdictY)
	case ships[0].lives > 0:
		f.drawWinner("PLAYER 1 IS THE")
	case ships[1].lives > 0:
		f.drawWinner("PLAYER 2 IS THE")
	default:
		f.centeredText(verdictY, "A DRAW")
	}
}

func (f *frame) drawFinalScore(y int) {
	f.text(42, y, "SCORE")
	f.points(66, y, f.battle.score)
}

func (f *frame) drawWinner(winner string) {
	f.centeredText(verdictY, winner)
	f.centeredText(verdictY+9, "* SPACE ACE *")
	f.sound.Start(fanfareTune)
}

func (s *State) afterGameOver() screen {
	switch {
	case s.versus:
		return menuScreen
	case s.madeTheTable():
		return initialsScreen
	default:
		return scoresScreen
	}
}
