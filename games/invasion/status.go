package invasion

import "github.com/vblank/vblank/core"

// The layout of the status line, in pixels.
const (
	statusTop   = 3
	statusRuleY = 13
	scoreLeft   = 2
	scoreDigits = 5
	livesLeft   = 44
	lifePitch   = 10
	weaponLeft  = 88
	// The gauge shows the reload of the rocket. A frame surrounds it.
	gaugeLeft   = 136
	gaugeWidth  = 20
	gaugeTop    = statusTop + 2
	gaugeHeight = 3
)

var weaponLabels = [weaponKinds]string{gun: "GUN   ", rocket: "ROCKET"}

// status is what the line above the field shows.
type status struct {
	shown       bool
	score       uint16
	lives       uint8
	weapon      weapon
	gaugePixels uint8
}

func (s *State) status() status {
	const framesPerPixel = rocketReloadFrames / gaugeWidth
	return status{true, s.score, s.lives, s.weapon, (rocketReloadFrames - s.reloadFrames) / framesPerPixel}
}

func paintStatusFrame(canvas *core.Canvas) {
	canvas.Fill(0, statusRuleY, screenWidth, 1, core.White)
	canvas.Sprite(gaugeLeft-9, statusTop+1, rocketArt, core.White)
	canvas.Fill(gaugeLeft-2, gaugeTop-2, gaugeWidth+4, gaugeHeight+4, core.White)
	canvas.Fill(gaugeLeft-1, gaugeTop-1, gaugeWidth+2, gaugeHeight+2, core.Black)
}

// replace redraws the parts of the line that differ from the old one.
func (st status) replace(canvas *core.Canvas, old status) {
	first := st.shown && !old.shown
	if first || st.score != old.score {
		canvas.Number(scoreLeft, statusTop, core.LargeFont, uint32(st.score), scoreDigits, core.Opaque)
	}
	if first || st.weapon != old.weapon {
		canvas.Text(weaponLeft, statusTop, core.LargeFont, weaponLabels[st.weapon], core.Opaque)
	}
	for life := min(st.lives, old.lives); life < max(st.lives, old.lives); life++ {
		canvas.Sprite(livesLeft+int(life)*lifePitch, statusTop, lifeArt, core.Invert)
	}
	from, to := int(min(st.gaugePixels, old.gaugePixels)), int(max(st.gaugePixels, old.gaugePixels))
	canvas.Fill(gaugeLeft+from, gaugeTop, to-from, gaugeHeight, core.Invert)
}
