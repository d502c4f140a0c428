package novastrike

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

const bulletLength = 3

type bulletPhase uint8

const (
	unfired bulletPhase = iota
	flying
	spent // it hit something in this frame
)

// bullet is a short vertical line: a player's shot or an enemy's bomb.
type bullet struct {
	phase    bulletPhase
	x, fromY int16 // fromY is where its top began this frame
	y        fixed.Num
}

func (b *bullet) launch(x, y int, meter *core.Meter) {
	meter.Charge(core.Add8, 5)
	*b = bullet{phase: flying, x: int16(x), fromY: int16(y), y: fixed.FromInt(y)}
}

// fly moves the bullet and reports whether it was in flight. It stops at the
// edge of the field for one frame, so that all of its path is tested.
func (b *bullet) fly(speed fixed.Num, meter *core.Meter) bool {
	meter.Charge(core.Compare8, 2)
	if b.phase != flying {
		b.phase = unfired
		return false
	}
	meter.Charge(core.Add16, 2)
	meter.Charge(core.Compare16, 3)
	y := fixed.Clamp(b.y+speed, fieldTop*fixed.One, (fieldBottom-bulletLength)*fixed.One)
	if y == b.y {
		b.phase = unfired
	}
	b.fromY = int16(b.y.Int())
	b.y = y
	return true
}

// path covers every pixel that the bullet touched in this frame.
func (b *bullet) path() box {
	y := int16(b.y.Int())
	return box{b.x, min(y, b.fromY), 1, fixed.Abs(y-b.fromY) + bulletLength}
}
