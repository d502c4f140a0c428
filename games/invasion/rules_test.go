package invasion

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

func TestINV1_TheMeanOfEightSamplesPlacesTheShip(t *testing.T) {
	c := newGame(t, "")
	for _, c.sample = range []uint16{0, 1023, 0, 1023, 100, 100, 100} {
		c.hold(1, 0)
		require.EqualValues(t, 75, c.State().shipX, "the ship waits for the eighth sample")
	}
	c.sample = 54
	c.hold(1, 0)
	assert.EqualValues(t, 50-11, c.State().shipX, "a mean of 300 scales to 50")

	c.sample = 900
	c.hold(8, 0)
	assert.EqualValues(t, 151-11, c.State().shipX, "a nearer hand moves it right")
}

func TestINV2_TheShipIsClampedAndNeverWraps(t *testing.T) {
	c := newGame(t, "")
	for sample, x := range map[uint16]uint8{0: 0, 65: 0, 71: 0, 72: 1, 940: 146, 941: 147, 1023: 147} {
		c.sample = sample
		c.hold(8, 0)
		assert.Equal(t, x, c.State().shipX, "sample %d", sample)
		assert.True(t, c.Frame.Picture.Lit(int(x), screenHeight-2), "its left wing is at the bottom")
	}
	assert.Less(t, shipArt.Width(), cellWidth)
	assert.True(t, c.Reached["left-clamp"] && c.Reached["right-clamp"])
}

func TestINV3_AChangeCountsAfterTwoFrames(t *testing.T) {
	c := newGame(t, "")
	c.hold(2, 0)
	c.hold(1, Switch)
	c.hold(1, 0)
	c.hold(1, Switch)
	assert.Equal(t, gun, c.State().weapon, "single frames are bounces")
	assert.True(t, c.Reached["bounce-rejected"])
	c.hold(1, Switch)
	assert.Equal(t, rocket, c.State().weapon)
	c.hold(1, 0)
	c.hold(5, Switch)
	assert.Equal(t, rocket, c.State().weapon, "a one-frame release is a bounce too")
	c.press(Switch)
	assert.Equal(t, gun, c.State().weapon)
}

func TestINV4_EveryFourthRowIsRandom(t *testing.T) {
	s := State{random: 1}
	kinds := map[cell]bool{}
	require.Len(t, s.rows, 11)
	require.Len(t, s.rows[0], 8)
	for n := 1; n <= 600; n++ {
		before := s.rows
		s.descend(new(core.Meter))
		require.Equal(t, before[:10], s.rows[1:])
		require.Equal(t, n%4 == 0, s.rows[0] != row{}, "descent %d", n)
		for _, c := range s.rows[0] {
			kinds[c] = true
		}
	}
	assert.Len(t, kinds, 5)
}

func TestINV5_TheShipStirsTheGeneratorAndEveryRowHasAGap(t *testing.T) {
	var meter core.Meter
	left, right := State{random: 7, shipX: 10}, State{random: 7, shipX: 11}
	first := left.randomRow(&meter)
	assert.NotEqual(t, first, right.randomRow(&meter))
	assert.NotEqual(t, first, left.randomRow(&meter), "a still ship gets new rows")
	for range 2000 {
		require.Contains(t, left.randomRow(&meter), gap)
	}
}

func TestINV6_PaceFallsFrom40To20(t *testing.T) {
	c := newGame(t, "")
	for descents := range 176 {
		was := c.State().descents
		frames := c.PlayUntil("expert", 50, func(s *State) bool {
			s.rows = [rowCount]row{}
			return s.descents != was
		})
		require.Equal(t, max(40-descents/8, 20), frames, "after %d descents", descents)
	}
	assert.True(t, c.Reached["pace-20"])
}

func TestINV7_TheGunIsCappedButNeverRunsOut(t *testing.T) {
	c := newGame(t, "")
	for n := 1; n <= 8; n++ {
		c.press(Fire)
		assert.Equal(t, min(n, 6), shotsFlying(c.State()))
	}
	c.WaitUntil(240, noShots)
	c.press(Fire)
	assert.Equal(t, 1, shotsFlying(c.State()))
}

