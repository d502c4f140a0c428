package asteroids

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/core/coretest"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/scores"
)

func TestGameKeepsThePromisesOfCore(t *testing.T) {
	require.NoError(t, coretest.CheckGame(Game()))
}

func TestAST1_LeftAndRightTurn(t *testing.T) {
	c := arena(t, "")
	c.tap(Left)
	assert.EqualValues(t, 15, c.State().ship.heading)
	c.ticks(7, Right)
	assert.EqualValues(t, 2, c.State().ship.heading, "a step at once, then one every third tick")
	c.ticks(7, Left|Right)
	assert.EqualValues(t, 2, c.State().ship.heading)
}

func TestAST1_ThrustIsCappedAndDragStops(t *testing.T) {
	for h := range heading(headings) {
		c := arena(t, "")
		c.field(func(s *State) { s.ship.heading = h })
		c.ticks(1, Up)
		sh := c.State().ship
		angle := float64(h) * 2 * math.Pi / headings
		assert.InDelta(t, 0.13*256*math.Sin(angle), float64(sh.vx), 2)
		assert.InDelta(t, -0.13*256*math.Cos(angle), float64(sh.vy), 2)

		for range 30 {
			c.midTick().ship.x = sh.x // keep clear of the asteroid
			c.Hold(1, Up)
		}
		assert.InDelta(t, 1.89*256, math.Sqrt(float64(speedSquared(c.State().ship.body))), 0.11*256+1)
	}

	c := arena(t, "")
	c.ticks(5, Up)
	assert.Equal(t, 33*framesPerTick, c.WaitUntil(100, func(s *State) bool { return s.ship.vy == 0 }))
}

func TestAST1_ObjectsWrap(t *testing.T) {
	c := arena(t, "")
	s := c.field(func(s *State) {
		s.ship.body = bodyAt(point{60, 0}).moving(north, topSpeed)
		s.asteroids[0].body = bodyAt(point{135, 30}).moving(east, fixed.One)
		s.shots[0] = shotAt(1, 60, west)
		s.shots[1] = shotAt(100, 94, south)
	})
	assert.Equal(t, point{60, 94}, s.ship.pixel())
	assert.Equal(t, point{0, 30}, s.asteroids[0].pixel())
	assert.Equal(t, point{133, 60}, s.shots[0].pixel())
	assert.Equal(t, point{100, 2}, s.shots[1].pixel())
}

func TestAST2_OneShotAPress(t *testing.T) {
	c := arena(t, "")
	c.ticks(15, Fire)
	assert.Equal(t, 1, c.liveShots())
	assert.Equal(t, point{home.x, home.y - 15*4}.wrapped(), c.State().shots[0].pixel())
	c.ticks(2, 0)
	assert.Zero(t, c.liveShots(), "a shot lasts 16 ticks")
	for _, want := range []int{1, 2, 3, 4, 5, 5} {
		c.tap(Fire)
		assert.Equal(t, want, c.liveShots())
	}
}

func TestAST2_APressBetweenTicksCounts(t *testing.T) {
	c := arena(t, "")
	c.Wait(1)
	c.tap(Fire)
	assert.Equal(t, 1, c.liveShots())
}

func TestAST2_AutofireRepeats(t *testing.T) {
	c := arena(t, "autofire")
	c.ticks(15, Fire)
	assert.Equal(t, 3, c.liveShots())
	c.ticks(16, 0)
	assert.Zero(t, c.liveShots())
}

func TestAST3_SplitsAndScores(t *testing.T) {
	for z, want := range map[size]struct {
		points      int
		countBySize [4]int
	}{
		large:  {20, [...]int{none: 13, medium: 2, small: 1, large: 0}},
		medium: {50, [...]int{none: 13, small: 3, large: 0}},
		small:  {100, [...]int{none: 15, small: 1, large: 0}},
	} {
		c := arena(t, "", rock(z, 100, 20))
		s := c.field(func(s *State) { s.shots[0] = shotAt(96, 20, east) })
		assert.Equal(t, want.points, 10*int(s.scoreTens), z)
		assert.Equal(t, want.countBySize, countBySize(s), z)
		assert.Zero(t, c.liveShots())
	}
}

func TestAST3_ASplitMakesOneWhenSlotsAreFull(t *testing.T) {
	c := arena(t, "", append([]asteroid{rock(large, 100, 20)}, slices.Repeat([]asteroid{rock(small, 10, 85)}, 14)...)...)
	s := c.field(func(s *State) { s.shots[0] = shotAt(96, 20, east) })
	assert.Equal(t, [...]int{small: 15, medium: 1, large: 0}, countBySize(s))
}

