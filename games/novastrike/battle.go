package novastrike

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	killPoints       = 10
	diverBonusPoints = 20
	killsPerLife     = 100
	maxLevel         = 99
	restFrames       = 90
)

func (f *frame) openBattle() {
	f.battle = battle{}
	for player := range f.players() {
		f.battle.ships[player] = ship{x: centerX, lives: maxLives}
	}
	if !f.versus {
		f.nextLevel()
	}
	f.drawArena()
}

func (f *frame) runBattle() {
	if f.paused {
		f.runPause()
		return
	}
	if f.versus {
		f.fightDuel()
	} else {
		f.fightFleet()
	}
	f.drawBattle()
	switch {
	case f.battle.ships[0].phase == lost || f.battle.ships[1].phase == lost:
		f.leaveFor(gameOverScreen)
	case f.pads.Released.Has(C):
		f.paused = true
		f.resetArmed = false
		f.drawPauseNotice()
	}
}

// runPause resumes when C is released, or resets if B was held all through its press.
func (f *frame) runPause() {
	f.Charge(core.Compare8, 4)
	f.resetArmed = (f.resetArmed || f.pads.Pressed.Has(C)) && f.pads.Held.Has(B)
	if !f.pads.Released.Has(C) {
		return
	}
	f.paused = false
	f.erasePauseNotice()
	if f.resetArmed {
		f.sound.Start(clickTune)
		f.leaveFor(menuScreen)
	}
}

// fightFleet runs a frame of the single-player game. The order is a rule.
func (f *frame) fightFleet() {
	f.Charge(core.Call, 10)
	f.sweep()
	f.moveDiver()
	f.steer(0)
	f.updateBombs()
	f.updateShot(0)
	f.pickDiver()
	hits := f.collide()
	f.award(hits)
	f.advanceLevel(hits)
	if hits.shipHit {
		f.destroy(0)
	}
	f.respawn(0)
}

// fightDuel finishes each stage for both players before the next, so that neither has the edge.
func (f *frame) fightDuel() {
	f.Charge(core.Call, 8)
	for player := range f.battle.ships {
		f.steer(player)
		f.updateShot(player)
	}
	for player := range f.battle.ships {
		if f.strikes(&f.battle.ships[1-player].shot, player) {
			f.destroy(player)
		}
		f.respawn(player)
	}
}

func (f *frame) award(hits hits) {
	b := &f.battle
	f.Charge(core.Compare8, 2)
	if hits.diverShot {
		f.Charge(core.Add16, 2)
		b.diversShot = fixed.AddUpTo(b.diversShot, 1, math.MaxUint16)
		b.score = fixed.AddUpTo(b.score, diverBonusPoints, math.MaxUint16)
	}
	for range hits.kills {
		f.Charge(core.Add16, 3)
		f.Charge(core.Compare16, 3)
		b.kills = fixed.AddUpTo(b.kills, 1, math.MaxUint16)
		b.score = fixed.AddUpTo(b.score, killPoints, math.MaxUint16)
		b.killsTowardsLife = (b.killsTowardsLife + 1) % killsPerLife
		if b.killsTowardsLife == 0 && b.ships[0].lives < maxLives {
			b.ships[0].lives++
			f.sound.Start(fanfareTune)
		}
	}
}

func (f *frame) advanceLevel(hits hits) {
	b := &f.battle
	f.Charge(core.Compare8, 3)
	switch {
	case hits.kills > 0 && b.fleet.count == 0:
		f.nextLevel()
	case b.restFrames > 0:
		b.restFrames--
		if b.restFrames == 0 {
			b.fleet = newFleet()
			f.sound.Start(alarmTune)
		}
	}
}

func (f *frame) nextLevel() {
	f.Charge(core.Add8, 2)
	f.battle.level = fixed.AddUpTo(f.battle.level, 1, maxLevel)
	f.battle.restFrames = restFrames
}