func TestINV7_TheRocketReloadsIn60Frames(t *testing.T) {
	for apartFrames, rockets := range map[int]int{59: 1, 60: 2} {
		c := newGame(t, "")
		c.press(Switch)
		c.press(Fire)
		c.Wait(apartFrames - 4)
		c.press(Fire)
		assert.Equal(t, rockets, shotsFlying(c.State()), "%d frames apart", apartFrames)
		assert.Equal(t, rocket, c.State().shots[firstSlot(rocket)].weapon)
	}
}

func TestINV7_RocketsNeverLackASlot(t *testing.T) {
	c := newGame(t, "")
	c.arm(rocket)
	for range 8 {
		c.press(Fire)
		require.Equal(t, effects[rocketEffect][0].Hz, c.Frame.Sound.Hz)
		for range 56 {
			c.State().rows = [rowCount]row{}
			c.State().incoming = row{}
			c.Wait(1)
		}
	}
}

func TestINV8_ShotsRise11PixelsEvery15Or16Frames(t *testing.T) {
	for w, period := range map[weapon]int{gun: 15, rocket: 16} {
		c := newGame(t, "")
		c.arm(w)
		c.press(Fire)
		for range 5 {
			y := c.State().shots[firstSlot(w)].y
			assert.Equal(t, period, c.WaitUntil(20, func(s *State) bool { return s.shots[firstSlot(w)].y != y }))
			assert.Equal(t, y-11, c.State().shots[firstSlot(w)].y)
		}
	}
}

func TestINV9_WhatEachWeaponDestroys(t *testing.T) {
	left := map[weapon]map[cell]cell{
		gun:    {glass: gap, weakMonster: gap, strongMonster: strongMonster, stone: stone},
		rocket: {glass: gap, weakMonster: gap, strongMonster: gap, stone: stone},
	}
	for w := range left {
		for target, want := range left[w] {
			name := fmt.Sprintf("%v-%v", w, target)
			t.Run(name, func(t *testing.T) {
				c := newGame(t, "")
				c.arm(w)
				c.put(target, 8, restLane)
				c.press(Fire)
				c.WaitUntil(32, noShots)
				assert.Equal(t, want, c.State().rows[c.State().descents][restLane])
				assert.True(t, c.Reached[name])
			})
		}
	}
}

// Every phase of the two clocks is tried, so shot and row sometimes move in the same frame.
func TestINV9_AShotLandsOnTheFrameThatItFirstTouches(t *testing.T) {
	for delay := range slowestPaceFrames {
		c := newGame(t, "")
		c.put(glass, 4, restLane)
		c.Wait(delay)
		c.press(Fire)
		c.WaitUntil(200, func(s *State) bool {
			touching := int(s.shots[0].y) < rowTop(int(s.descents))+objectHeight
			require.False(t, s.shots[0].flying && touching, "delay %d", delay)
			return noShots(s)
		})
		require.Equal(t, row{}, c.State().rows[c.State().descents], "delay %d", delay)
	}
}

func TestINV10_ACrashBlinksTheRowAndStandsFor40Frames(t *testing.T) {
	c := newGame(t, "")
	c.put(glass, shipRow-1, 0)
	c.put(weakMonster, shipRow-1, restLane)
	c.WaitUntil(40, on(crashed))
	assert.EqualValues(t, 2, c.State().lives)

	blinks := 0
	wasLit := true
	for range 39 {
		c.hold(1, Fire|Switch)
		lit := c.Frame.Picture.Lit(objectLeft(0), shipTop)
		if lit && !wasLit {
			blinks++
		}
		wasLit = lit
		require.Equal(t, crashed, c.State().screen)
	}
	assert.Equal(t, 3, blinks)
	c.Wait(1)
	assert.Equal(t, playing, c.State().screen)
	assert.Equal(t, row{}, c.State().rows[shipRow])
	assert.Zero(t, c.State().waitedFrames)
}

