package breakout

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

func TestBRK1_TitleThenMenuThenGame(t *testing.T) {
	c := powerOn(t, "", 1)
	c.Wait(1)
	assert.True(t, c.shows(40, 46, core.LargeFont, "BREAKOUT"))
	assert.Equal(t, 120, c.WaitUntil(200, on(menu)))

	c.tilt(4, levelSample, 1023)
	assert.Equal(t, cooperative, c.State().duoMode, "player 2 has no say in a game for one")
	c.tilt(4, 1023, levelSample)
	assert.True(t, c.shows(22, playersY, core.LargeFont, "PLAYERS: < 2 >"))
	for _, step := range []struct {
		sample uint16
		want   mode
	}{{0, cooperative}, {1023, competitive}, {1023, knockout}, {1023, knockout}, {0, competitive}} {
		c.tilt(10, levelSample, step.sample)
		c.tilt(2, levelSample, levelSample)
		assert.True(t, c.shows(19, modeY, core.LargeFont, modeNames[step.want]), "%v", step)
	}

	c.tilt(2, 0, levelSample)
	assert.True(t, c.shows(19, modeY, core.LargeFont, "               "))
	c.WaitUntil(menuFrames, on(playing))
	assert.Equal(t, solo, c.State().mode)
}

func TestBRK2_SensorsAreReadOnAlternateFrames(t *testing.T) {
	c := powerOn(t, "", 1)
	c.tilt(1, 1023, 1023)
	assert.Equal(t, [2]int8{5, 0}, c.State().tilts)
	c.tilt(1, 0, 0)
	assert.Equal(t, [2]int8{5, -5}, c.State().tilts)
	c.tilt(1, 0, 1023)
	assert.Equal(t, [2]int8{-5, -5}, c.State().tilts)
}

func TestBRK3_CellsMapToPixelsAndBack(t *testing.T) {
	var s State
	for y := range height {
		for x := range width {
			at, _ := s.brickAt(x, y)
			if image.Pt(x, y).In(image.Rect(4, 14, 4+14*8, 14+4*8)) {
				require.Equal(t, cell{uint8(y-14) / 8, uint8(x-4) / 8}, at)
			} else {
				require.True(t, at.row >= rows || at.column >= columns, "(%d, %d)", x, y)
			}
		}
	}
	picture := withBricks(t, solo, map[cell]kind{{3, 13}: plain}, parked).State().picture()
	assert.Equal(t, []bool{true, false, false}, []bool{picture.Lit(108, 38), picture.Lit(107, 38), picture.Lit(108, 37)})
}

func TestBRK4_EachKindHasItsNumberAndLook(t *testing.T) {
	assert.Equal(t, []kind{0, 1, 2, 3, 4, 5, 6}, []kind{empty, plain, secondBall, lengthener, doubler, unbreakable, extraLife})
	for a := plain; a < kinds; a++ {
		for b := range a {
			assert.NotEqual(t, tiles[a], tiles[b])
		}
	}
}

func TestBRK5_HitsEmptyBreakableCells(t *testing.T) {
	c := withBricks(t, solo, map[cell]kind{target: unbreakable}, underTarget)
	c.Wait(1)
	assert.Equal(t, unbreakable, c.State().grid[2][5])

	c = withBricks(t, solo, map[cell]kind{target: plain}, underTarget)
	c.Wait(1)
	assert.Equal(t, empty, c.State().grid[2][5])
	assert.EqualValues(t, 1, c.State().bricks)

	c.arrange(func(s *State) { s.balls[0] = flying(6, 22, 0, -1) })
	c.Wait(1 + pauseFrames)
	assert.EqualValues(t, 1, c.State().level)
	assert.Zero(t, c.Frame.Picture.Width, "a level loads with video off")
}

func TestBRK6_LevelsArePresetWithAFewRandomSpecials(t *testing.T) {
	require.Len(t, levels, 10)
	f := frame{State: new(State), Output: new(core.Output)}
	for level, art := range levels {
		layouts := map[[rows][columns]kind]bool{}
		seen := map[kind]bool{}
		for range 20 {
			f.level = uint8(level)
			f.layBricks()
			layouts[f.grid] = true
			for row := range rows {
				for column, k := range f.grid[row] {
					seen[k] = true
					require.Equal(t, art[row][column] == '#', k == unbreakable)
					require.Equal(t, art[row][column] == '.', k == empty)
				}
			}
			require.Contains(t, []int{1, 2, 3, 4}, int(f.bricks)-countOf(f.State, plain))
		}
		assert.Greater(t, len(layouts), 15)
		assert.True(t, seen[secondBall] && seen[lengthener] && seen[doubler] && seen[extraLife])
	}
}

