package fighter

import (
	"math/bits"

	"github.com/vblank/vblank/core"
)

// frequencies says how rarely each kind spawns: a free slot is filled about once
// in so many frames. They are primes, so the draw that names a slot can also
// name any place.
type frequencies struct{ asteroid, monster uint16 }

var waves = [...]frequencies{{659, 401}, {557, 293}, {443, 211}, {353, 139}, {281, 83}}

const (
	pointsPerWave = 10
	// Monsters appear in the top entryRows rows.
	entryRows = 23
	// Nothing appears within these many pixels of the fighter, or of anything else.
	fighterClearance = 16
	clearance        = 3
)

func (s *State) wave() int { return min(int(s.score)/pointsPerWave, len(waves)-1) }

// spawn draws the frame's one random number, which decides both kinds.
func (f *frame) spawn() {
	draw := f.random.Next(f.meter)
	rarity := &waves[f.wave()]
	f.meter.Charge(core.Div16, 3)
	f.meter.Charge(core.Lookup, 2)
	f.meter.Charge(core.Compare16, 2)
	if slot := draw % rarity.asteroid; slot < maxAsteroids && !f.asteroids[slot].live {
		f.spawnAsteroid(&f.asteroids[slot], draw)
	}
	draw = bits.ReverseBytes16(draw) // or the two kinds would come in pairs
	if slot := draw % rarity.monster; slot < maxMonsters && !f.monsters[slot].live {
		f.spawnMonster(&f.monsters[slot], draw)
	}
}

// spawnAsteroid starts an asteroid with its last row showing under the top wall.
func (f *frame) spawnAsteroid(slot *asteroid, draw uint16) {
	const places = fieldRight - fieldLeft - asteroidSize + 1
	f.meter.Charge(core.Div16, 1)
	a := asteroid{point: point{fieldLeft + int16(draw%places), fieldTop + 1 - asteroidSize}, live: true}
	if f.hasRoom(a.box()) {
		*slot = a
		f.overwrite(a.point, asteroidArt, asteroidSize-1, asteroidSize)
	}
}

func (f *frame) spawnMonster(slot *monster, draw uint16) {
	const places = fieldRight - fieldLeft - monsterSize + 1
	f.meter.Charge(core.Div16, 2)
	m := monster{point: point{fieldLeft + int16(draw%places), fieldTop + int16(draw%entryRows)}, live: true}
	if f.hasRoom(m.box()) {
		*slot = m
		f.stamp(m.point, monsterArt, core.White)
	}
}

func (f *frame) hasRoom(b box) bool {
	around := b.grown(clearance)
	return !f.overlap(b.grown(fighterClearance), f.fighter.box()) && !f.hazardIn(around) && !f.bulletIn(around)
}
