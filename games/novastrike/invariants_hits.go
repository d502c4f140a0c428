package novastrike

import (
	"cmp"
	"fmt"

	"github.com/vblank/vblank/games/internal/oracle"
)

// checkHits works out from positions alone what should have been hit in a frame.
func checkHits(t *transition) error {
	if !fought(t) {
		return nil
	}
	if !t.After.versus {
		if err := cmp.Or(checkKills(t), checkBurst(t)); err != nil {
			return err
		}
	}
	for player := range shipsInPlay(t.After) {
		due := t.Before.battle.ships[player].phase == exposed && touched(t, player)
		if destroyed(t, player) != due {
			return fmt.Errorf("player %d: destroyed is %t, but the boxes say %t", player+1, !due, due)
		}
		if err := checkSpent(t, player); err != nil {
			return err
		}
	}
	return nil
}

// checkSpent requires a hostile bullet to be spent exactly when it strikes an exposed ship.
func checkSpent(t *transition, player int) error {
	before, after := &t.Before.battle, &t.After.battle
	check := func(was, is *bullet) error {
		strikes := before.ships[player].phase == exposed && pathOf(was, is).crosses(int(after.ships[player].x), rulePlayerY[player])
		return oracle.Expect("whether a bullet is spent", is.phase == spent, strikes)
	}
	if t.After.versus {
		return check(&before.ships[1-player].shot, &after.ships[1-player].shot)
	}
	for i := range after.bombs {
		if err := check(&before.bombs[i], &after.bombs[i]); err != nil {
			return err
		}
	}
	return nil
}

// checkBurst requires the debris of the last enemy destroyed to show where it was, for 12 frames.
func checkBurst(t *transition) error {
	b := &t.After.battle
	want := t.Before.battle.burst
	want.framesLeft = max(want.framesLeft, 1) - 1
	if slot, shot := shotVictim(t); shot {
		x, y := cornerOf(b, slot)
		want = burst{int16(x), int16(y), 12}
	}
	if b.diver.phase == downed {
		want = burst{int16(b.diver.x.Int()), int16(b.diver.y.Int()), 12}
	}
	return oracle.Expect("the burst {x y frames}", b.burst, want)
}

func checkKills(t *transition) error {
	var due slots
	slot, shot := shotVictim(t)
	if shot {
		due = 1 << slot
	}
	if shot != (t.After.battle.ships[0].shot.phase == spent) {
		return fmt.Errorf("the shot: spent is %t, but the boxes say %t", !shot, shot)
	}
	if t.Before.battle.ships[0].phase == exposed && rammed(t) {
		due |= 1 << t.After.battle.diver.slot
	}
	if killed(t) != due {
		return fmt.Errorf("the enemies killed are %025b, but the boxes say %025b", killed(t), due)
	}
	return nil
}

// streak is the pixels that a bullet touched in a frame. It has none if top > bottom.
type streak struct{ x, top, bottom int }

func pathOf(before, after *bullet) streak {
	if after.phase == unfired {
		return streak{top: 1}
	}
	to := after.y.Int()
	from := to
	if before.phase == flying {
		from = before.y.Int()
	}
	return streak{int(after.x), min(from, to), max(from, to) + ruleBulletLength - 1}
}

// crosses tries each pixel of the streak against the ship at (x, y).
func (s streak) crosses(x, y int) bool {
	if s.x < x || s.x >= x+ruleShipWidth {
		return false
	}
	for row := s.top; row <= s.bottom; row++ {
		if row >= y && row < y+ruleShipHeight {
			return true
		}
	}
	return false
}

// shotVictim returns the lowest enemy that player 1's shot crossed. The diver wins a tie.
func shotVictim(t *transition) (victim int, found bool) {
	before, after := &t.Before.battle, &t.After.battle
	if after.ships[0].shot.phase == unfired {
		return 0, false
	}
	shot := pathOf(&before.ships[0].shot, &after.ships[0].shot)
	inSlots := before.fleet.alive
	victimY := -1
	if d := &after.diver; d.phase != docked {
		inSlots &^= 1 << d.slot
		if shot.crosses(d.x.Int(), d.y.Int()) {
			victim = int(d.slot)
			victimY = d.y.Int()
		}
	}
	for column := range 5 {
		x := after.fleet.x.Int() + column*rulePitch
		for row := 0; row < 5 && x <= shot.x && shot.x < x+rulePitch; row++ {
			slot := row*5 + column
			y := ruleFleetTop + row*rulePitch
			if inSlots>>slot&1 != 0 && y > victimY && shot.crosses(x, y) {
				victim = slot
				victimY = y
			}
		}
	}
	return victim, victimY >= 0
}

func shotDiver(t *transition) bool {
	d := &t.After.battle.diver
	slot, shot := shotVictim(t)
	return shot && d.phase != docked && slot == int(d.slot)
}

// rammed reports whether the diver, unshot, shares a pixel with player 1's box.
func rammed(t *transition) bool {
	d := &t.After.battle.diver
	if d.phase == docked {
		return false
	}
	for dx := range ruleShipWidth {
		column := streak{d.x.Int() + dx, d.y.Int(), d.y.Int() + ruleShipHeight - 1}
		if column.crosses(int(t.After.battle.ships[0].x), rulePlayerY[0]) {
			return !shotDiver(t)
		}
	}
	return false
}

// touched reports whether anything hostile met a player's box, whether or not it could do harm.
func touched(t *transition, player int) bool {
	before, after := &t.Before.battle, &t.After.battle
	x, y := int(after.ships[player].x), rulePlayerY[player]
	if t.After.versus {
		return pathOf(&before.ships[1-player].shot, &after.ships[1-player].shot).crosses(x, y)
	}
	for i := range after.bombs {
		if pathOf(&before.bombs[i], &after.bombs[i]).crosses(x, y) {
			return true
		}
	}
	return rammed(t)
}
