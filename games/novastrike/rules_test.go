package novastrike

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/scores"
)

func TestNOV1_BothPadsAreDebounced(t *testing.T) {
	c := inVersus(t)
	for range 5 {
		c.Hold(1, Left|Right2|C)
		c.Wait(1)
	}
	assert.EqualValues(t, centerX, c.battle().ships[0].x)
	assert.EqualValues(t, centerX, c.battle().ships[1].x)

	c.Hold(11, Left|Right2|C)
	assert.EqualValues(t, centerX-10, c.battle().ships[0].x)
	assert.EqualValues(t, centerX+10, c.battle().ships[1].x)
	assert.False(t, c.State().paused, "C acts on release")
	c.Wait(2)
	assert.True(t, c.State().paused)
}

func TestNOV2_MenuPicksAModeOrTheScores(t *testing.T) {
	c := atMenu(t, "")
	assert.True(t, c.shows(80, 6, novaArt))
	c.tap(Down2, B2, C2)
	assert.Equal(t, menuScreen, c.State().screen)
	assert.True(t, c.shows(pointerX, singleY, pointerArt))

	c.tap(Down)
	assert.True(t, c.shows(pointerX, versusY, pointerArt))
	assert.True(t, c.shows(pointerX, singleY, blankArt))
	c.tap(Up, B)
	c.reach(scoresScreen)
	assert.True(t, c.reads("HIGH SCORES"))
	c.tap(B)
	c.reach(menuScreen)
	c.tap(C)
	c.reach(battleScreen)
	assert.False(t, c.State().versus)
}

func TestNOV3_ThePlayerMovesAndHasOneBullet(t *testing.T) {
	c := inBattle(t)
	assert.EqualValues(t, 1, c.battle().level)
	assert.EqualValues(t, 3, c.ship().lives)

	c.holdUnattacked(10, Left|Right)
	assert.EqualValues(t, centerX, c.ship().x)
	c.holdUnattacked(70, Right)
	assert.EqualValues(t, rightX, c.ship().x)
	c.holdUnattacked(130, Left)
	assert.EqualValues(t, leftX, c.ship().x)

	c.holdUnattacked(2, B)
	assert.Equal(t, bullet{flying, leftX + 1, bottomY - 3, fixed.FromInt(bottomY - 3)}, c.ship().shot)
	c.holdUnattacked(10, B)
	assert.Equal(t, bottomY-3-40, c.ship().shot.y.Int(), "holding B does not restart the shot")
}

func TestNOV4_TheFleetSweepsAndBombs(t *testing.T) {
	c := inBattle(t)
	assert.EqualValues(t, 25, c.battle().fleet.count)
	c.holdUnattacked(190, 0)
	assert.EqualValues(t, -1, c.battle().fleet.heading)
	c.holdUnattacked(360, 0)
	assert.EqualValues(t, 1, c.battle().fleet.heading)

	c.WaitUntil(1000, func(s *State) bool { return s.battle.bombs[maxBombs-1].phase == flying })
	bomb := c.battle().bombs[maxBombs-1]
	assert.Equal(t, fleetY+4*pitch+shipHeight, bomb.y.Int(), "the lowest ship of a column fires")
	assert.Equal(t, 1, (int(bomb.x)-c.battle().fleet.x.Int())%pitch)
}

func TestNOV4_ADiverHomesOnThePlayer(t *testing.T) {
	c := inBattle(t)
	c.WaitUntil(3000, func(s *State) bool { return s.battle.diver.phase == diving })
	c.launchDiver(centerX-20, fleetY)
	c.holdUnattacked(120, 0)
	assert.True(t, c.Reached["diver-kills"])
	assert.EqualValues(t, 24, c.battle().fleet.count)
}

func TestNOV4_ADiverThatMissesRejoinsAndHarmsNoPicture(t *testing.T) {
	c := inBattle(t)
	c.launchDiver(leftX, commitY)
	c.battle().diver.slot = fleetSize - 1 // so that it returns through its whole column
	c.holdUnattacked(70, 0)
	assert.Equal(t, docked, c.battle().diver.phase)
	for slot := range fleetSize {
		x, y := c.battle().slotAt(slot)
		assert.True(t, c.shows(x, y, enemyArt[slot/columns][x/flapPixels%2]), "slot %d", slot)
	}
}

