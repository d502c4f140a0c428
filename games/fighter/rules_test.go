package fighter

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/gametest"
	"github.com/vblank/vblank/games/internal/rng"
)

func TestFTR1_EachAxisIsReadOnceInFourFrames(t *testing.T) {
	for phase, want := range [][2]zone{{}, {fast, still}, {}, {still, -fast}} {
		c := gametest.Start(t, Game(), "", 1)
		c.Wait(4 + phase)
		c.Run(1, tilted(300, -300))
		for range 4 {
			assert.Equal(t, want, [2]zone{c.State().tilt[0].zone, c.State().tilt[1].zone}, "phase %d", phase)
			c.Wait(1)
		}
		assert.Zero(t, c.State().tilt[0].zone|c.State().tilt[1].zone)
	}
}

func TestFTR2_TheFirstReadingCountsAsLevel(t *testing.T) {
	c := gametest.Start(t, Game(), "", 1)
	for _, askew := range []core.Input{tilted(200, -100), tilted(-200, 100)} {
		askew.Buttons = D
		askew.PowerCycle = true
		c.Run(1, askew)
		askew.PowerCycle = false
		c.Run(60, askew)
		require.Equal(t, playing, c.State().screen)
		assert.Equal(t, point{startX, startY}, c.State().fighter.point)
		c.Wait(12)
		assert.NotEqual(t, int16(startX), c.State().fighter.x)
		assert.NotEqual(t, int16(startY), c.State().fighter.y)
	}
}

func TestFTR3_FiveZonesOnEachAxis(t *testing.T) {
	pixelsIn12Frames := map[int]int16{-512: -6, -192: -6, -191: -4, -64: -4, -63: 0, 63: 0, 64: 4, 191: 4, 192: 6, 511: 6}
	for x, dx := range pixelsIn12Frames {
		for y, dy := range pixelsIn12Frames {
			st := scene{fighter: point{60, 50}}.stage(t)
			st.run(6, tilted(x, y))
			from := st.State().fighter.point
			st.run(12, tilted(x, y))
			assert.Equal(t, point{from.x + dx, from.y + dy}, st.State().fighter.point, "tilt %d, %d", x, y)
		}
	}
}

func TestFTR4_CountersSetTheSpeeds(t *testing.T) {
	var c counter
	var moves []bool
	for range 6 {
		moves = append(moves, c.due(2, true, new(core.Meter)))
	}
	assert.Equal(t, []bool{false, false, true, false, false, true}, moves)

	st := scene{fighter: point{60, 80}, monsters: []point{{10, 10}}, asteroids: []point{{100, 10}}}.stage(t)
	st.run(8, firing)
	st.run(4, tilted(slowTilt, 0))
	from := *st.State()
	st.run(24, tilted(slowTilt, 0))
	to := st.State()
	assert.Equal(t, []int16{24, 8, 6, 4}, []int16{
		from.bullets[0].y - to.bullets[0].y, to.fighter.x - from.fighter.x,
		to.monsters[0].y - from.monsters[0].y, to.asteroids[0].y - from.asteroids[0].y,
	})
}

func TestFTR5_OneDrawAFrameAndMovingInXReseeds(t *testing.T) {
	for in, reseeds := range map[core.Input]bool{level: false, firing: false, tilted(0, -300): false, tilted(300, 0): true} {
		c := started(t, "")
		want := c.State().random
		for range 50 {
			want.Next(new(core.Meter))
		}
		c.Run(50, in)
		assert.Equal(t, reseeds, want != c.State().random, "%v", in)
	}
}

