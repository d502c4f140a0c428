package device

import (
	"slices"

	"github.com/vblank/vblank/core"
)

// The audible range.
const lowestHz, highestHz = 20, 20_000

// A wave is the carrier of pulse-width modulation, and no note, if it is very
// high, or fairly high with pulses that change their width often in one frame.
const (
	carrierHz       = 15_000
	lowestCarrierHz = 3_900
	modulatedPulses = 4
)

// Two waves are of one pitch if they differ by less than this part, half a semitone.
const steadyPart = 32

// A tone follows a square wave that the program makes by writing to a pin.
type tone struct {
	riseCycle    uint64
	periodCycles uint64

	sounding bool // as the last frame ended
	// lastCycles is the latest period in this frame that a timer gave, or that
	// the program kept up for two waves.
	lastCycles uint64

	// A timer's latest pulse, and how many in this frame differed from the one before in width alone.
	pulse        pulse
	widthChanges int
}

type pulse struct{ riseCycle, periodCycles, widthCycles uint64 }

func (t *tone) fall(cycle uint64) {
	width := cycle - t.pulse.riseCycle
	if t.pulse.periodCycles != 0 && t.pulse.widthCycles != 0 && width != t.pulse.widthCycles {
		t.widthChanges++
	}
	t.pulse.widthCycles = width
}

func (t *tone) isModulated() bool {
	return t.widthChanges >= modulatedPulses && t.pulse.periodCycles <= core.ClockHz/lowestCarrierHz
}

// rise takes a rising edge, with the period that a timer is set to give the pin, or zero.
func (t *tone) rise(cycle, timedCycles uint64) {
	if timedCycles != t.pulse.periodCycles {
		t.pulse = pulse{periodCycles: timedCycles}
	}
	t.pulse.riseCycle = cycle
	period := cycle - t.riseCycle
	switch {
	case timedCycles != 0:
		t.riseCycle = 0
		t.periodCycles = 0
		t.lastCycles = timedCycles
	case t.riseCycle == 0:
		t.riseCycle = cycle
	default:
		if max(period, t.periodCycles)-min(period, t.periodCycles) < period/steadyPart {
			t.lastCycles = period
		}
		t.riseCycle = cycle
		t.periodCycles = period
	}
}

// finish ends a frame. It returns the pitch that is sounding, and that of a
// beep which began and ended within the frame.
func (t *tone) finish(cycle, timedCycles uint64) (heldHz, beepHz uint16) {
	heldHz = t.pitchHz(cycle, timedCycles)
	if !t.sounding && t.lastCycles != 0 {
		beepHz = nearestSemitone(audibleHz(t.lastCycles))
	}
	t.sounding = heldHz != 0
	t.lastCycles = 0
	t.widthChanges = 0
	return heldHz, beepHz
}

// pitchHz returns the pitch at a cycle. So that a recompile does not change it,
// a timer's pitch comes from its registers and not from its phase, and the pitch
// of a program's own writes is rounded to a semitone.
func (t *tone) pitchHz(cycle, timedCycles uint64) uint16 {
	if timedCycles != 0 {
		return audibleHz(timedCycles)
	}
	if t.periodCycles == 0 || cycle-t.riseCycle > t.periodCycles*3/2 {
		return 0
	}
	return nearestSemitone(audibleHz(t.periodCycles))
}

func audibleHz(periodCycles uint64) uint16 {
	if hz := (core.ClockHz + periodCycles/2) / periodCycles; hz >= lowestHz && hz <= highestHz {
		return uint16(hz)
	}
	return 0
}

// topOctaveHz runs from the highest audible E flat but one to the highest.
var topOctaveHz = [...]int{9956, 10548, 11175, 11840, 12544, 13290, 14080, 14917, 15804, 16744, 17740, 18795, 19912}

func nearestSemitone(hz uint16) uint16 {
	if hz == 0 {
		return 0
	}
	octaves := 0
	for int(hz)<<octaves < topOctaveHz[0] {
		octaves++
	}
	raised := int(hz) << octaves
	nearest := slices.MinFunc(topOctaveHz[:], func(a, b int) int { return max(a-raised, raised-a) - max(b-raised, raised-b) })
	return uint16((nearest + 1<<octaves/2) >> octaves)
}