func TestNOV5_LevelsGetFiercerUpToTen(t *testing.T) {
	c := inBattle(t)
	c.shootDown(24)
	assert.EqualValues(t, 1, c.battle().level)
	c.shootDown(1)
	assert.EqualValues(t, 2, c.battle().level)
	c.holdUnattacked(restFrames, 0)
	assert.EqualValues(t, 25, c.battle().fleet.count)

	c.battle().bombs[0] = bulletAt(0, 20)
	c.holdUnattacked(16, 0)
	assert.Equal(t, newFleet().x+5*fixed.One, c.battle().fleet.x)
	assert.Equal(t, 20+14, c.battle().bombs[0].y.Int())

	paceAt := func(level uint8) pace { return (&battle{level: level}).pace() }
	for level := uint8(2); level <= 10; level++ {
		assert.Greater(t, paceAt(level).sweepSpeed, paceAt(level-1).sweepSpeed)
		assert.Greater(t, paceAt(level).bombSpeed, paceAt(level-1).bombSpeed)
		assert.Greater(t, paceAt(level).bombOdds, paceAt(level-1).bombOdds)
	}
	assert.Equal(t, paceAt(10), paceAt(11))
	assert.Equal(t, paceAt(10), paceAt(maxLevel))
}

func TestNOV5_ScoreAndLevelSaturate(t *testing.T) {
	c := inBattle(t)
	b := c.battle()
	b.level = maxLevel
	b.kills = 6550
	b.score = 65500
	c.shootDown(25)
	assert.EqualValues(t, maxLevel, c.battle().level)
	assert.EqualValues(t, math.MaxUint16, c.battle().score)
	assert.True(t, c.reads("SCORE 65535"))
}

func TestNOV6_HitsCostLivesAndHundredsOfKillsEarnThem(t *testing.T) {
	c := inBattle(t)
	c.shootDown(100)
	assert.EqualValues(t, 3, c.ship().lives, "three is the most")
	c.bomb()
	c.shootDown(99)
	assert.EqualValues(t, 2, c.ship().lives)
	c.shootDown(1)
	assert.EqualValues(t, 3, c.ship().lives)

	c.holdUnattacked(restFrames, 0)
	c.launchDiver(centerX, bottomY-shipHeight+1)
	c.holdUnattacked(1, 0)
	assert.EqualValues(t, 2, c.ship().lives)
}

func TestNOV7_ANewShipIsSafeUntilItsShieldEnds(t *testing.T) {
	c := inBattle(t)
	c.battle().bombs[1] = bulletAt(centerX+1, bottomY)
	c.launchDiver(centerX, bottomY)
	c.bomb()
	assert.EqualValues(t, 2, c.ship().lives, "three hits in a frame cost one life")

	fleetX := c.battle().fleet.x
	frames := map[shipPhase]int{}
	for c.ship().phase != exposed {
		frames[c.ship().phase]++
		c.bomb()
		if c.ship().phase == sliding {
			require.EqualValues(t, leftX+frames[sliding]*slidePixels, c.ship().x)
			require.NotEqual(t, fleetX, c.battle().fleet.x, "the game goes on")
		}
	}
	assert.Equal(t, map[shipPhase]int{exploding: 47, sliding: 30, shielded: 180}, frames)
	assert.EqualValues(t, 2, c.ship().lives)
	c.bomb()
	assert.EqualValues(t, 1, c.ship().lives)
}

func TestNOV8_CPausesAndWithBResets(t *testing.T) {
	c := inBattle(t)
	c.tap(C)
	frozen := *c.battle()
	c.Hold(60, Left|B)
	assert.Equal(t, frozen, *c.battle())
	assert.True(t, c.reads("PAUSED"))

	c.Hold(2, C)
	c.Hold(2, C|B)
	c.Hold(3, B)
	assert.NotEqual(t, frozen.fleet.x, c.battle().fleet.x, "B came too late to reset, so C resumed")
	assert.False(t, c.reads("PAUSED"))

	for _, want := range []screen{battleScreen, wipeScreen} {
		c.Hold(2, B|C)
		c.Hold(2, B)
		assert.Equal(t, want, c.State().screen, "the same chord pauses first, and then resets")
	}
	c.Wait(30)
	assert.Equal(t, menuScreen, c.State().screen)
}