func TestFTR6_ADrawThatNamesAFreeSlotFillsIt(t *testing.T) {
	for wave, rarity := range waves {
		var asteroids [maxAsteroids]int
		var monsters [maxMonsters]int
		s := new(State)
		f := newFrame(s)
		for seed := 1; seed <= math.MaxUint16; seed++ {
			s.random = rng.Generator(seed)
			s.score = uint16(wave * pointsPerWave)
			s.fighter.point = point{startX, startY}
			s.asteroids = [maxAsteroids]asteroid{0: {point: point{1, 80}, live: true}}
			s.monsters = [maxMonsters]monster{0: {point: point{100, 80}, live: true}}
			f.spawn()
			tally(asteroids[:], func(i int) bool { return s.asteroids[i].live && s.asteroids[i].y != 80 })
			tally(monsters[:], func(i int) bool { return s.monsters[i].live && s.monsters[i].y != 80 })
		}
		assert.Zero(t, asteroids[0]+monsters[0], "an occupied slot is left alone")
		for _, n := range asteroids[1:] {
			assert.InDelta(t, math.MaxUint16/int(rarity.asteroid), n, 1)
		}
		for _, n := range monsters[1:] {
			assert.InEpsilon(t, math.MaxUint16/int(rarity.monster), n, 0.02)
		}
	}
}

func tally(counts []int, holds func(int) bool) {
	for i := range counts {
		if holds(i) {
			counts[i]++
		}
	}
}

func TestFTR7_SlotsMoveOnTheirOwnParity(t *testing.T) {
	st := scene{fighter: point{60, 90}, monsters: []point{{30, 10}, {80, 10}}, asteroids: []point{{1, 10}, {110, 10}}}.stage(t)
	moves := 0
	for range 24 {
		from := *st.State()
		st.run(1, level)
		for slot, to := 0, st.State(); slot < 2; slot++ {
			if to.monsters[slot].y != from.monsters[slot].y || to.asteroids[slot].y != from.asteroids[slot].y {
				assert.Equal(t, slot, int(to.tick%2))
				moves++
			}
		}
	}
	assert.Greater(t, moves, 10)

	full := counter(2)
	assert.False(t, full.due(2, false, new(core.Meter)))
	assert.True(t, full.due(2, true, new(core.Meter)), "a full counter waits")
}

func TestFTR8_Asteroids(t *testing.T) {
	t.Run("a move redraws only the caps", func(t *testing.T) {
		s := scene{fighter: point{100, 80}, asteroids: []point{{16, 20}}}.stage(t).State()
		f := newFrame(s)
		f.canvas.Clear()
		f.descend(&s.asteroids[0])
		for row := range asteroidSize {
			assert.Equal(t, row < 3 || row >= 13, f.litIn(box{16, 21 + int16(row), asteroidSize, 1}), "row %d", row)
		}
	})
	t.Run("they fall straight out of the field", func(t *testing.T) {
		st := scene{fighter: point{100, 80}, asteroids: []point{{16, -7}}}.stage(t)
		require.True(t, st.until(level, func(s *State) bool { return !s.asteroids[0].live }))
		assert.Equal(t, point{16, fieldBottom}, st.State().asteroids[0].point)
	})
	t.Run("a spawn needs clear space", func(t *testing.T) {
		const draw = 39 // names x = 40
		for name, sc := range map[string]scene{
			"clear":    {fighter: point{100, 80}},
			"fighter":  {fighter: point{44, 20}},
			"monster":  {fighter: point{100, 80}, monsters: []point{{44, 10}}},
			"asteroid": {fighter: point{100, 80}, asteroids: []point{{50, 0}}},
		} {
			s := sc.stage(t).State()
			newFrame(s).spawnAsteroid(&s.asteroids[1], draw)
			assert.Equal(t, name == "clear", s.asteroids[1].live, name)
		}
	})
	t.Run("they crush monsters unscored", func(t *testing.T) {
		st := scene{fighter: point{100, 80}, asteroids: []point{{16, 20}}, monsters: []point{{12, 36}, {24, 36}}}.stage(t)
		st.State().asteroids[0].counter = asteroidRate
		st.run(2, level)
		assert.False(t, st.State().monsters[0].live || st.State().monsters[1].live)
		assert.Zero(t, st.State().score)
		assert.True(t, st.Reached["monster-crushed"])
	})
}

