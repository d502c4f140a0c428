package breakout

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	shortPaddle  = 20
	longPaddle   = 32
	paddleHeight = 2
)

type paddle struct {
	x         fixed.Num // of the left end
	y         uint8     // of the top
	width     uint8
	fullWidth uint8 // the width that it takes as soon as there is room
	facesDown bool
}

var (
	paddleTops   = [...][2]uint8{solo: {94}, cooperative: {94, 90}, competitive: {94, 13}, knockout: {85, 25}}
	paddleSpeeds = [2*tiltSteps + 1]fixed.Num{-256, -205, -154, -102, -51, 0, 51, 102, 154, 205, 256}
)

func (s *State) activePaddles() []paddle { return s.paddles[:s.mode.players()] }

// face returns the row of pixels that reflects.
func (p *paddle) face() int {
	if p.facesDown {
		return int(p.y) + paddleHeight - 1
	}
	return int(p.y)
}

// forward returns the sign of a velocity that leaves the face.
func (p *paddle) forward() int {
	if p.facesDown {
		return 1
	}
	return -1
}

func (f *frame) placePaddles() {
	for player := range f.paddles {
		f.paddles[player] = paddle{
			x: fixed.FromInt((width - shortPaddle) / 2), y: paddleTops[f.mode][player],
			width: shortPaddle, fullWidth: shortPaddle, facesDown: player == 1 && f.mode.isDuel(),
		}
	}
}

func (f *frame) movePaddles() {
	for player := range f.mode.players() {
		f.Charge(core.Lookup, 2)
		f.Charge(core.Add16, 2)
		f.Charge(core.Add8, 3)
		f.Charge(core.Compare16, 3)
		p := &f.paddles[player]
		p.x += paddleSpeeds[f.tilts[player]+tiltSteps]
		p.x = fixed.Clamp(p.x, fixed.FromInt(leftWall+1), fixed.FromInt(rightWall-int(p.width)))
		if f.unclampedPaddle {
			p.growRegardless()
		} else {
			p.width = min(p.fullWidth, uint8(rightWall-p.x.Int()))
		}
	}
}
