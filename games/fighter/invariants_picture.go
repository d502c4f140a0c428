package fighter

import (
	"encoding/binary"
	"image"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/oracle"
)

// redraw is the picture oracle's framebuffer. It shares the art with the game,
// but none of the code that draws.
type redraw [screenWidth / 8 * screenHeight]byte

var (
	emptyField = redrawEmptyField()
	bulletArt  = core.NewSprite("# # # # #")
)

func checkPicture(t *transition) error {
	if t.Before.screen != playing && t.After.screen != playing {
		return nil
	}
	want := emptyField
	want.addStatus(t.After)
	want.addObjects(t.After)
	return oracle.SamePixels(t.After.pixels[:], want[:], screenWidth, 0)
}

func redrawEmptyField() redraw {
	var k redraw
	dot := core.NewSprite("#")
	for y := fieldRect.Min.Y - 1; y < screenHeight; y++ {
		for x := range screenWidth {
			if !image.Pt(x, y).In(fieldRect) {
				k.add(x, y, dot)
			}
		}
	}
	for i, letter := range []byte("SCORE") {
		k.add(1+4*i, 1, core.SmallFont.Glyph(letter))
	}
	return k
}

func (k *redraw) addStatus(s *State) {
	for i, unit := range [...]uint16{1000, 100, 10, 1} {
		k.add(24+4*i, 1, core.SmallFont.Glyph('0'+byte(s.score/unit%10)))
	}
	for i := range 3 - s.bulletsInFlight() {
		k.add(60+3*i, 1, bulletArt)
	}
	for i := range int(s.lives) {
		k.add(108+7*i, 1, lifeArt)
	}
}

func (k *redraw) addObjects(s *State) {
	k.add(int(s.fighter.x), int(s.fighter.y), fighterArt)
	for i := range s.bullets {
		if b := &s.bullets[i]; b.live {
			k.add(int(b.x), int(b.y), bulletArt)
		}
	}
	for i := range s.monsters {
		if m := &s.monsters[i]; m.live {
			k.add(int(m.x), int(m.y), monsterArt)
		}
	}
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live {
			shown := asteroidRect(*a).Intersect(fieldRect)
			k.add(shown.Min.X, shown.Min.Y, asteroidArt.Rows(shown.Min.Y-int(a.y), shown.Max.Y-int(a.y)))
		}
	}
}

// add lights a figure up to 16 pixels wide, a word to a row.
func (k *redraw) add(x, y int, art core.Sprite) {
	const stride = screenWidth / 8
	column := min(x/8, stride-4) // the word must not pass the end of its row
	at := y*stride + column
	shift := uint(x-column*8) & 31
	for dy := range art.Height() {
		word := k[at : at+4]
		binary.BigEndian.PutUint32(word, binary.BigEndian.Uint32(word)|art.Row(dy)>>shift)
		at += stride
	}
}
