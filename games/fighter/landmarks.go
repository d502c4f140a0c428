package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// The kinds of landmark.
const (
	screenMark = iota
	placeMark
	crowdMark
	monsterMark
)

// landmarks rewards points, and tells states apart by where the fighter is, how
// full the field is, and how each monster stands to the fighter.
func landmarks(s *State, dst []core.Landmark) []core.Landmark {
	mark := func(key ...int) {
		landmark := core.Landmark{Key: core.Key(key...), Family: uint8(key[0])}
		if key[0] != monsterMark {
			landmark.Score = int64(s.score)
		}
		dst = append(dst, landmark)
	}
	mark(screenMark, int(s.screen), int(s.lives), s.wave())
	if s.screen != playing {
		return dst
	}
	mark(placeMark, int(s.fighter.x/32), int(s.fighter.y/25), s.wave())
	mark(crowdMark, len(s.hazards(make([]box, 0, maxHazards))))
	for i := range s.monsters {
		if m := &s.monsters[i]; m.live {
			across := fixed.Abs(m.x-s.fighter.x) / monsterSize
			behind := (m.y - s.fighter.y) / monsterSize
			mark(monsterMark, int(m.behaviour), int(min(across, 2)), int(fixed.Clamp(behind, -2, 3)))
		}
	}
	return dst
}
