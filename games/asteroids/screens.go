package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/scores"
)

type screen uint8

const (
	titleScreen screen = iota
	playScreen
	gameOverScreen
	initialsScreen
	scoresScreen
)

func (s screen) String() string {
	return [...]string{"title", "play", "game over", "initials", "scores"}[s]
}

const (
	framesPerTick = 2

	titleFrames    = 480
	gameOverFrames = 120
	scoresFrames   = 360
	// repeatFrames is how often a held button changes a letter.
	repeatFrames = 10
)

func (s *State) show(next screen) {
	s.screen = next
	s.frames = 0
}

func (s *State) onTick() bool { return s.frames%framesPerTick == 0 }

func (s *State) update(m *core.Meter) {
	m.Charge(core.Add16, 1)
	m.Charge(core.Compare8, 4)
	s.frames++
	s.hits = hits{}
	switch s.screen {
	case titleScreen:
		s.updateTitle(m)
	case playScreen:
		s.updatePlay(m)
	case gameOverScreen:
		s.updateGameOver(m)
	case initialsScreen:
		s.updateInitials(m)
	case scoresScreen:
		s.updateScores()
	}
}

// showTitle sets the same few asteroids adrift each time. They take nothing
// from the generator, so a game does not depend on how long the title ran.
func (s *State) showTitle() {
	s.newPlace = 0
	s.play = play{asteroids: [maxAsteroids]asteroid{
		{bodyAt(point{18, 52}).moving(7, 50), large, 0},
		{bodyAt(point{116, 72}).moving(13, 60), large, 5},
		{bodyAt(point{100, 46}).moving(3, 80), medium, 2},
		{bodyAt(point{40, 86}).moving(10, 110), small, 1},
	}}
	s.show(titleScreen)
}

func (s *State) updateTitle(m *core.Meter) {
	switch {
	case s.buttons.Pressed.Has(Fire):
		s.startGame()
	case s.frames == titleFrames || s.buttons.Pressed.Has(Down):
		s.show(scoresScreen)
	case s.onTick():
		s.moveAsteroids(m)
	}
}

func (s *State) updateGameOver(m *core.Meter) {
	switch {
	case s.frames == gameOverFrames && scores.Qualifies(s.table[:], s.scoreTens):
		s.initials = scores.Initials{}
		s.show(initialsScreen)
	case s.frames == gameOverFrames:
		s.show(scoresScreen)
	case s.onTick():
		s.moveAsteroids(m)
	}
}

func (s *State) updateInitials(m *core.Meter) {
	m.Charge(core.Compare8, 6)
	pressed := s.buttons.Pressed
	if pressed != 0 {
		s.frames = 0
		s.sound.start(blipEffect)
	} else if s.frames > repeatFrames && s.frames%repeatFrames == 0 {
		pressed = s.buttons.Held & (Up | Down)
	}
	switch {
	case pressed.Has(Fire) && int(s.initials.Cursor) == len(s.initials.Letters())-1:
		s.saveScore(m)
	case pressed.Has(Fire | Right):
		s.initials.Move(1)
	case pressed.Has(Left):
		s.initials.Move(-1)
	case pressed.Has(Up):
		s.initials.Cycle(1)
	case pressed.Has(Down):
		s.initials.Cycle(-1)
	}
}

func (s *State) saveScore(m *core.Meter) {
	place := scores.Insert(s.table[:], scores.Entry{Points: s.scoreTens, Initials: s.initials.Letters()}, m)
	s.slot().Write(s.table[:], m)
	s.newPlace = uint8(place + 1)
	s.show(scoresScreen)
}

func (s *State) updateScores() {
	if s.frames == scoresFrames || s.buttons.Pressed.Has(Fire) {
		s.showTitle()
	}
}
