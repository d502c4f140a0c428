package breakout

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/oracle"
)

func checkBallsFree(s *State) error {
	for _, b := range s.balls {
		if b.inPlay && obstacleAt(s, ballBox(b).Min, 0).blocks {
			return fmt.Errorf("a ball at %v is inside a brick or beyond a wall", ballBox(b).Min)
		}
	}
	return nil
}

func checkPaddlesSolid(t *transition) error {
	for i, b := range t.After.balls {
		was := t.Before.balls[i]
		if _, entered := paddleEntered(t.After, was, b); entered && flew(was, b) {
			return fmt.Errorf("a ball entered a paddle from the front at %v", ballBox(b).Min)
		}
	}
	return nil
}

// checkBallLimits counts the balls. They move in turn, so the first can leave room for one that the second releases.
func checkBallLimits(t *transition) error {
	due := t.Before.ballCount()
	for i, met := range meetings(t.Before) {
		if b := t.After.balls[i]; max(fixed.Abs(b.vx), fixed.Abs(b.vy)) > fixed.One {
			return fmt.Errorf("a ball's velocity is (%v, %v)", b.vx, b.vy)
		}
		for row, column := range met.broken.all {
			if t.Before.grid[row][column] == secondBall {
				due = min(due+1, 2)
			}
		}
		if fallsOut(t.Before, i) {
			due--
		}
	}
	return oracle.Expect("the number of balls", t.After.ballCount(), due)
}

func checkFlight(t *transition) error {
	for i, met := range meetings(t.Before) {
		var err error
		switch was, is := t.Before.balls[i], t.After.balls[i]; {
		case !was.inPlay || fallsOut(t.Before, i):
			err = checkReleased(t, is)
		case was.heldFrames > 0:
			err = checkHeld(t.After, was, is)
		case was.idleFrames == 600:
			err = checkServed(t.After, is)
		default:
			err = checkBounces(t.After, was, is, met)
		}
		if err != nil {
			return fmt.Errorf("ball %d: %w", i+1, err)
		}
	}
	return nil
}

// checkBounces requires a ball to turn round on each axis that is blocked, and to move on along any other.
func checkBounces(s *State, was, is ball, met meeting) error {
	want := was
	want.x, want.vx = alongAxis(was.x, was.vx, met.blockedX)
	want.y, want.vy = alongAxis(was.y, was.vy, met.blockedY)
	paddle, returned := paddleEntered(s, was, want)
	if returned {
		// Each pixel from the paddle's centre to the ball's adds a sixteenth.
		offCentre := fixed.FromInt(want.x.Int()-paddle.Min.X) + fixed.One/2 - fixed.FromInt(paddle.Dx())/2
		want.vx = min(max(want.vx+offCentre/16, -fixed.One), fixed.One)
		want.y, want.vy = alongAxis(was.y, was.vy, true)
	}
	want.idleFrames++
	if returned || met.broken != 0 {
		want.idleFrames = 0
	}
	return oracle.Expect("its {x y vx vy idle held server inPlay}", is, want)
}

func alongAxis(place, velocity fixed.Num, blocked bool) (newPlace, newVelocity fixed.Num) {
	if blocked {
		return place, -velocity
	}
	return place + velocity, velocity
}

// levelSpeed is how fast balls rise and fall, in 256ths of a pixel a frame.
func levelSpeed(s *State) fixed.Num {
	if dueling(s) {
		return 192
	}
	return 176 + 8*fixed.Num(s.level)
}

// checkServed judges a ball that has just been put on a paddle.
func checkServed(s *State, b ball) error {
	vy := -levelSpeed(s)
	if b.server == 1 {
		vy = levelSpeed(s)
	}
	if !b.inPlay || b.vx == 0 || b.vy != vy || b.server == 1 && !dueling(s) {
		return fmt.Errorf("player %d serves at (%v, %v)", b.server+1, b.vx, b.vy)
	}
	return cmp.Or(oracle.Expect("the wait for the serve", b.heldFrames, 60), checkOnPaddle(s, b))
}

func checkHeld(s *State, was, is ball) error {
	want := was
	want.x, want.y = is.x, is.y
	want.heldFrames--
	return cmp.Or(oracle.Expect("the ball that waits to be served", is, want), checkOnPaddle(s, is))
}

func checkOnPaddle(s *State, b ball) error {
	paddle := paddleBox(s.paddles[b.server])
	want := image.Pt(paddle.Min.X+paddle.Dx()/2, paddle.Min.Y-1)
	if b.server == 1 {
		want.Y = paddle.Max.Y
	}
	return oracle.Expect("its place on the paddle", ballBox(b).Min, want)
}

// checkReleased requires a new ball to fall from the middle of its brick, away from
// the ball that broke it. It may have made its first move already.
func checkReleased(t *transition, b ball) error {
	if !b.inPlay {
		return nil
	}
	b.x -= b.vx * fixed.Num(b.idleFrames)
	b.y -= b.vy * fixed.Num(b.idleFrames)
	for i, met := range meetings(t.Before) {
		for row, column := range met.broken.all {
			middle := cellBox(t.Before.mode, row, column).Min.Add(image.Pt(4, 4))
			fromBrick := t.Before.grid[row][column] == secondBall && ballBox(b).Min == middle
			if fromBrick && b.vx == -t.After.balls[i].vx && b.vy == levelSpeed(t.After) {
				return nil
			}
		}
	}
	return fmt.Errorf("no brick released it at %v with the velocity (%v, %v)", ballBox(b).Min, b.vx, b.vy)
}
