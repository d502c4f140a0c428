package invasion

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/rng"
)

type screen uint8

const (
	title screen = iota
	playing
	crashed
	gameOver
)

func (s screen) String() string { return [...]string{"title", "playing", "crashed", "game over"}[s] }

const (
	startingLives = 3
	freezeFrames  = 40
)

// Step runs one frame.
func Step(before State, in core.Input) (s State, _ core.Output) {
	s = before // lets Go skip zeroing the result
	var out core.Output
	if in.PowerCycle {
		s.powerOn(in.Rand, &out)
	}
	s.buttons.Update(in.Buttons&(Fire|Switch), &out.Meter)
	shipMoved := s.steer(in.ADC[sensorChannel], &out.Meter)
	s.screenFrames++
	out.Charge(core.Add8, 1)
	out.Charge(core.Compare8, 3)
	switch s.screen {
	case playing:
		s.play(shipMoved, &out.Meter)
	case crashed:
		s.freeze(&out)
	case title, gameOver:
		s.awaitPlayer(&out)
	}
	s.draw(&out)
	s.sound.Update(effects, &out)
	return s, out
}

func (s *State) powerOn(seed uint32, out *core.Output) {
	s.random = rng.Generator(seed)
	s.shipX = restShipX
	s.loadHighScore(&out.Meter)
	s.load(title, out)
}

// load changes to a screen that is painted from scratch, which takes a frame with video off.
func (s *State) load(next screen, out *core.Output) {
	s.enter(next)
	out.Blank = true
}

func (s *State) enter(next screen) {
	s.screen = next
	s.screenFrames = 0
}

func (s *State) awaitPlayer(out *core.Output) {
	out.Charge(core.Compare8, 2)
	switch {
	case s.buttons.Pressed.Has(Fire):
		s.round = round{lives: startingLives, paceFrames: slowestPaceFrames}
		s.rows[0] = s.randomRow(&out.Meter)
		s.load(playing, out)
	case s.buttons.Pressed.Has(Switch) && s.screen == gameOver:
		s.load(title, out)
	}
}

// play runs a frame of the game. Shots land before the ship is checked, so one
// fired at the last moment still clears the way.
func (s *State) play(shipMoved bool, meter *core.Meter) {
	descended := s.advanceRows(meter)
	s.impact.fade(meter)
	s.advanceShots(descended, meter)
	s.rewardSurvival(meter)
	s.reload(meter)
	meter.Charge(core.Compare8, 2)
	if (shipMoved || descended) && s.shipCollides(meter) {
		s.lives--
		s.sound.Start(crashEffect)
		s.enter(crashed)
		return
	}
	s.useWeapons(meter)
}

// freeze holds the game still after a crash, while the row that was hit blinks.
func (s *State) freeze(out *core.Output) {
	out.Charge(core.Compare8, 1)
	if s.screenFrames < freezeFrames {
		return
	}
	out.Charge(core.Add8, laneCount)
	s.rows[shipRow] = row{}
	if s.lives > 0 {
		s.enter(playing)
		return
	}
	s.keepHighScore(&out.Meter)
	s.load(gameOver, out)
}
