// Package catch_test tests the firmware in this folder by playing it.
package catch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/firmware/firmwaretest"
)

func startGame(t *testing.T) *firmwaretest.Game {
	game := firmwaretest.Open(t, "vblank.toml")
	game.Press("a")
	game.WaitUntil("state == PLAYING", 10)
	return game
}

func TestACaughtCoinScores(t *testing.T) {
	game := startGame(t)
	game.SetSensor("dial", 300)
	game.WaitUntil("score == 1", 100)
	assert.Equal(t, 3, game.Int("lives"))
	game.Run(20)
	game.AssertPicture("second-coin")
}

func TestTheBestScoreSurvivesAPowerCycle(t *testing.T) {
	game := startGame(t)
	game.Set("score", 42)
	game.Set("lives", 1)
	game.SetSensor("dial", 1023)
	game.WaitUntil("state == TITLE", 100)

	game.PowerCycle()
	game.Run(2)
	assert.Equal(t, 42, game.Int("best"))
	assert.Zero(t, game.Int("score"))
}
