package asteroids

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

func TestAST8_FiveKindsOfCollisionAcrossTheWrap(t *testing.T) {
	corner := bodyAt(point{0, 0})
	for kind, arrange := range map[collision]func(*State){
		shipAndAsteroid: func(s *State) {
			s.ship.body = corner
			s.asteroids[0] = rock(large, 132, 92)
		},
		shotAndAsteroid: func(s *State) {
			s.shots[0] = shotAt(4, 0, west)
			s.asteroids[0] = rock(large, 132, 92)
		},
		saucerAndShip: func(s *State) {
			s.ship.body = corner
			s.saucer = saucerAt(131, 95)
		},
		saucerShotAndShip: func(s *State) {
			s.ship.body = corner
			s.saucerShot = shotAt(131, 1, east)
		},
		shotAndSaucer: func(s *State) {
			s.shots[0] = shotAt(4, 0, west)
			s.saucer = saucerAt(132, 95)
		},
	} {
		c := arena(t, "", rock(large, 100, 20))
		c.field(arrange)
		assert.Contains(t, c.Frame.Goals, kind.String())
	}
}

func TestAST8_TheOutlineDecidesNotTheBox(t *testing.T) {
	c := arena(t, "", rock(large, 100, 20))
	s := c.field(func(s *State) { s.shots[0] = shotAt(89, 13, east) })
	assert.Equal(t, hits{}, s.hits)
}

// graze sends a shot across the ship's nose, with neither end of its move on the ship.
func graze(s *State) { s.saucerShot = shotAt(home.x-2, home.y-2, east) }

func TestAST8_ShotsAreSwept(t *testing.T) {
	assert.Equal(t, saucerShotAndShip, arena(t, "").field(graze).hits.ship.kind)
}

func TestAST8_TheSweepIsRelativeToTheTarget(t *testing.T) {
	s := arena(t, "").field(func(s *State) {
		s.ship.body = bodyAt(home).moving(east, topSpeed+drag)
		s.saucerShot = shot{bodyAt(home.plus(point{1, -3})), 5}
	})
	assert.Equal(t, saucerShotAndShip, s.hits.ship.kind)
}

func TestAST8_OutlinesMeetByEdgesOrByHolding(t *testing.T) {
	box := func(across, down int) outline {
		return outline{{-across, -down}, {across, -down}, {across, down}, {-across, down}}
	}
	var m core.Meter
	assert.True(t, box(5, 1).meets(box(1, 5), point{}, &m), "a cross, with no corner inside")
	assert.False(t, box(5, 1).holdsCornerOrIsHeld(box(1, 5), point{}, &m))
	assert.True(t, box(5, 5).meets(box(1, 1), point{2, 2}, &m))
	assert.True(t, box(1, 1).meets(box(5, 5), point{2, 2}, &m))
	assert.True(t, box(1, 1).meets(box(1, 1), point{2, 2}, &m), "corner to corner")
	assert.False(t, box(1, 1).meets(box(1, 1), point{3, 2}, &m))
}

func allFigures() []figure {
	return slices.Concat(shipFigures, []figure{saucerFigure}, slices.Concat(asteroidFigures[:]...))
}

// aroundTheCorner yields every place near (0, 0), so that most are across the wrap.
func aroundTheCorner(yield func(body) bool) {
	const far = contactPixels + 2
	for y := -far; y <= far; y++ {
		for x := -far; x <= far; x++ {
			if !yield(bodyAt(point{x, y}.wrapped())) {
				return
			}
		}
	}
}

func TestAST8_EveryPlacementAgreesWithTheOracle(t *testing.T) {
	figures := allFigures()
	s := new(State)
	if testing.Short() {
		figures = []figure{saucerFigure, asteroidFigures[large][1]}
	}
	for i, f := range figures {
		for h := range heading(headings) {
			target := body{}.moving(h.turned(i), topSpeed)
			for place := range aroundTheCorner {
				var m core.Meter
				s.ship = ship{body: place, heading: h}
				if s.shipTouches(&target, &f, &m) != overlap(place, s.ship.figure().outline, target, f.outline) {
					t.Fatalf("figure %d and the ship at %v, heading %d", i, place.pixel(), h)
				}
				sh := shot{body: place.moving(h, shotSpeed)}
				if s.strikes(&sh, &target, &f, &m) != swept(sh.body, target, f.outline) {
					t.Fatalf("figure %d and a shot at %v, heading %d", i, place.pixel(), h)
				}
			}
		}
	}
}

func TestAST8_OutlinesFitTheirSprites(t *testing.T) {
	for i, f := range allFigures() {
		require.GreaterOrEqual(t, len(f.outline), 3)
		for y := range f.sprite.Height() {
			for x := range f.sprite.Width() {
				at := point{x, y}.minus(f.centre)
				nearby := outline{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}
				if f.sprite.Lit(x, y) && !f.outline.meets(nearby, at, new(core.Meter)) {
					t.Errorf("figure %d has a pixel at %v, more than one outside its outline", i, at)
				}
			}
		}
	}
}
