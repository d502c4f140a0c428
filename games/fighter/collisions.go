package fighter

import "github.com/vblank/vblank/core"

// crashed reports whether the fighter touches an asteroid or a monster. The
// probes miss what comes from behind, or shows them a dark pixel, so the
// distance between the squares is tested too.
func (f *frame) crashed() bool {
	if f.pixelOnlyCrash {
		return f.probeContact()
	}
	return f.probeContact() || f.hazardIn(f.fighter.box().grown(1))
}

// probeContact probes ahead of a moving fighter, and off the corners of a still one.
func (f *frame) probeContact() bool {
	f.meter.Charge(core.Compare8, 2)
	b := f.fighter.box()
	dx := f.tilt[axisX].zone.direction()
	dy := f.tilt[axisY].zone.direction()
	if dx == 0 && dy == 0 {
		return f.probeHazard(pixelAt(b.x-1, b.y-1)) || f.probeHazard(pixelAt(b.right(), b.y-1)) ||
			f.probeHazard(pixelAt(b.x-1, b.bottom())) || f.probeHazard(pixelAt(b.right(), b.bottom()))
	}
	return dx != 0 && f.probeHazard(b.beside(dx)) || dy != 0 && f.probeHazard(b.beyond(dy))
}

func (f *frame) probeHazard(strip box) bool { return f.litIn(strip) && !f.bulletIn(strip) }

// litIn probes a strip of pixels. A strip of wall does not count.
func (f *frame) litIn(strip box) bool {
	if !f.overlap(strip, field) {
		return false
	}
	for y := strip.y; y < strip.bottom(); y++ {
		for x := strip.x; x < strip.right(); x++ {
			f.meter.Charge(core.Compare8, 1)
			if f.canvas.Probe(int(x), int(y)) {
				return true
			}
		}
	}
	return false
}

// overlap is the distance test.
func (f *frame) overlap(a, b box) bool {
	f.meter.Charge(core.Add8, 2)
	f.meter.Charge(core.Compare8, 3)
	return a.overlaps(b)
}

func (f *frame) hazardIn(b box) bool { return f.asteroidIn(b) || f.monsterIn(b) != nil }

func (f *frame) asteroidIn(b box) bool {
	for i := range f.asteroids {
		if a := &f.asteroids[i]; a.live && f.overlap(a.box(), b) {
			return true
		}
	}
	return false
}

func (f *frame) monsterIn(b box) *monster {
	for i := range f.monsters {
		if m := &f.monsters[i]; m.live && f.overlap(m.box(), b) {
			return m
		}
	}
	return nil
}

func (f *frame) bulletIn(b box) bool {
	for i := range f.bullets {
		if shot := &f.bullets[i]; shot.live && f.overlap(shot.box(), b) {
			return true
		}
	}
	return false
}
