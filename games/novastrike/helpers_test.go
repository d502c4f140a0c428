package novastrike

import (
	"testing"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
	"github.com/vblank/vblank/games/internal/gametest"
)

// console adds the game's own moves to a test console.
type console struct{ *gametest.Console[State] }

func atMenu(t *testing.T, options string) console {
	t.Helper()
	c := console{gametest.Start(t, Game(), options, 1)}
	c.Wait(1)
	return c
}

// inBattle returns on the frame when the first fleet arrives.
func inBattle(t *testing.T) console {
	t.Helper()
	c := atMenu(t, "")
	c.tap(C)
	c.WaitUntil(200, func(s *State) bool { return s.battle.fleet.count > 0 })
	return c
}

func inVersus(t *testing.T) console {
	t.Helper()
	c := atMenu(t, "")
	c.tap(Down, C)
	c.reach(battleScreen)
	return c
}

// tap presses and releases each button in turn.
func (c console) tap(buttons ...core.Buttons) {
	for _, button := range buttons {
		c.Hold(2, button)
		c.Wait(2)
	}
}

func (c console) reach(want screen) {
	c.WaitUntil(2000, func(s *State) bool { return s.screen == want })
}

func (c console) battle() *battle { return &c.State().battle }
func (c console) ship() *ship     { return &c.battle().ships[0] }

// holdUnattacked holds buttons while the enemies neither bomb nor dive.
func (c console) holdUnattacked(frames int, buttons core.Buttons) {
	for range frames {
		c.State().random = 1 // whose next two draws are high
		c.Hold(1, buttons)
	}
}

func bulletAt(x, y int) bullet { return bullet{phase: flying, x: int16(x), y: fixed.FromInt(y)} }

// bomb drops a bomb on the ship.
func (c console) bomb() {
	c.battle().bombs[0] = bulletAt(int(c.ship().x), bottomY)
	c.holdUnattacked(1, 0)
}

// aimAt puts the shot inside an enemy, to hit it in the next frame.
func (c console) aimAt(slot int) {
	x, y := c.battle().slotAt(slot)
	c.ship().shot = bulletAt(x+1, y+2)
}

// shootDown destroys so many enemies, waiting for new fleets as needed.
func (c console) shootDown(enemies int) {
	for range enemies {
		c.holdUnattacked(int(c.battle().restFrames), 0)
		c.aimAt(c.battle().formation().last())
		c.holdUnattacked(1, 0)
	}
}

// launchDiver puts the top left enemy into a dive at (x, y).
func (c console) launchDiver(x, y int) {
	c.battle().diver = diver{phase: diving, x: fixed.FromInt(x), y: fixed.FromInt(y)}
}

// loseAllLives returns as the game-over screen opens.
func (c console) loseAllLives() {
	for c.State().screen == battleScreen {
		c.bomb()
	}
	c.reach(gameOverScreen)
}

func (c console) powerCycle() { c.Run(1, core.Input{PowerCycle: true}) }

// shows reports whether the picture is exactly the art in its box at (x, y).
func (c console) shows(x, y int, art core.Sprite) bool {
	for dy := range art.Height() {
		for dx := range art.Width() {
			if c.Frame.Picture.Lit(x+dx, y+dy) != art.Lit(dx, dy) {
				return false
			}
		}
	}
	return true
}

// reads reports whether text is anywhere in the picture.
func (c console) reads(text string) bool {
	for at := range width * height {
		i := 0
		for i < len(text) && c.shows(at%width+i*core.SmallFont.Advance(), at/width, core.SmallFont.Glyph(text[i])) {
			i++
		}
		if i == len(text) {
			return true
		}
	}
	return false
}
