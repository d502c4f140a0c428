package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	maxShots      = 5
	shotSpeed     = 4 * fixed.One
	shotTicks     = 16
	autofireTicks = 5
)

type shot struct {
	body
	ticksLeft uint8
}

func (sh *shot) live() bool { return sh.ticksLeft > 0 }

// launch makes a shot's first move too, so that its sweep starts at the gun.
func (sh *shot) launch(from body, ticks uint8, m *core.Meter) {
	chargeAim(m)
	*sh = shot{from, ticks}
	sh.move(m)
}

func (sh *shot) fly(m *core.Meter) {
	m.Charge(core.Compare8, 2)
	if !sh.live() {
		return
	}
	sh.ticksLeft--
	if sh.live() {
		sh.move(m)
	}
}

func (s *State) moveShots(m *core.Meter) {
	for i := range s.shots {
		s.shots[i].fly(m)
	}
	s.saucerShot.fly(m)
}

func (s *State) pullTrigger(m *core.Meter) {
	if s.ship.reloadTicks > 0 {
		s.ship.reloadTicks--
	}
	repeating := s.autofire && s.buttons.Held.Has(Fire) && s.ship.reloadTicks == 0
	if s.presses.Has(Fire) || repeating {
		s.shoot(m)
	}
}

// shoot does nothing while every shot is in flight.
func (s *State) shoot(m *core.Meter) {
	for i := range s.shots {
		m.Charge(core.Compare8, 2)
		if !s.shots[i].live() {
			s.shots[i].launch(s.ship.moving(s.ship.heading, shotSpeed), shotTicks, m)
			s.ship.reloadTicks = autofireTicks
			s.sound.startShot()
			return
		}
	}
}
