package invasion

import "github.com/vblank/vblank/core"

// landmarks offers two views of a game: how far it has come, best reached with
// lives to spare, and what the ship is aiming at with which weapon.
func landmarks(s *State, dst []core.Landmark) []core.Landmark {
	const (
		waiting  = 0
		progress = 1
		aim      = 2
	)
	score := int64(s.lives)<<16 | int64(s.score)
	if s.screen != playing {
		key := core.Key(waiting, int(s.screen), int(s.lives), min(int(s.highScore), 1))
		return append(dst, core.Landmark{Key: key})
	}
	stage := int(s.descents % descentsPerSpeedUp / descentsPerRandomRow)
	return append(dst,
		core.Landmark{Key: core.Key(progress, int(s.paceFrames), stage), Score: score},
		core.Landmark{Key: core.Key(aim, int(s.weapon), int(s.lowestObject(s.shipLane()))), Score: score},
	)
}

func (s *State) shipLane() int { return (int(s.shipX) + shipWidth/2) / cellWidth }

// lowestObject returns what a shot fired up a lane would meet first.
func (s *State) lowestObject(lane int) cell {
	for r := shipRow - 1; r >= 0; r-- {
		if object := s.rows[r][lane]; object != gap {
			return object
		}
	}
	return gap
}