func TestAST3_TwoShotsBreakAnAsteroidOnce(t *testing.T) {
	c := arena(t, "", rock(large, 100, 20))
	s := c.field(func(s *State) {
		s.shots[0] = shotAt(96, 20, east)
		s.shots[1] = shotAt(104, 20, west)
	})
	assert.EqualValues(t, 2, s.scoreTens)
	assert.Equal(t, 1, c.liveShots())
}

func TestAST4_SaucerComesOccasionallyAndAimsAtRandom(t *testing.T) {
	s := *arena(t, "").State()
	visits := 0
	quietTicks := 0
	aims := map[point]bool{}
	var m core.Meter
	for ; visits < 100; m = (core.Meter{}) {
		wasOut := s.saucer.live()
		s.saucerShot.fly(&m)
		s.moveSaucer(&m)
		switch {
		case wasOut:
			aims[point{int(s.saucerShot.vx), int(s.saucerShot.vy)}] = true
		case s.saucer.live():
			visits++
			assert.False(t, s.saucer.pixel().from(s.ship.pixel()).within(entryGapPixels-1))
		default:
			quietTicks++
		}
	}
	assert.InDelta(t, 500, quietTicks/visits, 100)
	assert.Len(t, aims, headings)
}

func TestAST4_SaucerIsWorth500(t *testing.T) {
	s := arena(t, "").field(func(s *State) {
		s.saucer = saucerAt(100, 20)
		s.shots[0] = shotAt(92, 20, east)
	})
	assert.EqualValues(t, 50, s.scoreTens)
	assert.False(t, s.saucer.live())
}

func TestAST4_SaucerIsDeadlyToTouch(t *testing.T) {
	s := arena(t, "").field(func(s *State) { s.saucer = saucerAt(home.x+6, home.y) })
	assert.EqualValues(t, 2, s.ships)
}

func TestAST5_HyperspaceGoesAnywhere(t *testing.T) {
	exits := map[point]bool{}
	for seed := range uint64(20) {
		c := newGame(t, "", seed)
		c.ticks(1, Down)
		assert.Equal(t, 10*framesPerTick, c.WaitUntil(30, func(s *State) bool { return s.ship.status != inHyperspace }))
		exits[c.State().ship.pixel()] = true
	}
	assert.Len(t, exits, 20)
}

func TestAST5_HyperspaceMayBeFatal(t *testing.T) {
	c := arena(t, "")
	c.ticks(1, Down)
	exit := c.State().ship.pixel()
	c.set(rock(large, exit.x, exit.y))
	c.ticks(9, 0)
	assert.EqualValues(t, 2, c.State().ships)
	assert.True(t, c.Reached["hyperspace-death"])
}

func TestAST6_LevelsBringMoreAsteroids(t *testing.T) {
	c := newGame(t, "", 1)
	for i, want := range []int{3, 3, 4, 4, 5, 5, 5} {
		s := c.State()
		assert.EqualValues(t, i+1, s.level)
		assert.Equal(t, [...]int{none: 16 - want, large: want}, countBySize(s))
		for _, a := range s.asteroids[:want] {
			assert.False(t, a.pixel().from(s.ship.pixel()).within(height/2-1), "they arrive far from the ship")
		}
		c.set(rock(small, 100, 20))
		c.field(func(s *State) {
			s.shots[0] = shotAt(96, 20, east)
			s.saucer = saucer{}
		})
		c.ticks(ticksBeforeLevel, 0)
	}
}

func TestAST7_ShipsAtTheStart(t *testing.T) {
	assert.EqualValues(t, 3, newGame(t, "", 1).State().ships)
	assert.EqualValues(t, 7, newGame(t, "ships=7", 1).State().ships)
}

func TestAST7_AShipForEach10000(t *testing.T) {
	for _, tc := range []struct {
		tens, wantTens   uint16
		ships, wantShips uint8
	}{
		{989, 999, 3, 3},
		{990, 1000, 3, 4},
		{1000, 1010, 4, 4},
		{1995, 2005, 4, 5},
		{65_530, 65_535, 68, 68},
	} {
		s := arena(t, "", rock(small, 100, 20)).field(func(s *State) {
			s.scoreTens = tc.tens
			s.ships = tc.ships
			s.shots[0] = shotAt(96, 20, east)
		})
		assert.Equal(t, tc.wantTens, s.scoreTens)
		assert.Equal(t, tc.wantShips, s.ships)
	}
}

