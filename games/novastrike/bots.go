package novastrike

import (
	"math"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

func bots() []core.Bot[State] {
	return []core.Bot[State]{
		{Name: "expert", About: "leads its targets and dodges", New: func(uint64) func(*State, *core.Input) { return playExpertly }},
		{Name: "tourist", About: "loses a life, plays to level 6, gives up, signs the table and cycles the power", New: newTourist},
		{Name: "duellists", About: "plays both pads: a win for each, then a draw", New: newDuellists},
	}
}

// tap presses a button until the debouncer has seen it, and then lets go.
func tap(s *State, button core.Buttons) core.Buttons { return button &^ s.pads.Held }

// skipScreens gets through the screens between battles, signing as "BOT".
func skipScreens(s *State, versus bool) core.Buttons {
	const name = "BOT"
	letters := s.initials.Letters()
	cursor := int(s.initials.Cursor)
	switch {
	case s.screen == wipeScreen || s.screen == gameOverScreen:
		return 0
	case s.screen == menuScreen && s.versus && !versus:
		return tap(s, Up)
	case s.screen == menuScreen && !s.versus && versus:
		return tap(s, Down)
	case s.screen == initialsScreen && letters[cursor] != name[cursor]:
		return tap(s, Up)
	case s.screen == initialsScreen && cursor < len(name)-1:
		return tap(s, Right)
	}
	return tap(s, C)
}

func fighting(s *State) bool { return s.screen == battleScreen && !s.paused }

func playExpertly(s *State, in *core.Input) {
	if !fighting(s) {
		in.Buttons = skipScreens(s, false)
		return
	}
	x := nextX(s, 0)
	target := aim(&s.battle, x)
	in.Buttons = towards(x, safestNear(&s.battle, x, target))
	if fixed.Abs(target-x) <= 1 {
		in.Buttons |= B
	}
}

// nextX is where a ship will be by the time the debouncer passes a new input.
func nextX(s *State, player int) int {
	return int(s.battle.ships[player].x) + axis(s.held(player), Left, Right)
}

func towards(x, target int) core.Buttons {
	switch {
	case target < x-1:
		return Left
	case target > x+1:
		return Right
	}
	return 0
}

// aim returns the nearest place from which a shot would meet an enemy.
func aim(b *battle, fromX int) int {
	if b.diver.phase == diving && b.diver.y.Int() < commitY {
		return b.diver.x.Int()
	}
	best := centerX
	bestDistance := width
	for column := range columns {
		ships := b.formation() & (leftColumn << column)
		if ships == 0 {
			continue
		}
		_, y := b.slotAt(ships.last())
		x, _ := slotAt(fleetXAfter(b, (bottomY-y)/shotSpeed.Int()), ships.last())
		if distance := fixed.Abs(x - fromX); distance < bestDistance {
			best = x
			bestDistance = distance
		}
	}
	return best
}

func fleetXAfter(b *battle, frames int) int {
	x := (int(b.fleet.x) + frames*int(b.fleet.heading)*int(b.pace().sweepSpeed)) / int(fixed.One)
	return 2*fixed.Clamp(x, leftX, fleetRightX) - x
}

// safestNear returns the place nearest the target that the ship can reach and hold unharmed.
func safestNear(b *battle, x, target int) int {
	const (
		reach   = 12
		hitCost = 1000
	)
	best := x
	bestCost := math.MaxInt
	for to := max(x-reach, leftX); to <= min(x+reach, rightX); to++ {
		if cost := fixed.Abs(to-target) + hitCost*danger(b, x, to); cost < bestCost {
			best = to
			bestCost = cost
		}
	}
	return best
}

// danger counts the frames of near misses on the way from one place to another.
func danger(b *battle, from, to int) (frames int) {
	pace := b.pace()
	threat := func(x, halfWidth int, y, speed fixed.Num) {
		const horizonFrames = 24
		arrives := (int(fixed.FromInt(bottomY-shipHeight)) - int(y)) / int(speed)
		leaves := (int(fixed.FromInt(bottomY+shipHeight)) - int(y)) / int(speed)
		for n := max(arrives-1, 0); n <= leaves && arrives < horizonFrames; n++ {
			frames += max(halfWidth+3-fixed.Abs(from+fixed.Clamp(to-from, -n, n)-x), 0)
		}
	}
	for _, bomb := range b.bombs {
		if bomb.phase == flying {
			threat(int(bomb.x)-1, 1, bomb.y, pace.bombSpeed)
		}
	}
	if b.diver.phase == diving && b.diver.y.Int() >= commitY-4 {
		threat(b.diver.x.Int(), 2, b.diver.y, pace.diveSpeed)
	}
	return frames
}

func newTourist(uint64) func(*State, *core.Input) {
	const lastLevel = 6
	return func(s *State, in *core.Input) {
		b := &s.battle
		unscathed := b.level == 1 && b.ships[0].lives == maxLives
		switch {
		case s.screen == scoresScreen:
			in.PowerCycle = s.screenFrames == 60
		case !fighting(s) || !unscathed && b.level < lastLevel:
			playExpertly(s, in)
		}
	}
}

func newDuellists(uint64) func(*State, *core.Input) {
	triggers := [...]core.Buttons{B, B2, B | B2}
	finished := 0
	return func(s *State, in *core.Input) {
		if !fighting(s) {
			finished += bit(s.screen == gameOverScreen && s.screenFrames == 0)
			in.Buttons = skipScreens(s, true)
			return
		}
		// Player 1 leads to a new place for each life. They hold fire until both can be hit.
		first, second := &s.battle.ships[0], &s.battle.ships[1]
		in.Buttons = towards(nextX(s, 0), 18*int(first.lives+second.lives)) |
			towards(nextX(s, 1), nextX(s, 0))<<buttonsPerPad
		if in.Buttons == 0 && first.phase == exposed && second.phase == exposed {
			in.Buttons |= triggers[finished%len(triggers)]
		}
	}
}