func TestBRK6_NoLevelEnclosesABreakableBrick(t *testing.T) {
	grid := image.Rect(0, 0, columns, rows)
	for level, art := range levels {
		reached := map[image.Point]bool{}
		var flood func(image.Point)
		flood = func(p image.Point) {
			if reached[p] || !p.In(grid.Inset(-1)) || p.In(grid) && art[p.Y][p.X] == '#' {
				return
			}
			reached[p] = true
			for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
				flood(p.Add(step))
			}
		}
		flood(image.Pt(0, rows))
		for row := range rows {
			for column, held := range art[row] {
				assert.True(t, held != 'o' || reached[image.Pt(column, row)], "level %d, cell (%d, %d)", level+1, row, column)
			}
		}
	}
}

func TestBRK7_BallMovesByItsVelocityWithinACap(t *testing.T) {
	c := withBricks(t, solo, nil, ball{inPlay: true, x: 0x4000, y: 0x4000, vx: 0x55, vy: -0xB0})
	c.Wait(10)
	b := c.State().balls[0]
	assert.Equal(t, [2]fixed.Num{0x4000 + 10*0x55, 0x4000 - 10*0xB0}, [2]fixed.Num{b.x, b.y})

	c = withBricks(t, solo, nil, flying(72, 93, 1, 1))
	c.Wait(1)
	assert.Equal(t, flying(73, 93, 1, -1), c.State().balls[0])
}

func TestBRK8_Reflections(t *testing.T) {
	for name, test := range map[string]struct {
		ball   ball
		vx, vy int
	}{
		"brick's left":   {flying(43, 33, 1, 1), -1, 1},
		"brick's right":  {flying(52, 33, -1, 1), 1, 1},
		"brick's top":    {flying(47, 29, 1, 1), 1, -1},
		"brick's bottom": {flying(47, 38, 1, -1), 1, 1},
		"brick's corner": {flying(43, 38, 1, -1), -1, 1},
		"left wall":      {flying(1, 60, -1, 1), 1, 1},
		"right wall":     {flying(126, 60, 1, 1), -1, 1},
		"top wall":       {flying(60, 10, 1, -1), 1, 1},
		"field's corner": {flying(126, 10, 1, -1), -1, 1},
	} {
		c := withBricks(t, solo, map[cell]kind{target: plain}, test.ball)
		c.Wait(1)
		b := c.State().balls[0]
		assert.Equal(t, [2]int{test.vx, test.vy}, [2]int{b.vx.Int(), b.vy.Int()}, name)
	}
}

func TestBRK8_AnIdleBallIsServedAgainFree(t *testing.T) {
	c := withBricks(t, solo, map[cell]kind{target: unbreakable}, flying(47, 20, 0, 1))
	assert.Equal(t, 601, c.WaitUntil(700, func(s *State) bool { return s.balls[0].heldFrames > 0 }))
	assert.EqualValues(t, 10, c.State().lives[0])
}

func TestBRK9_PaddleSteersByDistanceFromItsCentre(t *testing.T) {
	returned := func(paddleWidth uint8, b ball) ball {
		c := withBricks(t, solo, nil, b)
		c.State().paddles[0].fullWidth = paddleWidth
		c.Wait(1)
		return c.State().balls[0]
	}
	for x, vx := range map[int]fixed.Num{54: -152, 59: -72, 63: -8, 64: 8, 68: 72, 73: 152} {
		b := returned(shortPaddle, flying(x, 93, 0, 1))
		assert.Equal(t, [2]fixed.Num{vx, -fixed.One}, [2]fixed.Num{b.vx, b.vy}, "at x = %d", x)
	}
	assert.EqualValues(t, 248, returned(longPaddle, flying(85, 93, 0, 1)).vx)

	for _, passing := range []ball{flying(53, 93, 0, 1), flying(74, 93, 0, 1), flying(60, 95, 0, -1), flying(53, 94, 1, 0)} {
		b := returned(shortPaddle, passing)
		assert.Equal(t, [2]fixed.Num{passing.vx, passing.vy}, [2]fixed.Num{b.vx, b.vy})
	}
}

