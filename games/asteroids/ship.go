package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	thrust   = fixed.One * 15 / 100
	drag     = fixed.One * 2 / 100
	topSpeed = 2 * fixed.One

	turnTicks       = 3 // between steps while a turn is held
	hyperspaceTicks = 10
	pauseTicks      = 30
	maxWaitTicks    = 120
	clearancePixels = 15
)

// home is where each ship starts.
var home = point{width / 2, height / 2}

type shipStatus uint8

const (
	flying shipStatus = iota // the only status in which the ship is live
	inHyperspace
	wrecked // play is paused
	waiting // for room to respawn
)

func (s shipStatus) String() string {
	return [...]string{"flying", "in hyperspace", "wrecked", "waiting"}[s]
}

type ship struct {
	body
	heading heading
	status  shipStatus
	// ticksLeft counts down to the end of any status but flying.
	ticksLeft              uint8
	turnTicks, reloadTicks uint8
	thrusting              bool
}

func (sh *ship) live() bool      { return sh.status == flying }
func (sh *ship) figure() *figure { return &shipFigures[sh.heading] }

func (s *State) controlShip(m *core.Meter) {
	m.Charge(core.Compare8, 8)
	if !s.ship.live() {
		s.ship.ticksLeft--
		if s.ship.ticksLeft == 0 || s.ship.status == waiting && s.homeIsClear(m) {
			s.ship.status = flying
			s.ship.ticksLeft = 0
		}
		return
	}
	s.ship.turn(s.buttons.Held)
	s.ship.thrusting = s.buttons.Held.Has(Up)
	s.pullTrigger(m)
	if s.presses.Has(Down) {
		s.enterHyperspace(m)
	}
}

// turn steps at once for a new press, so that a tap is one step.
func (sh *ship) turn(held core.Buttons) {
	switch {
	case held.Has(Left) == held.Has(Right):
		sh.turnTicks = 0
	case sh.turnTicks > 1:
		sh.turnTicks--
	case held.Has(Left):
		sh.heading = sh.heading.turned(-1)
		sh.turnTicks = turnTicks
	default:
		sh.heading = sh.heading.turned(1)
		sh.turnTicks = turnTicks
	}
}

func (sh *ship) fly(m *core.Meter) {
	if sh.thrusting {
		chargeAim(m)
		m.Charge(core.Add16, 2)
		push := body{}.moving(sh.heading, thrust)
		sh.vx, sh.vy = sh.vx+push.vx, sh.vy+push.vy
	}
	sh.slow(m)
	sh.move(m)
}

// slow applies drag and the top speed without changing the ship's course.
func (sh *ship) slow(m *core.Meter) {
	m.Charge(core.Add16, 4)
	m.Charge(core.Compare16, 4)
	// The longer side plus half the shorter is never less than the diagonal.
	across, down := fixed.Abs(sh.vx), fixed.Abs(sh.vy)
	speed := max(across, down) + (min(across, down)+1)/2
	if speed == 0 {
		return
	}
	m.Charge(core.Mul32, 2)
	m.Charge(core.Div32, 2)
	slower := fixed.Clamp(speed-drag, 0, topSpeed)
	sh.vx = fixed.Num(int(sh.vx) * int(slower) / int(speed))
	sh.vy = fixed.Num(int(sh.vy) * int(slower) / int(speed))
}

func (s *State) enterHyperspace(m *core.Meter) {
	exit := point{s.random.Below(width, m), s.random.Below(height, m)}
	s.ship = ship{body: bodyAt(exit), heading: s.ship.heading, status: inHyperspace, ticksLeft: hyperspaceTicks}
	s.sound.start(hyperspaceEffect)
}

func (s *State) wreckShip() {
	s.ships--
	s.ship.status = wrecked
	s.ship.ticksLeft = pauseTicks
	s.ship.thrusting = false
	s.explode(s.ship.pixel(), pauseTicks)
	s.sound.start(wreckEffect)
}

// runPause ends the pause by resetting the ship and clearing all but the asteroids.
func (s *State) runPause() {
	s.ship.ticksLeft--
	if s.ship.ticksLeft == 0 {
		s.ship = ship{body: bodyAt(home), status: waiting, ticksLeft: maxWaitTicks}
		s.shots = [maxShots]shot{}
		s.saucer = saucer{}
		s.saucerShot = shot{}
	}
}

func (s *State) homeIsClear(m *core.Meter) bool {
	for i := range s.asteroids {
		chargeRangeTest(m)
		if a := &s.asteroids[i]; a.live() && a.pixel().from(home).within(clearancePixels+a.figure().reach) {
			return false
		}
	}
	return true
}
