package asteroids

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

func TestEachInvariantFires(t *testing.T) {
	hitFirst := func(s *State) { s.hits.shots[0] = hit{kind: shotAndAsteroid} }
	erase := func(b *body) func(*State) {
		return func(s *State) { clear(s.pixels[b.pixel().y*rowBytes+b.pixel().x/8:][:2]) }
	}
	cases := []struct {
		invariant, fault string
		sabotage         func(*State)
	}{
		{"asteroid-count", "miscounted", func(s *State) { s.asteroidCount++ }},
		{"asteroid-count", "shrunk without a hit", func(s *State) { s.asteroids[0].size-- }},
		{"asteroid-count", "hit but not split", hitFirst},
		{"score", "points for nothing", func(s *State) { s.scoreTens++ }},
		{"score", "a hit without points", hitFirst},
		{"ships", "a free ship", func(s *State) { s.ships++ }},
		{"ships", "an early end", func(s *State) { s.screen = gameOverScreen }},
		{"collisions", "a hit from afar", hitFirst},
		{"collisions", "wrecked by nothing", func(s *State) { s.ship.status = wrecked }},
		{"collisions", "wrecked from afar", func(s *State) {
			s.ship.status = wrecked
			s.hits.ship.kind = shipAndAsteroid
		}},
		{"collisions", "ship in an asteroid", func(s *State) { s.ship.body = bodyAt(point{100, 20}) }},
		{"collisions", "ship in the saucer", func(s *State) { s.saucer.body = s.ship.body }},
		{"collisions", "shot through the ship", func(s *State) { s.saucerShot = shotAt(home.x+2, home.y-2, east) }},
		{"collisions", "shot in an asteroid", func(s *State) { s.shots[0] = shotAt(100, 20, east) }},
		{"collisions", "shot in the saucer", func(s *State) { s.shots[0].body = s.saucer.body }},
		{"objects-lit", "asteroid", erase(new(bodyAt(point{100, 20})))},
		{"objects-lit", "ship", erase(new(bodyAt(home)))},
		{"objects-lit", "saucer", erase(new(bodyAt(point{30, 20})))},
		{"objects-lit", "shot", erase(new(bodyAt(point{104, 70})))},
		{"objects-lit", "saucer's shot", erase(new(bodyAt(point{34, 60})))},
		{"score-table", "the byte before the slot", func(s *State) { s.eeprom[49]++ }},
		{"score-table", "the byte after the slot", func(s *State) { s.eeprom[100]++ }},
		{"score-table", "a write without initials", func(s *State) { s.eeprom[99]++ }},
		{"score-table", "out of order", func(s *State) { s.table[9].Points++ }},
		{"motion", "an asteroid slips", func(s *State) { s.asteroids[0].y++ }},
		{"motion", "the ship slips", func(s *State) { s.ship.y++ }},
		{"motion", "the saucer slips", func(s *State) { s.saucer.y++ }},
		{"motion", "too fast", func(s *State) { s.ship.vx = topSpeed + 1 }},
		{"motion", "no drag", func(s *State) { s.ship.vx = 1 }},
		{"motion", "a still asteroid", func(s *State) { s.asteroids[5].size = small }},
		{"ship-status", "hyperspace unasked", func(s *State) { s.ship.status = inHyperspace }},
		{"controls", "a turn unasked", func(s *State) { s.ship.heading++ }},
		{"controls", "thrust unasked", func(s *State) { s.ship.vy = -thrust }},
		{"pieces", "a piece away from its parent", hitFirst},
		{"saucer", "it leaves early", func(s *State) { s.saucer.ticksLeft-- }},
		{"saucer", "its shot vanishes", func(s *State) { s.saucerShot.ticksLeft = 0 }},
		{"explosions", "a hit without one", hitFirst},
		{"explosions", "one without a hit", func(s *State) { s.explode(home, 7) }},
		{"level", "unearned", func(s *State) { s.level++ }},
		{"screens", "an early end", func(s *State) { s.screen = gameOverScreen }},
		{"shots", "a shot vanishes", func(s *State) { s.shots[0].ticksLeft = 0 }},
		{"shots", "a shot without a press", func(s *State) { s.shots[1] = s.shots[0] }},
	}
	for _, tc := range cases {
		t.Run(tc.invariant+"/"+tc.fault, func(t *testing.T) {
			c := arena(t, "", rock(large, 100, 20))
			c.tap(Fire)
			s := c.midTick()
			s.shots[0] = shotAt(100, 70, east)
			s.saucer = saucerAt(30, 20)
			s.saucerShot = shotAt(30, 60, east)
			before := c.Snapshot(nil)
			c.Wait(1) // which shows that the frame is clean but for the sabotage
			require.NoError(t, c.Restore(before))
			c.Fires(tc.invariant, core.Input{}, tc.sabotage)
		})
	}
}

func TestPitchFiresWhenAShotDoesNotFall(t *testing.T) {
	c := arena(t, "")
	c.tap(Fire)
	c.State().sound.shotHz++
	c.Fires("pitch", core.Input{}, func(*State) {})
}

func TestScoreTableFiresWhenAnEntryIsSavedWrongly(t *testing.T) {
	c := arena(t, "")
	c.finishWith(5)
	c.tap(Fire)
	c.tap(Fire)
	c.Hold(1, Fire)
	c.Fires("score-table", core.Input{Buttons: Fire}, func(s *State) { s.eeprom[slotStart]++ })
}

func TestVariantsFailInPlay(t *testing.T) {
	for variant, invariant := range map[string]string{"opaque-sprites": "objects-lit", "point-collisions": "collisions"} {
		c := powerOn(t, variant, 1)
		c.Allow(invariant)
		c.PlayUntil("expert", 5000, func(*State) bool { return len(c.Frame.Violations) > 0 })
		assert.Equal(t, invariant, c.Frame.Violations[0].Name)
	}
}

func TestPointCollisionsMissAGraze(t *testing.T) {
	c := arena(t, "point-collisions")
	c.Allow("collisions")
	assert.True(t, c.field(graze).ship.live())
	assert.Len(t, c.Frame.Violations, 1)
}