func TestINV10_TheShipIsCheckedAtItsNewPlaceAlone(t *testing.T) {
	// The object in lane 2 covers x from 42 to 57.
	for x, lives := range map[int]uint8{0: 3, 29: 3, 30: 2, 57: 2, 58: 3} {
		c := newGame(t, "")
		c.put(stone, shipRow, 2)
		c.moveTo(x)
		assert.Equal(t, lives, c.State().lives, "x %d", x)
	}
}

func TestINV11_PointsComeFromKillsAndTime(t *testing.T) {
	for target, points := range map[cell]uint16{glass: 5, weakMonster: 10, strongMonster: 25, stone: 0} {
		c := newGame(t, "")
		c.arm(rocket)
		c.put(target, 9, restLane)
		c.press(Fire)
		c.WaitUntil(16, noShots)
		assert.Equal(t, points, c.State().score, target)
	}
	c := newGame(t, "")
	assert.Equal(t, 180, c.WaitUntil(200, func(s *State) bool { return s.score == 3 }))
	c.State().score = 65534
	c.Wait(120)
	assert.EqualValues(t, 65535, c.State().score, "the score saturates")
}

func TestINV11_GameOverKeepsTheHighScoreAndFireRestarts(t *testing.T) {
	c := newGame(t, "")
	c.State().score = 500
	c.lose()
	require.Equal(t, gameOver, c.State().screen)
	assert.EqualValues(t, 502, c.State().highScore)

	c.press(Fire)
	assert.True(t, c.Reached["restart"])
	assert.Zero(t, c.State().score)
	c.lose()
	assert.EqualValues(t, 502, c.State().highScore, "a worse game leaves it")
	c.press(Switch)
	assert.Equal(t, title, c.State().screen)
	c.cyclePower()
	assert.EqualValues(t, 502, c.State().highScore, "so does a power cycle")
}

func TestINV11_AnErasedOrInvalidHighScoreIsZero(t *testing.T) {
	c := powerOn(t, "")
	assert.Zero(t, c.State().highScore)
	c.State().eeprom = [...]byte{1, 2, 'A', '?', 'A'}
	c.cyclePower()
	assert.Zero(t, c.State().highScore)
}

func TestINV12_EachEventHasItsOwnShortEffect(t *testing.T) {
	shoot := func(w weapon, target cell) func(*console) {
		return func(c *console) {
			c.arm(w)
			c.put(target, 9, restLane)
			c.press(Fire)
			if target != gap {
				c.WaitUntil(16, noShots)
			}
		}
	}
	heard := map[uint16]bool{}
	for name, event := range map[string]struct {
		cause func(*console)
		notes int
	}{
		"gun":    {shoot(gun, gap), 2},
		"rocket": {shoot(rocket, gap), 3},
		"hit":    {shoot(gun, glass), 3},
		"glance": {shoot(gun, stone), 2},
		"crash":  {(*console).crash, 4},
	} {
		c := newGame(t, "")
		event.cause(c)
		heard[c.Frame.Sound.Hz] = true
		onsets, frames := listen(c)
		assert.Len(t, onsets, event.notes, name)
		assert.True(t, frames >= 5 && frames <= 15, "%s lasts %d frames", name, frames)
		for i := 1; i < len(onsets); i++ {
			assert.Contains(t, []int{2, 3}, onsets[i]-onsets[i-1], name)
		}
	}
	assert.Len(t, heard, 5)
}

// listen returns when each note of the sounding effect starts, and how long it all lasts.
func listen(c *console) (onsets []int, frames int) {
	for last := uint16(0); c.Frame.Sound.Hz != 0 && frames < 60; frames++ {
		if c.Frame.Sound.Hz != last {
			onsets = append(onsets, frames)
			last = c.Frame.Sound.Hz
		}
		c.Wait(1)
	}
	return onsets, frames
}
