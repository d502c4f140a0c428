package breakout

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	sharedLives = 10
	duelLives   = 3
	maxLives    = 99

	plainTens   = 1
	specialTens = 5
	catchTens   = 100
)

func (f *frame) startGame() {
	f.mode = solo
	f.lives = [2]uint8{sharedLives}
	if f.twoPlayers {
		f.mode = f.duoMode
	}
	if f.mode.isDuel() {
		f.lives = [2]uint8{duelLives, duelLives}
	}
	f.outcome = undecided
	f.level = 0
	f.scoreTens = 0
	f.startLevel()
}

// startLevel lays out the field. Drawing it takes too long for video to stay on.
func (f *frame) startLevel() {
	f.enter(playing)
	f.Blank = true
	f.layBricks()
	f.placePaddles()
	f.balls = [2]ball{}
	f.dropCount = 0
	f.serve(&f.balls[0])
	f.drawField()
	f.drawMovers()
}

func (f *frame) play() {
	f.Charge(core.Call, 7)
	f.eraseMovers()
	f.movePaddles()
	f.moveDrops()
	f.moveBalls()
	f.judge()
	f.drawMovers()
	if f.statusStale {
		f.drawStatus()
	}
}

// judge ends the round if this frame has decided it.
func (f *frame) judge() {
	f.Charge(core.Compare8, 5)
	switch {
	case f.mode == knockout:
		f.judgeDuel(f.guarded)
	case f.mode == competitive:
		f.renewMiddleRow()
		f.judgeDuel(f.lives)
	case f.bricks == 0:
		f.clearLevel()
	case !f.balls[0].inPlay && !f.balls[1].inPlay:
		f.loseLife(0)
		if f.lives[0] == 0 {
			f.outcome = lost
		}
		f.enter(paused)
	}
}

// judgeDuel ends a duel when a player has nothing left.
func (f *frame) judgeDuel(left [2]uint8) {
	switch {
	case left[1] == 0:
		f.outcome = wonByPlayer1
	case left[0] == 0:
		f.outcome = wonByPlayer2
	default:
		return
	}
	f.sound.Start(fanfare)
	f.enter(paused)
}

func (f *frame) clearLevel() {
	if int(f.level) == len(levels)-1 {
		f.outcome = won
	}
	f.sound.Start(fanfare)
	f.enter(paused)
}

// resume follows a pause with the verdict, the next level or the same one again.
func (f *frame) resume() {
	if f.outcome != undecided {
		f.showVerdict()
		return
	}
	if f.bricks == 0 {
		f.level++
	}
	f.startLevel()
}

func (f *frame) loseLife(player int) {
	f.lives[player]--
	f.statusStale = true
}

func (f *frame) score(tens uint16) {
	f.Charge(core.Add16, 2)
	f.scoreTens = fixed.AddUpTo(f.scoreTens, tens, math.MaxUint16)
	f.statusStale = true
}