func TestBRK10_TiltSetsPaddleSpeedInTenSteps(t *testing.T) {
	c := withBricks(t, solo, nil, parked)
	var speeds []fixed.Num
	for sample := uint16(0); sample <= core.MaxSample; sample += 11 {
		c.arrange(func(s *State) { s.paddles[0].x = fixed.FromInt(54) })
		c.tilt(1, sample, 0)
		from := c.State().paddles[0].x
		c.tilt(1, sample, 0)
		if speed := c.State().paddles[0].x - from; len(speeds) == 0 || speed != speeds[len(speeds)-1] {
			speeds = append(speeds, speed)
		}
	}
	assert.Equal(t, []fixed.Num{-256, -205, -154, -102, -51, 0, 51, 102, 154, 205, 256}, speeds)
}

func TestBRK10_PaddlesKeepTheirRowsAndStayOnScreen(t *testing.T) {
	for m, tops := range map[mode][2]int{cooperative: {94, 90}, competitive: {94, 13}, knockout: {85, 25}} {
		c := begin(t, m, "")
		c.tilt(58, 0, 1023)
		assert.Equal(t, box(1, tops[0], 20, 2), paddleBox(c.State().paddles[0]))
		assert.Equal(t, box(107, tops[1], 20, 2), paddleBox(c.State().paddles[1]))
	}
}

func TestBRK11_ALifeGoesWithTheLastBall(t *testing.T) {
	c := withBricks(t, solo, map[cell]kind{target: secondBall, {2, 9}: secondBall}, underTarget)
	c.Wait(1)
	assert.Equal(t, 2, c.State().ballCount())

	c.arrange(func(s *State) { s.balls = [2]ball{flying(79, 38, 0, -1), flying(10, 97, 0, 1)} })
	c.Wait(1)
	assert.Equal(t, 98, c.State().balls[1].y.Int(), "with two in play, the brick releases none")
	c.Wait(1)
	assert.Equal(t, 1, c.State().ballCount())
	assert.EqualValues(t, 10, c.State().lives[0])

	c.WaitUntil(100, on(paused))
	assert.EqualValues(t, 9, c.State().lives[0])
	c.WaitUntil(100, on(playing))
	assert.Equal(t, [2]uint8{0, 20}, [2]uint8{c.State().level, c.State().bricks})
}

// The picture invariant checks in every frame that the brick below is whole.
func TestBRK12_DropsFallOverBricksUntilCaughtOrGone(t *testing.T) {
	for _, k := range []kind{lengthener, doubler, extraLife} {
		c := withBricks(t, solo, map[cell]kind{target: k, {3, 5}: plain}, flying(43, 33, 1, 0))
		c.Wait(1 + 40)
		assert.Equal(t, []drop{{y: fixed.FromInt(40), x: 44, kind: k}}, c.State().falling())
		assert.Equal(t, 4*(93-40), c.waitOutDrops())
		assert.EqualValues(t, specialTens, c.State().scoreTens)
	}
	for x, frames := range map[uint8]int{47: 44, 48: 24, 73: 24, 74: 44} {
		assert.Equal(t, frames, withDrop(t, solo, doubler, x).waitOutDrops(), "at x = %d", x)
	}
}

func TestBRK13_LengthenerWaitsForRoom(t *testing.T) {
	c := withDrop(t, solo, lengthener, 108)
	c.arrange(func(s *State) { s.paddles[0].x = fixed.FromInt(107) })
	c.Wait(40)
	assert.True(t, c.Reached["lengthener-at-wall"])
	for range 30 {
		p := c.State().paddles[0]
		assert.Equal(t, min(127-p.x.Int(), 32), int(p.width))
		c.tilt(1, 0, levelSample)
	}
	assert.EqualValues(t, 32, c.State().paddles[0].width)
}

func TestBRK13_EachPaddleUnderALengthenerGetsIt(t *testing.T) {
	for x, want := range map[int]uint8{54: longPaddle, 10: shortPaddle} {
		c := withDrop(t, cooperative, lengthener, 60)
		c.arrange(func(s *State) { s.paddles[0].x = fixed.FromInt(x) })
		c.Wait(40)
		assert.Equal(t, [2]uint8{want, longPaddle}, [2]uint8{c.State().paddles[0].width, c.State().paddles[1].width})
	}
}

func TestBRK14_Points(t *testing.T) {
	for _, test := range []struct {
		drop         kind
		tens         uint16
		score, lives string
	}{
		{doubler, 123, "002460", "10"}, {lengthener, 123, "002230", "10"}, {extraLife, 123, "002230", "11"},
		{doubler, 40_000, "655350", "10"},
	} {
		c := withDrop(t, cooperative, test.drop, 60)
		c.State().scoreTens = test.tens
		c.waitOutDrops()
		assert.True(t, c.status(26, test.score) && c.status(6, test.lives), "%v\n%s", test, c.Frame.Picture)
	}
	for k, tens := range map[kind]uint16{plain: 1, secondBall: 5, doubler: 5, unbreakable: 0} {
		c := withBricks(t, solo, map[cell]kind{target: k}, underTarget)
		c.Wait(1)
		assert.Equal(t, tens, c.State().scoreTens)
	}
	c := withDrop(t, solo, extraLife, 60)
	c.State().lives[0] = 99
	c.waitOutDrops()
	assert.EqualValues(t, 99, c.State().lives[0])
}

