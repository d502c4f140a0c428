package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// The families of landmarks, which keep their keys apart.
const (
	screenLandmark = iota
	progressLandmark
	crowdLandmark
	saucerLandmark
	hyperspaceLandmark
)

func landmarks(s *State, dst []core.Landmark) []core.Landmark {
	if s.screen != playScreen {
		key := core.Key(screenLandmark, int(s.screen), int(s.initials.Cursor), int(min(s.table[0].Points, 1)))
		return append(dst, core.Landmark{Key: key, Score: int64(s.frames)})
	}
	// A ship outweighs any score, so that a doomed run does not hold a key.
	health := int64(s.ships)<<16 + int64(s.scoreTens)
	count := countBySize(s)
	hitsLeft := 7*count[large] + 3*count[medium] + count[small]
	dst = append(dst,
		core.Landmark{Key: core.Key(progressLandmark, int(s.level), (hitsLeft+2)/3), Score: health},
		core.Landmark{Key: core.Key(crowdLandmark, int(s.asteroidCount), int(min(s.ships, 2))), Score: health},
	)
	if s.ship.live() && s.saucer.live() {
		dst = append(dst, s.nearness(0, &s.saucer.body))
	}
	if s.ship.live() && s.saucerShot.live() {
		dst = append(dst, s.nearness(1, &s.saucerShot.body))
	}
	if s.ship.status == inHyperspace {
		dst = append(dst, core.Landmark{Key: core.Key(hyperspaceLandmark), Score: int64(s.asteroidCount)})
	}
	return dst
}

// nearness rewards closing on the saucer or its shot while there is time left to meet it.
func (s *State) nearness(which int, b *body) core.Landmark {
	const bandPixels = 8
	gap := b.pixel().from(s.ship.pixel())
	band := max(fixed.Abs(gap.x), fixed.Abs(gap.y)) / bandPixels
	return core.Landmark{Key: core.Key(saucerLandmark, which, band), Score: int64(s.saucer.ticksLeft)}
}