func TestNOV9_ShipsAreDrawnAtAnyX(t *testing.T) {
	c := inBattle(t)
	for range 17 {
		c.holdUnattacked(1, Right)
		x := int(c.ship().x)
		assert.True(t, c.shows(x, bottomY, playerArt[0]), "at %d", x)
		assert.True(t, c.shows(x-shipWidth, bottomY, blankArt), "behind %d", x)
	}
}

func TestNOV9_ErasingIsByVerticalLines(t *testing.T) {
	var out, lines core.Output
	s := new(State)
	f := frame{s, &out.Meter, core.NewCanvas(s.picture(), &out)}
	f.erase(shipBox(7, 7))
	canvas := core.NewCanvas(s.picture(), &lines)
	for x := range shipWidth {
		lines.Charge(core.Compare8, 1)
		canvas.Column(7+x, 7, shipHeight, core.Black)
	}
	assert.Equal(t, lines.Cycles(), out.Cycles())
}

func TestNOV9_ErasingLeavesNoLitter(t *testing.T) {
	for _, bot := range []string{"tourist", "duellists"} {
		c := atMenu(t, "")
		frames := 0
		c.PlayUntil(bot, 3000, func(s *State) bool {
			if fighting(s) {
				var out core.Output
				fresh := *s
				clear(fresh.pixels[:])
				f := frame{&fresh, &out.Meter, core.NewCanvas(fresh.picture(), &out)}
				f.drawArena()
				if fresh.pixels != s.pixels {
					require.Equal(t, fresh.picture().String(), s.picture().String())
				}
			}
			frames++
			return frames == 3000
		})
	}
}

func TestNOV10_HitsAreExactToThePixel(t *testing.T) {
	c := inBattle(t)
	start := c.Snapshot(nil)
	x, y := c.battle().slotAt(fleetSize - 1)
	for dx := -2; dx <= 4; dx++ {
		for dy := -4; dy <= 10; dy++ {
			require.NoError(t, c.Restore(start))
			c.ship().shot = bulletAt(x+dx, y+dy)
			c.battle().bombs[0] = bulletAt(centerX+dx, bottomY+min(dy, 3))
			c.holdUnattacked(1, 0)
			inLine := dx >= 0 && dx < 3
			where := fmt.Sprint(dx, dy)
			// The shot is 3 long and rises by 4; the bomb has not yet fallen a whole pixel.
			assert.Equal(t, inLine && dy >= -2 && dy <= 8, c.battle().fleet.alive>>(fleetSize-1) == 0, where)
			assert.Equal(t, inLine && dy >= -2, c.ship().lives == 2, where)
		}
	}
}

func TestNOV11_OrderWithinAFrame(t *testing.T) {
	t.Run("the sweep comes before collisions", func(t *testing.T) {
		c := inBattle(t)
		c.holdUnattacked(3, 0)
		x, y := c.battle().slotAt(fleetSize - 1)
		c.ship().shot = bulletAt(x+shipWidth, y+2)
		c.holdUnattacked(1, 0)
		assert.EqualValues(t, killPoints, c.battle().score)
	})
	t.Run("the player moves before firing and before collisions", func(t *testing.T) {
		c := inBattle(t)
		c.holdUnattacked(1, Right|B)
		c.battle().bombs[0] = bulletAt(centerX, bottomY)
		c.holdUnattacked(1, Right|B)
		assert.EqualValues(t, centerX+2, c.ship().shot.x)
		assert.EqualValues(t, 3, c.ship().lives)
	})
	t.Run("score comes before lives", func(t *testing.T) {
		c := inBattle(t)
		c.shootDown(99)
		c.aimAt(0)
		c.bomb()
		assert.EqualValues(t, 2, c.ship().lives, "the extra life was offered while there were still three")
	})
	t.Run("invulnerability ends after collisions", func(t *testing.T) {
		c := inBattle(t)
		c.ship().phase = shielded
		c.ship().phaseFrames = 1
		c.bomb()
		assert.Equal(t, exposed, c.ship().phase)
		assert.EqualValues(t, 3, c.ship().lives)
	})
}