func TestBRK15_TenLivesAndTenLevels(t *testing.T) {
	for _, m := range []mode{solo, cooperative} {
		c := begin(t, m, "")
		assert.True(t, c.status(0, "LIVES 10"))
		for range 10 {
			require.Equal(t, playing, c.State().screen)
			c.arrange(func(s *State) { s.balls[0] = flying(10, 98, 0, 1) })
			c.Wait(1 + pauseFrames)
		}
		assert.Equal(t, lost, c.State().outcome)
		assert.Equal(t, verdictFrames, c.WaitUntil(300, on(title)))

		c = withBricks(t, m, nil, flying(6, 22, 0, -1))
		c.State().level = 9
		c.WaitUntil(100, on(verdict))
		assert.Equal(t, won, c.State().outcome)
	}
}

func TestBRK16_TheWallBehindAPaddleCostsALife(t *testing.T) {
	for want, missed := range map[outcome]ball{wonByPlayer1: flying(10, 10, 0, -1), wonByPlayer2: flying(10, 98, 0, 1)} {
		c := begin(t, competitive, "")
		assert.True(t, c.status(9, "3") && c.status(29, "3"))
		for range 3 {
			require.Equal(t, undecided, c.State().outcome)
			c.arrange(func(s *State) { s.balls[0] = missed })
			c.Wait(1)
			assert.True(t, c.State().balls[0].inPlay)
			assert.Equal(t, -missed.vy, c.State().balls[0].vy)
		}
		assert.Equal(t, want, c.State().outcome)
	}
}

func TestBRK16_TheMiddleRowIsRenewedOnceTheBallIsClear(t *testing.T) {
	c := begin(t, competitive, "")
	for range 30 {
		c.arrange(func(s *State) {
			s.grid[0] = [columns]kind{plain, unbreakable}
			s.balls[0] = flying(6, 54, 0, -1)
		})
		c.Wait(1)
		require.Zero(t, c.State().bricks)
		c.WaitUntil(20, func(s *State) bool { return s.bricks > 0 })
		assert.Equal(t, 62, c.State().balls[0].y.Int())
		assert.Subset(t, c.State().grid[0], []kind{plain, empty})
		assert.Subset(t, []kind{plain, empty, unbreakable}, c.State().grid[0])
	}
}

func TestBRK17_EmptyingTheOthersRowWins(t *testing.T) {
	for player, want := range []outcome{wonByPlayer2, wonByPlayer1} {
		c := begin(t, knockout, "")
		c.arrange(func(s *State) { s.balls[0] = flying(120, 98, 0, 1) })
		c.Wait(1)
		assert.Equal(t, -fixed.One, c.State().balls[0].vy)
		for column := range columns {
			require.Equal(t, undecided, c.State().outcome)
			x := 8*column + 6
			c.arrange(func(s *State) { s.balls[0] = []ball{flying(x, 89, 0, 1), flying(x, 22, 0, -1)}[player] })
			c.Wait(1)
		}
		assert.Equal(t, want, c.State().outcome)
		assert.True(t, c.status(10+20*player, "00") && c.status(30-20*player, "14"))
	}
}

func TestBRK18_Sounds(t *testing.T) {
	for name, test := range map[string]struct {
		ball       ball
		framesAtHz map[uint16]int
	}{
		"paddle":    {flying(63, 93, 0, 1), map[uint16]int{1041: 30}},
		"brick":     {flying(43, 33, 1, 0), map[uint16]int{1250: 30}},
		"lost ball": {flying(10, 98, 0, 1), map[uint16]int{781: 45}},
		"level":     {flying(6, 22, 0, -1), map[uint16]int{781: 10, 892: 10, 1041: 20, 1250: 28}},
	} {
		bricks := map[cell]kind{}
		if name == "brick" {
			bricks[target] = plain
		}
		c := withBricks(t, solo, bricks, test.ball)
		heard := map[uint16]int{}
		for c.Wait(1); c.Frame.Sound.Hz != 0; c.Wait(1) {
			heard[c.Frame.Sound.Hz]++
		}
		assert.Equal(t, test.framesAtHz, heard, name)
	}
}
