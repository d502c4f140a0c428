package breakout

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

func bots() []core.Bot[State] {
	return []core.Bot[State]{
		newBot("expert", "plays alone, aims at bricks and goes after power-ups", solo),
		newBot("cooperative", "two experts play together", cooperative),
		newBot("competitive", "two players duel, and the seed picks one who tires", competitive),
		newBot("knockout", "the same in knockout", knockout),
	}
}

const (
	lookAheadFrames = 400
	tiringFrames    = 2400 // from power-on until a duellist stops moving
)

func newBot(name, about string, wanted mode) core.Bot[State] {
	return core.Bot[State]{Name: name, About: about, New: func(seed uint64) func(*State, *core.Input) {
		var plans [2]plan
		frames := 0
		return func(s *State, in *core.Input) {
			frames++
			if s.screen == menu {
				choose(wanted, s, in)
			}
			for player := range s.mode.players() {
				tired := s.mode.isDuel() && frames > tiringFrames && uint64(player) == seed%2
				if s.screen == playing && !tired {
					in.ADC[player] = steer(s.paddles[player].x, plans[player].target(s, player))
				}
			}
		}
	}}
}

func choose(wanted mode, s *State, in *core.Input) {
	if wanted != solo {
		in.ADC[0] = core.MaxSample
	}
	if s.twoPlayers && s.duoMode < wanted && s.duoLean == 0 {
		in.ADC[1] = core.MaxSample
	}
}

// steer returns the sample that brings a paddle's left end to a pixel.
func steer(x fixed.Num, target int) uint16 {
	if x.Int() == target {
		return levelSample
	}
	const zone = levelSample/(tiltSteps+1) + 1
	gap := target - x.Int()
	return uint16(levelSample + zone*fixed.Clamp(gap+fixed.Sign(gap), -tiltSteps, tiltSteps))
}

// plan is where a paddle should meet the next ball. It holds until a ball turns or a brick goes.
type plan struct {
	basis      [5]int
	x          int
	framesLeft int
}

func (p *plan) target(s *State, player int) int {
	paddle := &s.paddles[player]
	a := &s.balls[0]
	b := &s.balls[1]
	basis := [...]int{int(a.vy) + int(a.heldFrames), int(b.vy), s.ballCount(), int(s.bricks), int(paddle.width)}
	p.framesLeft--
	if basis != p.basis || p.framesLeft < 0 {
		p.basis = basis
		p.x, p.framesLeft = meet(s, player)
	}
	for _, d := range s.falling() {
		arrival := (paddle.face() - tileSize + 1 - d.y.Int()) * int(fixed.One/dropSpeed)
		x := min(int(d.x), rightWall-int(paddle.width))
		there := max(arrival, fixed.Abs(x-paddle.x.Int()))
		if there < arrival+4*tileSize && there+fixed.Abs(x-p.x)+8 < p.framesLeft {
			return x
		}
	}
	return p.x
}

// meet returns where to wait for the ball that comes first, and how soon it does.
// In cooperative play, the upper paddle takes the ball that comes last.
func meet(s *State, player int) (x, frames int) {
	p := &s.paddles[player]
	var chosen ball
	frames = lookAheadFrames
	for _, b := range s.balls {
		if landed, after, lands := land(s, b, p); lands && (!chosen.inPlay || after < frames == (player == 0)) {
			chosen = landed
			frames = after
		}
	}
	if !chosen.inPlay {
		return (width - int(p.width)) / 2, 0
	}
	return aim(s, chosen, p, frames), frames
}

// land flies a ball among bricks that never break until it is about to cross a paddle's row.
func land(s *State, b ball, p *paddle) (landed ball, frames int, lands bool) {
	for frames = int(b.heldFrames); b.inPlay && frames < lookAheadFrames; frames++ {
		fromY := b.y
		s.advance(&b)
		if b.y.Int() == p.face() && fromY.Int() == p.face()+p.forward() {
			b.y = fromY
			return b, frames, true
		}
		b.inPlay = s.mode.isDuel() || b.y.Int() < bottomWall-1
	}
	return b, frames, false
}

// aim returns the paddle position, among those in reach, whose return breaks a brick soonest.
func aim(s *State, b ball, p *paddle, frames int) int {
	best := b.x.Int() - int(p.width)/2
	soonest := math.MaxInt
	for along := 1; along < int(p.width)-1; along++ {
		x := b.x.Int() - along
		if x <= leftWall || x+int(p.width) > rightWall || fixed.Abs(x-p.x.Int()) > max(frames-8, 0) {
			continue
		}
		returned := b
		returned.rebound(along, int(p.width))
		if after := framesToBrick(s, returned, p); after < soonest {
			best = x
			soonest = after
		}
	}
	return best
}

// framesToBrick rates a return. Among misses it prefers a slant, which lands somewhere new.
func framesToBrick(s *State, b ball, p *paddle) int {
	for frames := 0; frames < lookAheadFrames && b.y.Int() != p.face(); frames++ {
		if at, found := s.brickAt((b.x + b.vx).Int(), (b.y + b.vy).Int()); found && s.grid[at.row][at.column].breakable() {
			return frames
		}
		s.advance(&b)
	}
	return lookAheadFrames + int(fixed.Abs(fixed.Abs(b.vx)-fixed.One*2/3))
}
