package novastrike

import (
	"cmp"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/oracle"
)

// controls names each player's buttons.
var controls = [2]struct{ left, right, fire core.Buttons }{{Left, Right, B}, {Left2, Right2, B2}}

func obeys(s ship) bool { return s.phase == exposed || s.phase == shielded }

// steeredX returns where the buttons take a player's ship, before anything can hit it.
func steeredX(t *transition, player int) int {
	was := t.Before.battle.ships[player]
	x := int(was.x)
	if obeys(was) && t.After.pads.Held.Has(controls[player].left) {
		x--
	}
	if obeys(was) && t.After.pads.Held.Has(controls[player].right) {
		x++
	}
	return min(max(x, ruleLeftX), ruleRightX)
}

func checkShips(t *transition) error {
	if !fought(t) {
		return nil
	}
	for player, is := range shipsInPlay(t.After) {
		want := shipDue(t, player)
		want.lives = is.lives // which checkLives judges
		want.shot = is.shot
		err := cmp.Or(oracle.Expect("the ship {x lives phase frames shot}", is, want), checkShot(t, player))
		if err != nil {
			return fmt.Errorf("player %d: %w", player+1, err)
		}
	}
	return nil
}

// shipDue has a lost ship explode for 48 frames. The next slides in from the
// left at 2 pixels a frame, and is shielded for 180 frames from the middle on.
func shipDue(t *transition, player int) ship {
	was := t.Before.battle.ships[player]
	x := int16(steeredX(t, player))
	switch {
	case destroyed(t, player):
		return ship{x: x, phase: exploding, phaseFrames: 47}
	case was.phaseFrames > 1:
		return ship{x: x, phase: was.phase, phaseFrames: was.phaseFrames - 1}
	case was.phase == exploding && t.After.battle.ships[player].lives == 0:
		return ship{x: ruleLeftX, phase: lost}
	case was.phase == exploding:
		return ship{x: ruleLeftX, phase: sliding}
	case was.phase == sliding && x+2 < ruleMiddleX:
		return ship{x: x + 2, phase: sliding}
	case was.phase == sliding:
		return ship{x: ruleMiddleX, phase: shielded, phaseFrames: 180}
	}
	return ship{x: x, phase: exposed}
}

// checkShot requires a player's one bullet to leave the nose when asked, and to cover 4 pixels a frame.
func checkShot(t *transition, player int) error {
	was := t.Before.battle.ships[player]
	is := t.After.battle.ships[player].shot
	if was.shot.phase == flying {
		return checkFlight(was.shot, is, [2]fixed.Num{-4 * fixed.One, 4 * fixed.One}[player])
	}
	due := obeys(was) && t.After.pads.Held.Has(controls[player].fire)
	if fired := is.phase != unfired; fired != due {
		return fmt.Errorf("a shot was due: %t, but fired: %t", due, fired)
	}
	noseY := [2]int{rulePlayerY[0] - ruleBulletLength, rulePlayerY[1] + ruleShipHeight}[player]
	if due && (int(is.x) != steeredX(t, player)+1 || is.y.Int() != noseY) {
		return fmt.Errorf("a shot appeared at (%d, %v), away from the nose", is.x, is.y)
	}
	return nil
}

// checkFlight requires a bullet to move at its speed as far as the edge of the field, and to end there a frame later.
func checkFlight(was, is bullet, speed fixed.Num) error {
	y := min(max(was.y+speed, fixed.FromInt(ruleFieldTop)), fixed.FromInt(ruleFieldBottom-ruleBulletLength))
	ended := is.phase == unfired
	if is.x != was.x || is.y != y || ended != (y == was.y) {
		return fmt.Errorf("a bullet went from %+v to %+v at a speed of %v", was, is, speed)
	}
	return nil
}