func TestFTR9_Monsters(t *testing.T) {
	t.Run("they enter at the top", func(t *testing.T) {
		for draw := range uint16(300) {
			s := State{fighter: fighter{point: point{startX, startY}}}
			newFrame(&s).spawnMonster(&s.monsters[0], draw)
			require.True(t, s.monsters[0].live)
			require.True(t, box{1, 8, 126, 30}.holds(s.monsters[0].box()))
		}
	})
	t.Run("they chase from every side", func(t *testing.T) {
		for _, from := range []point{{10, 10}, {60, 10}, {110, 10}, {10, 50}, {110, 50}, {30, 70}, {60, 70}, {90, 70}} {
			st := scene{fighter: point{60, 50}, monsters: []point{from}}.stage(t)
			assert.True(t, st.until(level, on(exploding)), "from %v", from)
		}
	})
	t.Run("they enter no wall or lit pixel", func(t *testing.T) {
		f := newFrame(scene{fighter: point{120, 80}}.stage(t).State())
		f.drawBullet(point{48, 42}, core.White)
		assert.False(t, f.canStep(box{40, 40, 8, 8}, 1, 0))
		assert.True(t, f.canStep(box{39, 40, 8, 8}, 1, 0))
		assert.False(t, f.canStep(box{119, 40, 8, 8}, 1, 0))
		assert.False(t, f.canStep(box{1, 40, 8, 8}, -1, 0))
		assert.False(t, f.canStep(box{40, 8, 8, 8}, 0, -1))
	})
	t.Run("they leave at the bottom", func(t *testing.T) {
		st := scene{fighter: point{100, 20}, monsters: []point{{20, 91}}}.stage(t)
		st.run(4, level)
		assert.False(t, st.State().monsters[0].live)
		assert.True(t, st.Reached["monster-leaves"])
	})
}

func TestFTR10_MonstersClimbDuckAndGiveUp(t *testing.T) {
	t.Run("climb", func(t *testing.T) {
		st := scene{fighter: point{90, 40}, monsters: []point{{32, 40}}, asteroids: []point{{40, 34}}}.stage(t)
		st.run(24, level)
		assert.Equal(t, point{32, 34}, st.State().monsters[0].point)
		require.True(t, st.until(level, func(s *State) bool { return s.monsters[0].x == 40 }))
		assert.Less(t, st.State().monsters[0].y, st.State().asteroids[0].y, "it passes over the top")
	})
	t.Run("duck", func(t *testing.T) {
		st := scene{fighter: point{100, 40}, monsters: []point{{42, 40}}, asteroids: []point{{40, 24}}}.stage(t)
		st.run(4, level)
		assert.Equal(t, point{43, 41}, st.State().monsters[0].point)
		assert.True(t, st.Reached["monster-ducks"])
	})
	t.Run("give up", func(t *testing.T) {
		for from, givesUp := range map[point]bool{{60, 44}: true, {53, 44}: true, {66, 44}: true, {60, 43}: false, {52, 44}: false, {67, 44}: false} {
			st := scene{fighter: point{60, 20}, monsters: []point{from}}.stage(t)
			st.run(200, level)
			assert.Equal(t, givesUp, st.Reached["monster-leaves"], "from %v", from)
		}
	})
}

func TestFTR11_Bullets(t *testing.T) {
	st := scene{fighter: point{60, 90}}.stage(t)
	st.run(2, firing)
	for y := 80; y < 90; y++ {
		assert.Equal(t, y >= 84 && y <= 88, st.Frame.Picture.Lit(63, y), "row %d", y)
	}
	st.run(70, firing)
	assert.Equal(t, 3, st.State().bulletsInFlight())
	require.True(t, st.until(level, func(s *State) bool { return !s.bullets[0].live }))
	assert.Equal(t, point{63, fieldTop}, st.State().bullets[0].point)

	st = scene{fighter: point{60, 90}, asteroids: []point{{56, 20}}}.stage(t)
	st.run(2, firing)
	require.True(t, st.until(level, func(s *State) bool { return !s.bullets[0].live }))
	assert.Equal(t, st.State().asteroids[0].box().bottom(), st.State().bullets[0].y)
	assert.Zero(t, st.State().score)
}

