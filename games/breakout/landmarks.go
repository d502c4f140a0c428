package breakout

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// The families of landmark.
const (
	markMenu = iota
	markProgress
	markLosing
	markDuel
	markDrop
	markEnding
	markRally // and the next: one for each mode that has levels
)

func mark(dst []core.Landmark, family uint8, score int, key ...int) []core.Landmark {
	return append(dst, core.Landmark{Family: family, Key: core.Key(key...) + uint64(family), Score: int64(score)})
}

func landmarks(s *State, dst []core.Landmark) []core.Landmark {
	switch {
	case s.outcome != undecided: // it stands until the next game starts
		return mark(dst, markEnding, int(s.screenFrames), int(s.outcome), int(s.mode), int(s.screen), min(int(s.level), 1))
	case s.screen == title:
		return dst
	case s.screen == menu && s.twoPlayers:
		return mark(dst, markMenu, int(s.screenFrames), int(s.duoMode))
	case s.screen == menu:
		return mark(dst, markMenu, int(s.screenFrames), int(solo))
	case s.mode == competitive:
		dst = mark(dst, markDuel, int(s.lives[0]+s.lives[1]), int(s.mode), int(s.bricks))
		return mark(dst, markDuel, 0, int(s.mode), int(s.lives[0]), int(s.lives[1]))
	case s.mode == knockout:
		return mark(dst, markDuel, 0, int(s.mode), int(s.guarded[0]), int(s.guarded[1]))
	}
	dst = mark(dst, markLosing, 0, int(s.mode), int(min(s.lives[0], sharedLives)))
	slack, alive := s.slackFrames()
	if !alive {
		return dst
	}
	dst = mark(dst, markProgress, slack, int(s.mode), int(s.level), int(s.bricks))
	return s.dropLandmarks(s.rallyLandmarks(dst))
}

// rallyLandmarks keep the furthest game for each part of a ball's flight, as long
// as the ball can be returned. Paddle 1 is best placed right under a falling ball.
func (s *State) rallyLandmarks(dst []core.Landmark) []core.Landmark {
	family := markRally + uint8(s.mode)
	progress := (int(s.level)*rows*columns - int(s.bricks)) * 2 * width
	if s.bricks == 0 {
		return mark(dst, family, progress+int(s.screenFrames))
	}
	p := &s.paddles[0]
	for _, b := range s.balls {
		gap := 0
		if b.vy > 0 {
			gap = fixed.Abs(b.x.Int() - p.x.Int() - int(p.width)/2)
		}
		if b.inPlay && b.y.Int()+max(gap-int(p.width), 0) < p.face() {
			dst = mark(dst, family, progress-gap, b.x.Int()/32, b.y.Int()/20, int(fixed.Sign(b.vy)))
		}
	}
	return dst
}

// dropLandmarks lead a paddle under each power-up that is falling.
func (s *State) dropLandmarks(dst []core.Landmark) []core.Landmark {
	if s.screen != playing {
		return dst
	}
	for _, d := range s.falling() {
		dst = mark(dst, markDrop, -fixed.Abs(int(d.x)-s.paddles[0].x.Int()), int(d.kind), int(d.x)/32, d.y.Int()/32)
	}
	return dst
}

// slackFrames estimates the time that paddle 1 has to spare in reaching a ball.
// A lost ball restarts the level, so progress without one to play is worthless.
func (s *State) slackFrames() (slack int, alive bool) {
	if s.bricks == 0 {
		return int(s.screenFrames), true
	}
	p := &s.paddles[0]
	slack = -width
	for _, b := range s.balls {
		if !b.inPlay || b.y.Int() >= p.face() {
			continue
		}
		fall := p.face() - b.y.Int()
		if b.vy < 0 {
			fall = p.face() + b.y.Int() - 2*topWall
		}
		slack = max(slack, fall-fixed.Abs(b.x.Int()-p.x.Int()-int(p.width)/2))
		alive = true
	}
	return slack, alive
}
