package invasion

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

func checkPicture(t *transition) error {
	s := t.After
	if s.screen != playing && s.screen != crashed {
		return nil
	}
	var want [len(s.pixels)]byte
	var out core.Output
	canvas := core.NewCanvas(core.Picture{Width: screenWidth, Height: screenHeight, Bits: want[:]}, &out)
	repaintField(&canvas, s)
	return oracle.SamePixels(s.pixels[:], want[:], screenWidth, ruleStatusBottom)
}

func repaintField(canvas *core.Canvas, s *State) {
	ship := shipArt
	rows := s.rows[:]
	if s.screen == crashed {
		ship = wreckArt
		if phase := s.screenFrames % 12; phase >= 4 && phase < 10 {
			rows = rows[:ruleShipRow]
		}
	}
	canvas.Sprite(int(s.shipX), ruleShipTop, ship, core.Invert)
	for r := range rows {
		for lane, c := range rows[r] {
			if c != gap {
				canvas.Sprite(ruleObjectLeft(lane), ruleRowTop(r), cellArt[c][r%2], core.Invert)
			}
		}
	}
	for _, sh := range s.shots {
		if sh.flying && sh.weapon == gun {
			canvas.Sprite(int(sh.x), int(sh.y), bulletArt, core.Invert)
		} else if sh.flying {
			canvas.Sprite(int(sh.x), int(sh.y), rocketArt, core.Invert)
		}
	}
	repaintImpact(canvas, s.impact)
}

func repaintImpact(canvas *core.Canvas, hit impact) {
	switch {
	case hit.framesLeft == 0:
	case contact{was: hit.target, weapon: hit.weapon}.breakable():
		canvas.Sprite(int(hit.x), int(hit.y), burstArt, core.Invert)
	default:
		canvas.Sprite(int(hit.x), min(int(hit.y)+12, 197), sparkArt, core.Invert)
	}
}