func TestNOV12_VersusCrownsTheSurvivor(t *testing.T) {
	for verdict, duel := range map[string]struct {
		triggers core.Buttons
		lives    [2]uint8
	}{
		"PLAYER 1 IS THE": {B, [2]uint8{3, 0}},
		"PLAYER 2 IS THE": {B2, [2]uint8{0, 3}},
		"A DRAW":          {B | B2, [2]uint8{0, 0}},
	} {
		c := inVersus(t)
		c.Hold(680, duel.triggers)
		c.reach(gameOverScreen)
		c.Wait(titleFrames + 1)
		lives := [2]uint8{c.battle().ships[0].lives, c.battle().ships[1].lives}
		assert.Equal(t, duel.lives, lives)
		assert.True(t, c.reads(verdict), verdict)
		assert.Equal(t, verdict != "A DRAW", c.reads("SPACE ACE"))
		c.reach(menuScreen)
	}
}

func entry(points uint16, initials string) scores.Entry {
	return scores.Entry{Points: points, Initials: [3]byte([]byte(initials))}
}

// endGame plays a game of so many kills against a full table.
func endGame(t *testing.T, kills int) console {
	t.Helper()
	c := atMenu(t, "")
	table := []scores.Entry{entry(90, "ONE"), entry(70, "TWO"), entry(50, "TRE"), entry(30, "FOR"), entry(10, "FIV")}
	scores.Table(c.State().eeprom[:]).Write(table, new(core.Meter))
	c.powerCycle()
	c.tap(C)
	c.reach(battleScreen)
	c.shootDown(kills)
	c.loseAllLives()
	return c
}

func TestNOV13_AHighScoreIsSignedAndKept(t *testing.T) {
	c := endGame(t, 7)
	for range 3 * fallFrames {
		before := c.State().pixels
		c.Wait(1)
		require.NotEqual(t, before, c.State().pixels, "the title is animated")
	}
	c.reach(initialsScreen)
	c.tap(Left, Up, Right, Down, Right, Right, Up, Left, Down, Right)
	c.Hold(repeatDelayFrames+repeatFrames, Up)
	c.tap(0, C)
	c.powerCycle()
	assert.Equal(t, [places]scores.Entry{entry(90, "ONE"), entry(70, "TWO"), entry(70, "BYE"), entry(50, "TRE"), entry(30, "FOR")}, c.State().best)
	assert.True(t, c.Reached["initials-kept"])
	c.tap(B)
	c.reach(scoresScreen)
	assert.True(t, c.reads("BYE  00070"))
}

func TestNOV13_EquallingTheLastPlaceIsNotEnough(t *testing.T) {
	c := endGame(t, 1)
	c.Wait(gameOverFrames + 1 + wipeFrames)
	assert.Equal(t, scoresScreen, c.State().screen)
}

func TestNOV13_AnInvalidTableLoadsEmpty(t *testing.T) {
	c := atMenu(t, "")
	copy(c.State().eeprom[:], "not a table of any scores")
	c.powerCycle()
	assert.Zero(t, c.State().best)
}

func TestNOV14_MashingButtonsOpensAtMostThreeScreensASecond(t *testing.T) {
	c := atMenu(t, "")
	var opened []int
	for n := range 400 {
		c.Hold(1, B*core.Buttons(n/2%2))
		if s := c.State(); s.screen != wipeScreen && s.screenFrames == 0 {
			opened = append(opened, n)
		}
	}
	require.Greater(t, len(opened), 10)
	for i, frame := range opened[3:] {
		assert.GreaterOrEqual(t, frame-opened[i], 60)
	}
}

func TestNOV14_AShieldedShipDoesNotBlink(t *testing.T) {
	c := inBattle(t)
	c.bomb()
	c.holdUnattacked(explosionFrames, 0)
	for c.ship().phase != exposed {
		require.True(t, c.shows(int(c.ship().x), bottomY, playerArt[0]))
		c.holdUnattacked(1, 0)
	}
}
