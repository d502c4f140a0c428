package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	saucerOdds  = 500 // against its coming, each tick
	saucerTens  = 50
	saucerSpeed = fixed.One * 3 / 4
	// saucerTicks is the time it takes to cross the field once.
	saucerTicks = width * int(fixed.One) / int(saucerSpeed)
	// It enters at least entryGapPixels above or below the ship.
	entryGapPixels       = 20
	swerveTicks          = 30
	saucerExplosionTicks = 16

	saucerShotSpeed = 2 * fixed.One
	saucerShotTicks = 28
)

type saucer struct {
	body
	ticksLeft uint8
}

func (u *saucer) live() bool { return u.ticksLeft > 0 }

func (s *State) moveSaucer(m *core.Meter) {
	m.Charge(core.Compare8, 4)
	if s.saucer.live() {
		s.saucer.ticksLeft--
	} else if s.saucerRandom.Below(saucerOdds, m) == 0 {
		s.bringSaucer(m)
	}
	if !s.saucer.live() {
		return
	}
	m.Charge(core.Div8, 1)
	if s.saucer.ticksLeft%swerveTicks == 0 {
		s.saucer.vy = fixed.Num(s.saucerRandom.Below(3, m)-1) * saucerSpeed / 2
	}
	s.saucer.move(m)
	if !s.saucerShot.live() {
		aim := heading(s.saucerRandom.Below(headings, m))
		s.saucerShot.launch(s.saucer.moving(aim, saucerShotSpeed), saucerShotTicks, m)
	}
}

func (s *State) bringSaucer(m *core.Meter) {
	y := s.ship.pixel().y + entryGapPixels + s.saucerRandom.Below(height-2*entryGapPixels, m)
	rightOrLeft := heading(quarterTurn + 2*quarterTurn*s.saucerRandom.Below(2, m))
	s.saucer = saucer{bodyAt(point{0, y}.wrapped()).moving(rightOrLeft, saucerSpeed), uint8(saucerTicks)}
}

func (s *State) destroySaucer(m *core.Meter) {
	s.saucer.ticksLeft = 0
	s.explode(s.saucer.pixel(), saucerExplosionTicks)
	s.sound.start(explosionEffect)
	s.addScore(saucerTens, m)
}
