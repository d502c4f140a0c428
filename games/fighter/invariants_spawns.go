package fighter

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// checkSpawns makes the frame's one draw for itself. A slot is filled exactly when
// the draw names it, it is free, and there is room at the place that the draw names.
func checkSpawns(t *transition) error {
	generator := t.Before.random
	draw := int(generator.Next(new(core.Meter)))
	swapped := draw>>8 | draw&0xFF<<8
	wave := min(t.Before.score/10, 4)
	due := objectsOf(t.Before)

	slot := draw % [...]int{659, 557, 443, 353, 281}[wave]
	newAsteroid := asteroid{point: point{int16(1 + draw%111), -7}, live: true}
	if slot < 6 && !due.asteroids[slot].live && hasRoomFor(asteroidRect(newAsteroid), &due) {
		due.asteroids[slot] = newAsteroid
	}
	slot = swapped % [...]int{401, 293, 211, 139, 83}[wave]
	newMonster := monster{point: point{int16(1 + swapped%119), int16(8 + swapped%23)}, live: true}
	if slot < 4 && !due.monsters[slot].live && hasRoomFor(monsterRect(newMonster), &due) {
		due.monsters[slot] = newMonster
	}

	movedInX := t.After.fighter.x != t.Before.fighter.x
	return cmp.Or(checkFreeSlots(t, &due), oracle.Expect("whether the generator was reseeded", t.After.random != generator, movedInX))
}

func hasRoomFor(square image.Rectangle, o *objects) bool {
	return !within(16, square, o.fighter) && !o.anyWithin(3, square)
}

// checkFreeSlots lets what has spawned make its first move.
func checkFreeSlots(t *transition, due *objects) error {
	for slot, is := range t.After.asteroids {
		want := due.asteroids[slot]
		if !t.Before.asteroids[slot].live && (is.live != want.live || distance(is.point, want.point) > 1) {
			return fmt.Errorf("asteroid %d is %+v, but the draw gives %+v", slot, is, want)
		}
	}
	for slot, is := range t.After.monsters {
		want := due.monsters[slot]
		if !t.Before.monsters[slot].live && (is.live != want.live || distance(is.point, want.point) > 1) {
			return fmt.Errorf("monster %d is %+v, but the draw gives %+v", slot, is, want)
		}
	}
	return nil
}