func TestAST7_AHitPausesPlayAndResetsTheShip(t *testing.T) {
	c := arena(t, "", rock(large, 100, 20))
	frozen := c.field(func(s *State) {
		s.ship.body = bodyAt(point{100, 20})
		s.ship.heading = east
	}).asteroids
	c.ticks(pauseTicks, Up)
	assert.Equal(t, frozen, c.State().asteroids)
	c.ticks(1, 0)
	assert.Equal(t, ship{body: bodyAt(home)}, c.State().ship)
	assert.NotEqual(t, frozen, c.State().asteroids)
}

func TestAST7_RespawnWaitsForRoomButNotForEver(t *testing.T) {
	for gapPixels, wantTicks := range map[int]int{16: 1, 15: maxWaitTicks} {
		c := arena(t, "")
		c.crash()
		c.set(rock(large, home.x+8+gapPixels, home.y))
		c.WaitUntil(100, func(s *State) bool { return s.ship.status == waiting })
		assert.Equal(t, wantTicks*framesPerTick, c.WaitUntil(400, func(s *State) bool { return s.ship.live() }))
	}
}

func TestAST9_OverlappingObjectsKeepTheirPixels(t *testing.T) {
	first, second := rock(large, 100, 60), rock(large, 104, 63)
	want := arena(t, "", first).State().pixels
	other := arena(t, "", second).State().pixels
	for i := range want {
		want[i] |= other[i]
	}
	assert.Equal(t, want, arena(t, "", first, second).State().pixels)
}

func TestAST9_AHitShowsAnExplosion(t *testing.T) {
	c := arena(t, "")
	empty := c.State().pixels
	c.set(rock(small, 100, 60), rock(small, 10, 85))
	c.field(func(s *State) { s.shots[0] = shotAt(96, 60, east) })
	const belowStatus = 10 * rowBytes
	assert.NotEqual(t, empty[belowStatus:], c.State().pixels[belowStatus:])
	c.ticks(7, 0)
	assert.Equal(t, empty[belowStatus:], c.State().pixels[belowStatus:])
}

func TestAST10_InputComesAfterShotsMoveAndBeforeTheShipDoes(t *testing.T) {
	c := arena(t, "")
	c.field(func(s *State) {
		for i := range s.shots {
			s.shots[i] = shot{bodyAt(point{100, 20}), 2}
		}
	})
	c.ticks(1, Fire|Right|Up)
	s := c.State()
	assert.Equal(t, 1, c.liveShots(), "a slot freed on this tick is used")
	assert.Equal(t, drifted(bodyAt(home).moving(1, shotSpeed)), s.shots[0].body)
	assert.Positive(t, s.ship.vx)
	assert.Equal(t, home.y-1, s.ship.pixel().y)
}

func TestAST10_LevelCheckComesBeforeGameOver(t *testing.T) {
	c := arena(t, "ships=1")
	c.set(rock(small, 100, 20))
	s := c.field(func(s *State) {
		s.shots[0] = shotAt(96, 20, east)
		s.saucer = saucerAt(home.x, home.y)
	})
	assert.EqualValues(t, 2, s.level)
	assert.EqualValues(t, 10, s.scoreTens)
	assert.False(t, s.picture().Lit(home.x, home.y+2), "the picture shows the final state, without the ship")
	c.ticks(pauseTicks, 0)
	assert.Equal(t, gameOverScreen, c.State().screen)
}

func TestAST10_AnAbsentShipIsNotLive(t *testing.T) {
	for _, status := range []shipStatus{inHyperspace, waiting} {
		c := arena(t, "", rock(large, 100, 20))
		c.field(func(s *State) {
			s.ship.status = status
			s.ship.ticksLeft = 10
			s.asteroids[0] = rock(large, home.x, home.y)
		})
		c.tap(Fire | Up | Left)
		assert.EqualValues(t, 3, c.State().ships)
		assert.Zero(t, c.liveShots())
		assert.Equal(t, north, c.State().ship.heading)
		assert.False(t, c.Frame.Picture.Lit(home.x, home.y))
	}
}

func TestAST11_InitialsAreSavedInTheirSlotAndSurvivePowerOff(t *testing.T) {
	c := arena(t, "")
	c.finishWith(0x0123)
	require.Equal(t, initialsScreen, c.State().screen)
	for _, button := range []core.Buttons{Down, Right, Up, Left, Left, Down, Fire, Fire} {
		c.tap(button)
	}
	c.Hold(42, Up) // a press and three repeats
	c.tap(Fire)
	c.Run(1, core.Input{PowerCycle: true})

	assert.Equal(t, scores.Entry{Points: 0x0123, Initials: [3]byte{'Y', 'B', 'E'}}, c.State().table[0])
	want := bytes.Repeat([]byte{0xFF}, 1024)
	clear(want[50:100])
	copy(want[50:], "\x23\x01YBE")
	assert.Equal(t, want, c.EEPROM())
	assert.True(t, c.Reached["initials-survive"])
}

