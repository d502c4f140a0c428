package fighter

import "github.com/vblank/vblank/core"

// Figures are drawn a pixel at a time, as the board's video code has no blitter.
// That is what makes an asteroid too dear to redraw whole.

// stamp inks the lit pixels of a figure.
func (f *frame) stamp(at point, art core.Sprite, ink core.Ink) {
	f.meter.Charge(core.Compare8, art.Width()*art.Height())
	f.canvas.PlotSprite(int(at.x), int(at.y), art, ink)
}

func (f *frame) moveSprite(at *point, to point, art core.Sprite) {
	if *at != to {
		f.stamp(*at, art, core.Black)
		*at = to
		f.stamp(to, art, core.White)
	}
}

// overwrite draws those of a figure's rows from top up to bottom that lie
// between the top and bottom walls, dark pixels included.
func (f *frame) overwrite(at point, art core.Sprite, top, bottom int16) {
	f.meter.Charge(core.Compare8, 4*int(bottom-top))
	top, bottom = max(top, fieldTop-at.y), min(bottom, fieldBottom-at.y)
	if top < bottom {
		f.stamp(point{at.x, at.y + top}, art.Rows(int(top), int(bottom)), core.Opaque)
	}
}

// drawBlast is like overwrite for a figure that may cross a side wall too.
func (f *frame) drawBlast(at point, art core.Sprite) {
	f.meter.Charge(core.Compare8, 4*blastSize)
	for y := max(at.y, fieldTop); y < min(at.y+blastSize, fieldBottom); y++ {
		for x := max(at.x, fieldLeft); x < min(at.x+blastSize, fieldRight); x++ {
			f.meter.Charge(core.Compare8, 1)
			ink := core.Black
			if art.Lit(int(x-at.x), int(y-at.y)) {
				ink = core.White
			}
			f.canvas.Plot(int(x), int(y), ink)
		}
	}
}

func (f *frame) drawBullet(tip point, ink core.Ink) {
	f.canvas.Column(int(tip.x), int(tip.y), bulletLength, ink)
}

// The status line, above the top wall.
const (
	statusTop   = 1
	scoreLabel  = "SCORE"
	labelLeft   = 1
	scoreLeft   = 24
	scoreDigits = 4
	ammoLeft    = 60
	ammoPitch   = 3
	livesLeft   = 108
	livesPitch  = 7
)

func (f *frame) drawField() {
	f.canvas.Fill(0, fieldTop-1, screenWidth, 1, core.White)
	f.canvas.Fill(0, fieldBottom, screenWidth, 1, core.White)
	f.canvas.Column(fieldLeft-1, fieldTop, fieldBottom-fieldTop, core.White)
	f.canvas.Column(fieldRight, fieldTop, fieldBottom-fieldTop, core.White)
	f.canvas.Text(labelLeft, statusTop, core.SmallFont, scoreLabel, core.White)
	f.canvas.Number(scoreLeft, statusTop, core.SmallFont, uint32(f.score), scoreDigits, core.White)
	for round := range f.fighter.ammo {
		f.drawAmmo(round, core.White)
	}
	for life := range int16(f.lives) {
		f.stamp(point{livesLeft + life*livesPitch, statusTop}, lifeArt, core.White)
	}
	f.stamp(f.fighter.point, fighterArt, core.White)
}

func (f *frame) drawAmmo(round uint8, ink core.Ink) {
	f.drawBullet(point{ammoLeft + int16(round)*ammoPitch, statusTop}, ink)
}

func (f *frame) drawChangedDigits(old, score uint16) {
	for place := scoreDigits - 1; old != score; place-- {
		f.meter.Charge(core.Div16, 2)
		x := scoreLeft + place*core.SmallFont.Advance()
		f.canvas.Glyph(x, statusTop, core.SmallFont, '0'+byte(score%10), core.Opaque)
		old = old / 10
		score = score / 10
	}
}

func (f *frame) drawTitleText() {
	f.canvas.CenteredText(8, core.LargeFont, "TILT FIGHTER", core.White)
	f.canvas.Fill(28, 18, 72, 1, core.White)
	f.canvas.CenteredText(72, core.SmallFont, "TILT TO FLY - FIRE TO SHOOT", core.White)
}

func (f *frame) drawTitleScene() {
	f.stamp(point{18, 34}, asteroidArt, core.White)
	f.stamp(point{96, 44}, asteroidArt, core.White)
	f.stamp(point{60, 26}, monsterArt, core.White)
	f.stamp(point{80, 32}, monsterArt, core.White)
	f.drawBullet(point{63, 44}, core.White)
	f.stamp(point{60, 56}, fighterArt, core.White)
}

func (f *frame) drawGameOver() {
	f.canvas.CenteredText(18, core.LargeFont, "GAME OVER", core.White)
	f.stamp(point{60, 33}, monsterArt, core.White)
	f.drawResult(50, scoreLabel, f.score)
	f.drawResult(62, "BEST", f.best)
}

func (f *frame) drawResult(y int, label string, points uint16) {
	f.canvas.Text(34, y, core.LargeFont, label, core.White)
	f.canvas.Number(70, y, core.LargeFont, uint32(points), scoreDigits, core.White)
}
