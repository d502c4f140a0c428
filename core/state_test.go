package core

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatAPatternCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"ball", "ball", true},
		{"ball", "ball.x", true},
		{"ball", "balls[0].x", false},
		{"balls[1]", "balls[1].x", true},
		{"balls[1]", "balls[10].x", false},
		{"x", "ball.x", false},
		{"hp", "Game::Player::hp", true},
		{"Player", "Game::Player::hp", true},
		{"balls[*].x", "balls[12].x", true},
		{"balls[*].x", "balls[12].xSpeed", false},
		{"*.trail", "ball.trail[3]", true},
		{"*Timer", "Menu::blinkTimer", true},
	} {
		assert.Equal(t, c.want, StateSelection{Only: []string{c.pattern}}.Keeps(c.name, true), "%s and %s", c.pattern, c.name)
	}
}

func TestStateVariablesReadSignsBitFieldsAndFloats(t *testing.T) {
	memory := []byte{0xFE, 0xFF, 0x00, 0x00, 0xC0, 0x3F}
	for want, v := range map[string]StateVariable{
		"-2":    {Kind: Signed, Bits: 16},
		"65534": {Kind: Unsigned, Bits: 16},
		"15":    {Kind: Unsigned, OffsetBytes: 1, Bits: 6, Shift: 4},
		"1.5":   {Kind: Float, OffsetBytes: 2, Bits: 32},
		"false": {Kind: Boolean, OffsetBytes: 2, Bits: 8},
	} {
		assert.Equal(t, want, v.Format(v.Int(memory)))
	}
}