func TestFTR12_OnlyABulletFromBeneathKills(t *testing.T) {
	t.Run("anywhere on the underside", func(t *testing.T) {
		for x := int16(55); x <= 64; x++ {
			for _, y := range []int16{20, 70} {
				st := scene{fighter: point{60, 80}, monsters: []point{{x, y}}}.stage(t)
				st.State().monsters[0].behaviour = leaving // keeps it in its column
				st.run(2, firing)
				st.run(60, level)
				assert.Equal(t, x >= 56 && x <= 63, st.State().score == 1, "at %d, %d", x, y)
			}
		}
	})
	t.Run("a monster keeps off what is lit", func(t *testing.T) {
		st := scene{fighter: point{44, 90}, monsters: []point{{44, 20}}, asteroids: []point{{40, 31}}}.stage(t)
		for range 100 {
			st.run(1, level)
			require.Positive(t, gap(st.State().monsters[0].box(), st.State().asteroids[0].box()))
		}
	})
	t.Run("the fighter or a monster beneath is no hit", func(t *testing.T) {
		st := scene{fighter: point{60, 80}, monsters: []point{{60, 52}, {60, 60}}}.stage(t)
		require.True(t, st.until(level, on(exploding)))
		assert.True(t, st.State().monsters[0].live && st.State().monsters[1].live)
		assert.Zero(t, st.State().score)
	})
}

func TestFTR13_EveryContactIsACrashAndNothingElse(t *testing.T) {
	for x := int16(40); x <= 70; x++ {
		for y := int16(30); y <= 60; y++ {
			for _, hazard := range []box{{x, y, 8, 8}, {x, y, 16, 16}} {
				s := State{fighter: fighter{point: point{60, 50}}}
				s.monsters[0] = monster{point: point{x, y}, live: hazard.width == 8}
				s.asteroids[0] = asteroid{point: point{x, y}, live: hazard.width == 16}
				(*redraw)(&s.pixels).addObjects(&s)
				for way := range zone(9) {
					s.tilt[axisX].zone, s.tilt[axisY].zone = way%3-1, way/3-1
					if touching := gap(hazard, s.fighter.box()) <= 0; touching != newFrame(&s).crashed() {
						t.Fatalf("%v touches: %v, flying way %d", hazard, touching, way)
					}
				}
			}
		}
	}

	st := scene{fighter: point{10, 50}}.stage(t)
	for _, in := range []core.Input{tilted(-300, -300), level, tilted(300, 300), level} {
		in.Buttons = Fire
		st.run(250, in)
	}
	assert.Equal(t, playing, st.State().screen, "walls and bullets are harmless")
	assert.Equal(t, point{120, 92}, st.State().fighter.point)
}

func TestFTR14_OnlyChangedDigitsAreRedrawn(t *testing.T) {
	for old, want := range map[uint16]string{1234: "   5", 1239: "  40", 1299: " 300", 1999: "2000", maxScore: ""} {
		s := scene{score: old, fighter: point{60, 80}, monsters: []point{{20, 20}}}.stage(t).State()
		f := newFrame(s)
		f.canvas.Clear()
		f.strike(20, 27)

		var expected State
		newFrame(&expected).canvas.Text(scoreLeft, statusTop, core.SmallFont, want, core.White)
		assert.True(t, expected.picture().Equal(s.picture()), "from %d", old)
	}
}

func TestFTR15_CrashesCostLivesUntilGameOver(t *testing.T) {
	c := scene{score: 7, fighter: point{60, 80}}.stage(t).console
	for lives := uint8(3); lives > 0; lives-- {
		c.WaitUntil(3000, on(exploding))
		assert.Equal(t, lives, c.State().lives)
		pictures := map[string]bool{}
		c.WaitUntil(40, func(s *State) bool {
			pictures[string(s.pixels[:])] = true
			return s.screen == whitening
		})
		assert.Len(t, pictures, 1+len(blastArt))
		assert.Equal(t, 20, c.WaitUntil(20, on(clearing)))
		assert.NotContains(t, c.Frame.Picture.String(), ".")
		c.Wait(19)
		assert.Contains(t, c.Frame.Picture.String(), "#")
		c.Wait(1)
		assert.NotContains(t, c.Frame.Picture.String(), "#")
		c.Wait(1)
	}
	c.Hold(300, Fire)
	assert.Equal(t, gameOver, c.State().screen)
	assert.Equal(t, uint16(7), c.State().score)

	c.Hold(23, D)
	s := c.State()
	assert.Equal(t, playing, s.screen)
	assert.Equal(t, []int{0, 7, 3}, []int{int(s.score), int(s.best), int(s.lives)})
}
