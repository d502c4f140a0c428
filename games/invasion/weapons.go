package invasion

import "github.com/vblank/vblank/core"

type weapon uint8

const (
	gun weapon = iota
	rocket
	weaponKinds
)

func (w weapon) String() string { return [...]string{"gun", "rocket"}[w] }

const (
	// Bullets have the first slots. Rockets have the rest, and cannot reload
	// fast enough to run out of them.
	maxBullets = 6
	maxShots   = maxBullets + 4

	rocketReloadFrames = 60
	risePixels         = 11
)

var risePeriodFrames = [weaponKinds]uint8{gun: 15, rocket: 16}

// shot is a bullet or a rocket. A free slot is the zero value.
type shot struct {
	flying    bool
	weapon    weapon
	x, y      uint8 // the top left corner
	ageFrames uint8
}

func (s *State) reload(meter *core.Meter) {
	meter.Charge(core.Compare8, 1)
	if s.reloadFrames > 0 {
		meter.Charge(core.Add8, 1)
		s.reloadFrames--
	}
}

func (s *State) useWeapons(meter *core.Meter) {
	meter.Charge(core.Compare8, 2)
	if s.buttons.Pressed.Has(Switch) {
		s.weapon ^= gun ^ rocket
	}
	switch {
	case !s.buttons.Pressed.Has(Fire):
	case s.weapon == gun:
		s.launch(s.shots[:maxBullets], gunEffect, meter)
	case s.reloadFrames == 0:
		s.launch(s.shots[maxBullets:], rocketEffect, meter)
		s.reloadFrames = rocketReloadFrames
	}
}

// launch puts a shot on the ship's nose, if one of the slots is free.
func (s *State) launch(slots []shot, effect uint8, meter *core.Meter) {
	for i := range slots {
		meter.Charge(core.Compare8, 2)
		if !slots[i].flying {
			meter.Charge(core.Add8, 8)
			slots[i] = shot{flying: true, weapon: s.weapon, x: s.shipX + (shipWidth-shotWidth)/2, y: shipTop - shotHeight}
			s.sound.Start(effect)
			return
		}
	}
}

// advance ages a shot by a frame, and returns how many pixels it rose.
func (sh *shot) advance(meter *core.Meter) int {
	meter.Charge(core.Add8, 1)
	meter.Charge(core.Div8, 1)
	sh.ageFrames++
	if sh.ageFrames%risePeriodFrames[sh.weapon] != 0 {
		return 0
	}
	meter.Charge(core.Add8, 1)
	sh.y -= risePixels
	return risePixels
}

func (sh *shot) retireAtTop(meter *core.Meter) {
	meter.Charge(core.Compare8, 1)
	if sh.y < fieldTop {
		*sh = shot{}
	}
}

func (sh *shot) lane() int { return (int(sh.x) + shotWidth/2) / cellWidth }
