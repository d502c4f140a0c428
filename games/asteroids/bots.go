package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

func bots() []core.Bot[State] {
	return []core.Bot[State]{{
		Name: "expert", About: "leads its targets, shoots what threatens it first, and jumps when it must",
		New: func(uint64) func(*State, *core.Input) { return (&pilot{}).act },
	}, {
		Name: "daredevil", About: "chases the saucer, spends its last ship in hyperspace, and pulls the plug on the score table",
		New: func(uint64) func(*State, *core.Input) { return (&pilot{reckless: true}).act },
	}}
}

// pilot decides once a tick, and holds its buttons long enough to pass the debouncer.
type pilot struct {
	reckless bool
	held     core.Buttons
}

func (p *pilot) act(s *State, in *core.Input) {
	if s.onTick() {
		// All but thrust are tapped: released for a tick after each press.
		p.held = p.decide(s) &^ (p.held &^ Up)
	}
	in.Buttons = p.held
	in.PowerCycle = p.reckless && s.newPlace > 0 && s.frames == 60
}

func (p *pilot) decide(s *State) core.Buttons {
	switch {
	case s.screen == initialsScreen:
		return enterName(s, "BOT")
	case s.screen == titleScreen && s.frames > 30:
		return Fire
	case s.screen != playScreen || !s.ship.live():
		return 0
	case p.reckless && s.saucer.live():
		return chase(s)
	case p.reckless && s.ships == 1:
		return Down
	}
	return fight(s)
}

func enterName(s *State, name string) core.Buttons {
	if at := s.initials.Cursor; s.initials.Letters()[at] != name[at] {
		return Up
	}
	return Fire
}

// track is a target as seen from the ship, in 256ths of a pixel.
type track struct {
	at, velocity point
	radius       int
}

func (s *State) track(b body, radiusPixels int) track {
	at := b.pixel().from(s.ship.pixel())
	return track{point{at.x << 8, at.y << 8}, point{int(b.vx), int(b.vy)}, radiusPixels << 8}
}

// never is a time further off than any that matters.
const never = 1000

// meeting returns when, after a delay, something leaving the ship's place at a
// velocity comes nearest the target, if that is within the margin and the limit.
func (t track) meeting(velocity point, delayTicks, limitTicks, marginPixels int) int {
	at := point{t.at.x + delayTicks*t.velocity.x, t.at.y + delayTicks*t.velocity.y}
	closing := velocity.minus(t.velocity)
	ticks := (at.x*closing.x + at.y*closing.y) / max(closing.x*closing.x+closing.y*closing.y, 1)
	ticks = fixed.Clamp(ticks, 0, limitTicks)
	if !at.minus(point{ticks * closing.x, ticks * closing.y}).within(t.radius + marginPixels<<8) {
		return never
	}
	return ticks
}

func fight(s *State) core.Buttons {
	course := point{int(s.ship.vx), int(s.ship.vy)}
	if s.saucerShot.live() && s.track(s.saucerShot.body, 0).meeting(course, 0, 2, 4) != never {
		return Down
	}
	var buttons core.Buttons
	bestCost := never * never
	bestTurn := 0
	for _, target := range s.targets(make([]track, 0, maxAsteroids+1)) {
		if target.meeting(course, 0, 1, 4) != never {
			return Down
		}
		turn, ticks := target.firingSolution(s.ship.heading)
		if ticks == never {
			continue
		}
		if turn == 0 {
			buttons |= Fire
		}
		if cost := ticks + target.meeting(course, 0, 60, 7); cost < bestCost {
			bestCost = cost
			bestTurn = turn
		}
	}
	return buttons | turnButton(bestTurn)
}

func (s *State) targets(dst []track) []track {
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live() {
			dst = append(dst, s.track(a.body, a.figure().reach-1))
		}
	}
	if s.saucer.live() {
		dst = append(dst, s.track(s.saucer.body, saucerFigure.reach-1))
	}
	return dst
}

// firingSolution returns the least turn after which a shot would hit, and how long both take.
func (t track) firingSolution(from heading) (turn, ticks int) {
	for steps := range headings/2 + 1 {
		for _, turn := range [...]int{steps, -steps} {
			if flight := t.meeting(from.turned(turn).times(int(shotSpeed)), 2*steps, shotTicks, 0); flight != never {
				return turn, 4*steps + flight
			}
		}
	}
	return 0, never
}

func turnButton(turn int) core.Buttons {
	return [...]core.Buttons{Left, 0, Right}[1+fixed.Sign(turn)]
}

// chase thrusts along the heading that best turns the ship's course towards the saucer.
func chase(s *State) core.Buttons {
	saucer := s.track(s.saucer.body, 0)
	want := point{saucer.at.x/24 + saucer.velocity.x - int(s.ship.vx), saucer.at.y/24 + saucer.velocity.y - int(s.ship.vy)}
	bestTurn := 0
	bestFit := 0
	for turn := -headings / 2; turn < headings/2; turn++ {
		along := s.ship.heading.turned(turn).times(int(fixed.One))
		if fit := along.x*want.x + along.y*want.y; fit > bestFit {
			bestTurn = turn
			bestFit = fit
		}
	}
	if fixed.Abs(bestTurn) <= 1 {
		return Up | turnButton(bestTurn)
	}
	return turnButton(bestTurn)
}
