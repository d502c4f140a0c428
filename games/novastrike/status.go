package novastrike

import "github.com/vblank/vblank/core"

const (
	topLineY, bottomLineY = 0, height - shipHeight
	scoreX                = 26
	bestX                 = 107
	levelX                = 95
	livesX                = 14
	livesPitch            = 5
	pauseX                = 32
	pauseNotice           = "PAUSED B+C:QUIT"
)

// status is what the status lines show.
type status struct {
	score uint16
	level uint8
	lives [2]uint8
}

// drawArena draws what stays put during a battle.
func (f *frame) drawArena() {
	f.painted = painted{}
	f.canvas.Fill(0, fieldTop-2, width, 1, core.White)
	f.canvas.Fill(0, fieldBottom+1, width, 1, core.White)
	f.text(margin, bottomLineY, "P1")
	if f.versus {
		f.text(margin, topLineY, "P2")
	} else {
		f.text(margin, topLineY, "SCORE")
		f.text(bestX-12, topLineY, "HI")
		f.drawScores()
	}
	f.drawBattle()
}

// updateStatus redraws the figures that have changed.
func (f *frame) updateStatus() {
	b := &f.battle
	shown := f.painted.status
	f.Charge(core.Compare16, 4)
	f.painted.status = status{b.score, b.level, [2]uint8{b.ships[0].lives, b.ships[1].lives}}
	if b.score != shown.score {
		f.drawScores()
	}
	if b.level != shown.level {
		f.drawLevel(levelX, bottomLineY)
	}
	for player, y := range [2]int{bottomLineY, topLineY} {
		if b.ships[player].lives != shown.lives[player] {
			f.drawLives(player, y)
		}
	}
}

func (f *frame) drawScores() {
	f.points(scoreX, topLineY, f.battle.score)
	f.points(bestX, topLineY, max(f.battle.score, f.best[0].Points))
}

func (f *frame) drawLevel(x, y int) {
	const label = "LEVEL"
	f.text(x, y, label)
	f.number(x+(len(label)+1)*core.SmallFont.Advance(), y, uint16(f.battle.level), 2)
}

func (f *frame) drawLives(player, y int) {
	f.erase(boxAt(livesX, y, maxLives*livesPitch, shipHeight))
	for life := range int(f.battle.ships[player].lives) {
		f.drawShip(livesX+life*livesPitch, y, playerArt[player], core.White)
	}
}

// drawPauseNotice uses the status line, where it covers no ship.
func (f *frame) drawPauseNotice() { f.text(pauseX, bottomLineY, pauseNotice) }

func (f *frame) erasePauseNotice() {
	f.erase(boxAt(pauseX, bottomLineY, core.SmallFont.Width(len(pauseNotice)), shipHeight))
}
