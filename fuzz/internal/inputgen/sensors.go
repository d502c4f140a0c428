package inputgen

import (
	"github.com/vblank/vblank/core"
)

func sensorDriver(r stretch, sensor core.Sensor) driver {
	set := func(next func(sample int) int) driver {
		return func(in *core.Input) {
			sample := int(in.ADC[sensor.Channel])
			if sample == core.Floating {
				sample = r.IntN(core.MaxSample + 1)
			}
			in.ADC[sensor.Channel] = uint16(min(max(next(sample), 0), core.MaxSample))
		}
	}
	switch style := r.IntN(12); {
	case style < 2:
		return leaveAlone
	case style < 3:
		return func(in *core.Input) { in.ADC[sensor.Channel] = sensor.Rest }
	case style < 4:
		held := r.IntN(core.MaxSample + 1)
		return set(func(int) int { return held })
	case style < 5:
		return set(sweep(r))
	case style < 7:
		return atIntervals(r, set(nudge(r)))
	case style < 9:
		return atIntervals(r, set(func(int) int { return r.IntN(2) * core.MaxSample }))
	}
	return atIntervals(r, set(func(int) int { return r.IntN(core.MaxSample + 1) }))
}

// sweep moves steadily, and turns at each end.
func sweep(r stretch) func(int) int {
	step := Scale(r.Rand, 32) * (2*r.IntN(2) - 1)
	return func(sample int) int {
		if sample == 0 && step < 0 || sample == core.MaxSample && step > 0 {
			step = -step
		}
		return sample + step
	}
}

// nudge stays near the last sample, which is how a narrow window is closed in on.
func nudge(r stretch) func(int) int {
	reach := Scale(r.Rand, 128)
	return func(sample int) int { return sample + r.IntN(2*reach+1) - reach }
}
