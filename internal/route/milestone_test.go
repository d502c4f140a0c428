package route

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

func TestNamesTellScreensAndPlacesFromSeedsAndPositions(t *testing.T) {
	for want, names := range map[role][]string{
		screenRole: {"state", "gameState", "Game::mode", "game.currentScene", "mainState", "g_screen"},
		placeRole:  {"level", "levelIndex", "saved.map_index", "level.number", "TileRoom::x", "State::gameState.currentDungeon"},
		noRole:     {"player.state", "enemy.mode", "game_seed", "num_rooms", "nextRoomX", "mapWidth", "worldX", "maxLevel", "battery.level", "levelTimer"},
	} {
		for _, name := range names {
			assert.Equal(t, want, roleOf(core.StateVariable{Name: name}), name)
		}
	}
	assert.Equal(t, screenRole, roleOf(core.StateVariable{Name: "etat", Enumerators: map[int64]string{0: "TITLE"}}))
}

func TestNamesTellThePlayersHealthFromWhatShowsProgress(t *testing.T) {
	for name, want := range map[string][2]bool{
		"Player::hp": {true, false}, "livesRemaining": {true, false}, "player._men": {true, false},
		"score": {false, true}, "game.currentScore": {false, true}, "boss.health": {false, true},
		"hiScore": {}, "maxHealth": {}, "specimen": {}, "enemies[2].hp": {}, "scoreTimer": {},
	} {
		v := core.StateVariable{Name: name}
		assert.Equal(t, want, [2]bool{isVital(v), isGauge(v)}, name)
	}
}

func TestAMilestoneSurvivesAMoveAndARenumbering(t *testing.T) {
	recorded := core.StateVariable{Name: "game.scene", Bits: 8, Enumerators: map[int64]string{1: "Boss"}}
	milestone := Milestone{Values: []Value{{recorded, 1}}}
	testIn := func(v core.StateVariable) func(*core.Frame) bool {
		return milestone.Test(IndexOf(core.NewStateLayout([]core.StateVariable{v})))
	}
	holds := testIn(core.StateVariable{Name: "Game::scene", Bits: 8, Enumerators: map[int64]string{1: "Logo", 2: "Boss"}})
	assert.True(t, holds(&core.Frame{State: core.State{Memory: []byte{2}}}))
	assert.False(t, holds(&core.Frame{State: core.State{Memory: []byte{1}}}))
	assert.Nil(t, testIn(core.StateVariable{Name: "scene", Bits: 8, Enumerators: map[int64]string{1: "Logo"}}))
	assert.Nil(t, testIn(core.StateVariable{Name: "other", Bits: 8}))
}

func TestAMovedScoreIsFoundBesideATableOfHighScores(t *testing.T) {
	index := IndexOf(core.NewStateLayout([]core.StateVariable{{Name: "score", Bits: 8}, {Name: "table[0].score", Bits: 8, OffsetBytes: 1}}))
	v, found := index.Find("game.score")
	assert.True(t, found)
	assert.Equal(t, "score", v.Name)
}

func TestAnyNameMarksProgressWhileItCountsUpSlowly(t *testing.T) {
	counts := func(changes ...change) bool {
		h := new(history)
		for _, c := range changes {
			if !h.add(c.frame, c.value) {
				return false
			}
		}
		return true
	}
	assert.True(t, counts(change{0, 0}, change{20, 1}, change{500, 2}))
	assert.False(t, counts(change{0, 0}, change{20, 1}, change{21, 2}), "a position")
	assert.False(t, counts(change{0, 0}, change{20, 29}), "a seed")
}

func TestScreensCountAnewInTheLastPlace(t *testing.T) {
	const title, play, won, paused = 0, 1, 2, 3
	state := &history{StateVariable: core.StateVariable{Name: "state", Bits: 8}, changes: []change{
		{0, title}, {10, play}, {100, won}, {110, play}, {200, won}, {210, play}, {250, paused}, {260, play}, {300, won},
	}}
	level := &history{StateVariable: core.StateVariable{Name: "level", Bits: 8}, changes: []change{{0, 0}, {110, 1}, {210, 2}}}
	frameOf := map[string]int{}
	for _, m := range screenVisits(400, state, []*history{level}) {
		frameOf[m.String()] = m.Frame
	}
	assert.Equal(t, map[string]int{"state = 1": 10, "state = 2": 100, "state = 3": 250, "level = 2 and state = 2": 300}, frameOf)
}

func TestAFloatPositionIsMeasuredInWholeUnits(t *testing.T) {
	x := core.StateVariable{Name: "ball.x", Bits: 32, Kind: core.Float}
	for number, want := range map[float32]int32{12.75: 12, -3.5: -3, 1e30: 0} {
		assert.Equal(t, want, magnitude(x, int32(math.Float32bits(number))))
	}
}