func TestAST11_OnlyTheTopTenAreAsked(t *testing.T) {
	c := arena(t, "")
	c.finishWith(0)
	assert.Equal(t, scoresScreen, c.State().screen)

	for tens, want := range map[uint16]screen{100: scoresScreen, 101: initialsScreen} {
		c = arena(t, "")
		for i := range places {
			c.State().table[i] = scores.Entry{Points: 100, Initials: [3]byte{'O', 'L', 'D'}}
		}
		c.finishWith(tens)
		assert.Equal(t, want, c.State().screen)
	}
}

func TestAST12_AShotsPitchFallsTo100Hz(t *testing.T) {
	c := arena(t, "")
	c.ticks(1, Fire)
	assert.EqualValues(t, 1400, c.Frame.Sound.Hz)
	assert.Equal(t, []uint16{1300, 1200, 1100, 1000, 900, 800, 700, 600, 500, 400, 300, 200, 100, 100, 100, 0}, c.pitches(16))
	assert.EqualValues(t, shotTicks-8, c.State().shots[0].ticksLeft, "play went on meanwhile")
}

func TestAST12_AnExplosionHasItsOwnEffect(t *testing.T) {
	c := arena(t, "", rock(small, 100, 20))
	c.field(func(s *State) { s.shots[0] = shotAt(96, 20, east) })
	assert.Equal(t, []uint16{130, 310, 110, 220}, c.pitches(4))
}

func TestAShotDoesNotCutOffTheExtraShipsJingle(t *testing.T) {
	c := arena(t, "", rock(small, 100, 20))
	c.field(func(s *State) {
		s.scoreTens = 990
		s.shots[0] = shotAt(96, 20, east)
	})
	c.ticks(1, Fire)
	assert.EqualValues(t, 1047, c.Frame.Sound.Hz)
}

func TestTitleAndScoresTakeTurns(t *testing.T) {
	c := powerOn(t, "", 1)
	assert.Equal(t, titleFrames, c.WaitUntil(1000, func(s *State) bool { return s.screen == scoresScreen }))
	assert.Equal(t, scoresFrames, c.WaitUntil(1000, func(s *State) bool { return s.screen == titleScreen }))
	c.tap(Down)
	assert.Equal(t, scoresScreen, c.State().screen)
	c.tap(Fire)
	assert.Equal(t, titleScreen, c.State().screen)
}

func TestTimeOnTheTitleDoesNotChangeTheGame(t *testing.T) {
	late := powerOn(t, "", 7)
	late.Wait(33)
	late.tap(Fire)
	late.WaitUntil(100, func(s *State) bool { return s.asteroidCount > 0 })
	assert.Equal(t, newGame(t, "", 7).State().play, late.State().play)
}

func TestBotsReachEveryGoal(t *testing.T) {
	if testing.Short() {
		t.Skip("plays several whole games")
	}
	c := powerOn(t, "", 1)
	c.PlayUntil("expert", 20_000, func(s *State) bool { return s.level == 6 })
	c.PlayUntil("daredevil", 200_000, func(*State) bool { return len(c.Reached) == len(goals()) })
	assert.ElementsMatch(t, core.Names(c.Spec().Goals), slices.Collect(maps.Keys(c.Reached)))
}

func TestLandmarksFollowProgress(t *testing.T) {
	c := arena(t, "", rock(large, 100, 20))
	start := c.Landmarks(nil)[0]
	c.field(func(s *State) { s.shots[0] = shotAt(96, 20, east) })
	afterHit := c.Landmarks(nil)[0]
	assert.Greater(t, afterHit.Score, start.Score)
	c.crash()
	afterDeath := c.Landmarks(nil)[0]
	assert.Less(t, afterDeath.Score, start.Score)
	assert.NotEqual(t, start.Key, afterDeath.Key, "fewer asteroids are left")
}

func TestLandmarksLeadToTheSaucer(t *testing.T) {
	c := arena(t, "")
	alone := c.Landmarks(nil)
	c.field(func(s *State) { s.saucer = saucerAt(20, 20) })
	far := c.Landmarks(nil)
	require.Len(t, far, len(alone)+2, "one for the saucer and one for its shot")
	c.field(func(s *State) { s.saucer = saucerAt(home.x-20, home.y) })
	assert.NotEqual(t, far[len(alone)].Key, c.Landmarks(nil)[len(alone)].Key)
}
