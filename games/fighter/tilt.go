package fighter

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// The axes, which are also their ADC channels.
const (
	axisX = iota
	axisY
)

const (
	restSample = 512
	// A zone begins so many ADC counts from level.
	slowTilt = 64
	fastTilt = 192
)

// zone is how far an axis is tilted. Its sign is the direction: right and down are positive.
type zone int8

const (
	still zone = iota
	slow
	fast
)

func (z zone) direction() int16 { return int16(fixed.Sign(z)) }

type axis struct {
	calibrated bool
	level      int16
	zone       zone
}

// senseTilt takes one turn of four: select x, read x, select y, read y. Waiting
// for a conversion, or being interrupted by one, would disturb the video.
func (f *frame) senseTilt(samples *[core.Channels]uint16) {
	f.meter.Charge(core.Add8, 2)
	if f.tick%2 == 0 {
		return
	}
	f.meter.Charge(core.ReadADC, 1)
	f.meter.Charge(core.Compare16, 4)
	channel := f.tick / 2 % 2
	f.tilt[channel].read(int16(samples[channel]))
}

func (a *axis) read(sample int16) {
	if !a.calibrated {
		a.calibrated = true
		a.level = sample
	}
	offset := sample - a.level
	switch way := zone(fixed.Sign(offset)); {
	case fixed.Abs(offset) >= fastTilt:
		a.zone = way * fast
	case fixed.Abs(offset) >= slowTilt:
		a.zone = way * slow
	default:
		a.zone = still
	}
}
