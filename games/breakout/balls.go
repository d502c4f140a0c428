package breakout

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const (
	// maxSpeed caps each axis, so that a ball never skips a pixel.
	maxSpeed = fixed.One
	// The vertical speeds, in 256ths of a pixel a frame.
	firstSpeed       = 176
	speedPerLevel    = 8
	duelSpeed        = 192
	spinPerHalfPixel = 8 // what a paddle adds to vx, by distance from its centre

	serveFrames   = 60
	maxIdleFrames = 600
)

type ball struct {
	x, y, vx, vy fixed.Num
	idleFrames   uint16 // since it last touched a paddle or a breakable brick
	heldFrames   uint8  // until it leaves the server's paddle
	server       uint8
	inPlay       bool
}

func (s *State) verticalSpeed() fixed.Num {
	if s.mode.isDuel() {
		return duelSpeed
	}
	return firstSpeed + speedPerLevel*fixed.Num(s.level)
}

// serve puts a ball on a paddle, aimed at a random slant.
func (f *frame) serve(b *ball) {
	drawn := f.random.Next(&f.Meter)
	*b = ball{inPlay: true, heldFrames: serveFrames, vx: 64 + fixed.Num(drawn&0x7F)}
	if drawn&0x80 != 0 {
		b.vx = -b.vx
	}
	if f.mode.isDuel() {
		b.server = uint8(drawn >> 8 & 1)
	}
	b.vy = f.verticalSpeed() * fixed.Num(f.paddles[b.server].forward())
	b.restOn(&f.paddles[b.server])
}

func (b *ball) restOn(p *paddle) {
	b.x, b.y = fixed.FromInt(p.x.Int()+int(p.width)/2), fixed.FromInt(p.face()+p.forward())
}

// releaseBall starts the spare ball, if there is one, from the middle of a cell.
func (f *frame) releaseBall(from cell, vx fixed.Num) {
	for i := range f.balls {
		if b := &f.balls[i]; !b.inPlay {
			x, y := columnLeft(from.column)+cellSize/2, f.rowTop(from.row)+cellSize/2
			*b = ball{inPlay: true, x: fixed.FromInt(x), y: fixed.FromInt(y), vx: vx, vy: f.verticalSpeed()}
			return
		}
	}
}

func (f *frame) moveBalls() {
	for i := range f.balls {
		f.Charge(core.Compare8, 3)
		switch b := &f.balls[i]; {
		case !b.inPlay:
		case b.heldFrames > 0:
			f.Charge(core.Add16, 4)
			b.heldFrames--
			b.restOn(&f.paddles[b.server])
		case b.idleFrames == maxIdleFrames:
			f.serve(b)
		default:
			f.fly(b)
		}
	}
}

// fly moves a ball, and deals with whatever it meets.
func (f *frame) fly(b *ball) {
	f.Charge(core.Call, 4)
	f.Charge(core.Add16, 5)
	f.Charge(core.Compare8, 34)
	b.idleFrames++
	from := *b
	toX, toY := (b.x + b.vx).Int(), (b.y + b.vy).Int()
	hit := f.advance(b)
	if hit&side != 0 {
		f.strike(b, toX, from.y.Int())
	}
	if hit&flat != 0 {
		f.strike(b, from.x.Int(), toY)
	}
	if hit == corner {
		f.strike(b, toX, toY)
	}
	f.meetPaddles(b, from.y)
	if toY == bottomWall || toY == topWall {
		f.reachEnd(b, toY)
	}
}

// contact says how a ball met a wall or a brick.
type contact uint8

const (
	side   contact = 1 << iota // on its left or right
	flat                       // above or below it
	corner                     // diagonally, and in no other way
)

// advance moves a ball by its velocity. On an axis that is blocked it turns round instead.
func (s *State) advance(b *ball) contact {
	x, y := b.x.Int(), b.y.Int()
	toX, toY := (b.x + b.vx).Int(), (b.y + b.vy).Int()
	var hit contact
	if s.solid(toX, y) {
		hit |= side
	}
	if s.solid(x, toY) {
		hit |= flat
	}
	if hit == 0 && s.solid(toX, toY) {
		hit = corner
	}
	if hit&(side|corner) != 0 {
		b.vx = -b.vx
	} else {
		b.x += b.vx
	}
	if hit&(flat|corner) != 0 {
		b.vy = -b.vy
	} else {
		b.y += b.vy
	}
	return hit
}

func (s *State) solid(x, y int) bool {
	if x == leftWall || x == rightWall || y == topWall || y == bottomWall {
		return true
	}
	_, found := s.brickAt(x, y)
	return found
}

// meetPaddles returns a ball that has just entered a paddle's face from the front.
func (f *frame) meetPaddles(b *ball, fromY fixed.Num) {
	for player := range f.mode.players() {
		f.Charge(core.Compare8, 4)
		p := &f.paddles[player]
		along := b.x.Int() - p.x.Int()
		if b.y.Int() == p.face() && fromY.Int() == p.face()+p.forward() && along >= 0 && along < int(p.width) {
			f.Charge(core.Mul16, 1)
			f.Charge(core.Add16, 5)
			b.y = fromY
			b.rebound(along, int(p.width))
			f.sound.Start(paddleBeep)
		}
	}
}

// rebound turns a ball that lands so many pixels along a paddle.
func (b *ball) rebound(along, paddleWidth int) {
	spin := fixed.Num(2*along+1-paddleWidth) * spinPerHalfPixel
	b.vx = fixed.Clamp(b.vx+spin, -maxSpeed, maxSpeed)
	b.vy = -b.vy
	b.idleFrames = 0
}

// reachEnd applies the mode's penalty for a ball at the top or bottom wall.
func (f *frame) reachEnd(b *ball, wall int) {
	switch {
	case f.mode == competitive && wall == topWall:
		f.loseLife(1)
	case f.mode == competitive:
		f.loseLife(0)
	case f.mode != knockout && wall == bottomWall:
		b.inPlay = false
	default:
		return
	}
	f.sound.Start(lowTone)
}
