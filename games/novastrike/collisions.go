package novastrike

import "github.com/vblank/vblank/core"

const burstFrames = 12

// hits is what collided in a frame.
type hits struct {
	kills              uint8
	diverShot, shipHit bool
}

// burst is the debris of the enemy last destroyed.
type burst struct {
	x, y       int16
	framesLeft uint8
}

// collide tests the shot first, so a diver shot at the last moment does no harm.
func (f *frame) collide() hits {
	b := &f.battle
	b.burst.framesLeft -= min(b.burst.framesLeft, 1)
	before := b.fleet.count
	hits := hits{diverShot: f.shootEnemy()}
	for i := range b.bombs {
		hits.shipHit = f.strikes(&b.bombs[i], 0) || hits.shipHit
	}
	f.Charge(core.Compare8, 2)
	if b.diver.away() && b.ships[0].phase == exposed && f.meet(b.diver.box(), b.shipBox(0)) {
		f.killDiver()
		hits.shipHit = true
	}
	hits.kills = before - b.fleet.count
	return hits
}

func (f *frame) meet(a, b box) bool {
	f.Charge(core.Add8, 4)
	f.Charge(core.Compare8, 4)
	return a.meets(b)
}

// strikes reports whether a bullet hits a player, and spends it if so.
func (f *frame) strikes(bullet *bullet, player int) bool {
	f.Charge(core.Compare8, 2)
	if bullet.phase != flying || f.battle.ships[player].phase != exposed || !f.meet(bullet.path(), f.battle.shipBox(player)) {
		return false
	}
	bullet.phase = spent
	return true
}

// shootEnemy destroys the lowest enemy in the shot's path, and reports whether that was the diver.
func (f *frame) shootEnemy() bool {
	b := &f.battle
	shot := &f.battle.ships[0].shot
	f.Charge(core.Compare8, 1)
	if shot.phase != flying {
		return false
	}
	inPath := f.slotsUnder(shot.path()) & b.formation()
	var lowest box
	if inPath != 0 {
		f.Charge(core.Div8, 1)
		lowest = shipBox(b.slotAt(inPath.last()))
	}
	switch {
	case b.diver.away() && b.diver.box().y >= lowest.y && f.meet(shot.path(), b.diver.box()):
		shot.phase = spent
		f.killDiver()
		return true
	case inPath != 0:
		shot.phase = spent
		f.kill(inPath.last(), lowest)
	}
	return false
}

func (f *frame) killDiver() {
	f.battle.diver.phase = downed
	f.kill(int(f.battle.diver.slot), f.battle.diver.box())
}

func (f *frame) kill(slot int, at box) {
	f.Charge(core.Add32, 1)
	f.Charge(core.Add8, 4)
	f.battle.fleet.alive &^= 1 << slot
	f.battle.fleet.count--
	f.battle.burst = burst{at.x, at.y, burstFrames}
	f.sound.Start(killTune)
}
