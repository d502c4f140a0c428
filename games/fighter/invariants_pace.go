package fighter

import (
	"fmt"

	"github.com/vblank/vblank/games/internal/fixed"
)

// framesSinceMove counts the frames since each object last moved. Zero means that it has yet to.
type framesSinceMove struct {
	asteroids [maxAsteroids]uint8
	monsters  [maxMonsters]uint8
	// entering counts the frames since each asteroid spawned, until it moves.
	entering [maxAsteroids]uint8
}

func checkPace(r *framesSinceMove, t *transition) error {
	before, after := t.Before, t.After
	if before.screen != playing || after.screen != playing { // a crash stops an asteroid short
		*r = framesSinceMove{}
		return nil
	}
	for i := range after.asteroids {
		from, to := &before.asteroids[i], &after.asteroids[i]
		frames, moved := countFrame(&r.asteroids[i], from.live, from.point != to.point)
		if frames > 0 && moved != (frames == 6) {
			return fmt.Errorf("asteroid %d, %d frames after its last move, moved: %t", i, frames, moved)
		}
		r.entering[i]++
		if !to.live || to.y > -7 {
			r.entering[i] = 0
		}
		if r.entering[i] > 6 {
			return fmt.Errorf("asteroid %d has yet to make its first move", i)
		}
	}
	for i := range after.monsters {
		from, to := &before.monsters[i], &after.monsters[i]
		frames, moved := countFrame(&r.monsters[i], from.live && to.live, from.point != to.point)
		if moved && frames%4 != 0 {
			return fmt.Errorf("monster %d moved again after %d frames", i, frames)
		}
	}
	return nil
}

// countFrame counts one more frame. It returns how many have passed since the last
// move, less any 240s, and whether this is another.
func countFrame(count *uint8, live, changed bool) (frames int, moved bool) {
	frames = int(*count)
	switch {
	case !live:
		*count = 0
		return 0, false
	case changed:
		*count = 1
	case *count > 0:
		*count = *count%240 + 1
	}
	return frames, changed
}

// sensorLog is the steering oracle's own record of the samples that the game was due to read.
type sensorLog struct {
	phase uint8
	axes  [2]axisLog
}

type axisLog struct {
	seen        bool
	first, last int16
	// restFrames counts those since the last move, and owedFrames those of them
	// in which the fighter was tilted and free to move.
	restFrames, owedFrames uint8
}

func checkSteering(log *sensorLog, t *transition) error {
	if phase := log.phase; phase == 1 || phase == 3 {
		a := &log.axes[phase>>1]
		a.last = int16(t.Input.ADC[phase>>1])
		if !a.seen {
			a.seen = true
			a.first = a.last
		}
	}
	log.phase = (log.phase + 1) & 3
	x, y := &log.axes[0], &log.axes[1]
	if t.Before.screen != playing {
		x.restFrames = 3
		y.restFrames = 3
		x.owedFrames = 0
		y.owedFrames = 0
		return nil
	}
	from, to := t.Before.fighter.point, t.After.fighter.point
	if err := x.check(from.x, to.x, 1, 120); err != nil {
		return fmt.Errorf("in x: %w", err)
	}
	if err := y.check(from.y, to.y, 8, 92); err != nil {
		return fmt.Errorf("in y: %w", err)
	}
	return nil
}

// check requires a step every third frame from 64 counts off level, and every second from 192.
func (a *axisLog) check(from, to, least, most int16) error {
	tilt := a.last - a.first
	periodFrames := uint8(3)
	if fixed.Abs(tilt) >= 192 {
		periodFrames = 2
	}
	a.restFrames = min(a.restFrames+1, 3)
	switch ahead := from + fixed.Sign(tilt); {
	case to != from:
		rested := a.restFrames
		a.restFrames = 0
		a.owedFrames = 0
		if (to-from)*tilt < 64 || rested < periodFrames {
			return fmt.Errorf("at a tilt of %d the fighter moved by %d after %d frames", tilt, to-from, rested)
		}
	case fixed.Abs(tilt) < 64 || ahead < least || ahead > most:
		a.owedFrames = 0
	default:
		a.owedFrames++
		if a.owedFrames >= periodFrames {
			return fmt.Errorf("at a tilt of %d the fighter has stood for %d frames", tilt, a.owedFrames)
		}
	}
	return nil
}
