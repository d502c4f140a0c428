package invasion

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/scores"
)

const framesPerSurvivalPoint = 60

var cellPoints = [cellKinds]uint16{glass: 5, weakMonster: 10, strongMonster: 25}

func (s *State) award(points uint16, meter *core.Meter) {
	meter.Charge(core.Add16, 1)
	meter.Charge(core.Compare16, 1)
	s.score = fixed.AddUpTo(s.score, points, math.MaxUint16)
}

func (s *State) rewardSurvival(meter *core.Meter) {
	meter.Charge(core.Add8, 1)
	meter.Charge(core.Compare8, 1)
	s.survivedFrames++
	if s.survivedFrames == framesPerSurvivalPoint {
		s.survivedFrames = 0
		s.award(1, meter)
	}
}

func (s *State) loadHighScore(meter *core.Meter) {
	var best [1]scores.Entry
	scores.Table(s.eeprom[:]).Read(best[:], meter)
	s.highScore = best[0].Points
}

// keepHighScore stores a new best. The game asks for no name, so the entry has the default one.
func (s *State) keepHighScore(meter *core.Meter) {
	meter.Charge(core.Compare16, 1)
	if s.score <= s.highScore {
		return
	}
	s.highScore = s.score
	var name scores.Initials
	scores.Table(s.eeprom[:]).Write([]scores.Entry{{Points: s.score, Initials: name.Letters()}}, meter)
}
