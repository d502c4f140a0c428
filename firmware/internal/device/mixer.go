package device

import "github.com/vblank/vblank/core"

const (
	// carrierCycles is the longest period that is heard as its average and not as a tone.
	carrierCycles = core.ClockHz / carrierHz
	// lagCycles is the longest of a timer's carrier. Its pulses may be centred,
	// and then a narrow one rises late.
	lagCycles = 2 * carrierCycles
	// pinAmplitude is the step in the samples as one pin goes high.
	pinAmplitude = 12_000
	// restShift makes the speaker return to rest in about 2⁸ samples, which
	// takes away what lies below 27 Hz.
	restShift = 8
)

// A mixer turns the edges on a speaker's pins into samples. A period is known
// only once it is over, so the samples lag by lagCycles.
type mixer struct {
	periods [2]period

	levels  []int // for each sample from first on, as far as is known
	first   uint64
	rest    int // the recent average level, times 2^restShift
	samples []int16
}

// A period is a pin's wave since it last rose: high, and then perhaps low.
type period struct {
	start, fall uint64
	high        bool
	// If it is no longer than this, it is played as its average.
	carrierCycles uint64
}

// start forgets everything, and takes the pins as they are at a cycle.
func (m *mixer) start(cycle uint64, high [2]bool) {
	*m = mixer{first: sampleAt(cycle), levels: m.levels[:0], samples: m.samples[:0]}
	for side := range m.periods {
		m.periods[side] = period{start: cycle, fall: cycle, high: high[side]}
	}
}

func sampleAt(cycle uint64) uint64 { return cycle * core.SampleRateHz / core.ClockHz }

// edge takes a change of level. A rise comes with the period that a timer is set to give, or zero.
func (m *mixer) edge(side int, high bool, cycle, timedCycles uint64) {
	p := &m.periods[side]
	cycle = max(cycle, p.start)
	switch {
	case high == p.high:
	case high:
		m.play(side, cycle)
		*p = period{start: cycle, high: true, carrierCycles: carrierCycles}
		if timedCycles != 0 && timedCycles <= carrierCycles {
			p.carrierCycles = lagCycles
		}
	default:
		p.high = false
		p.fall = cycle
	}
}

// play adds a pin's period up to a cycle. The speaker lies between the pins.
func (m *mixer) play(side int, end uint64) {
	p := &m.periods[side]
	if p.high {
		p.fall = end
	}
	level := [...]int{pinAmplitude, -pinAmplitude}[side]
	if length := end - p.start; length > 0 && length <= p.carrierCycles {
		m.add(p.start, end, level*int(p.fall-p.start)/int(length))
	} else {
		m.add(p.start, p.fall, level)
	}
}

// add gives each sample its share of a level that lasts from one cycle to another.
func (m *mixer) add(start, end uint64, level int) {
	from, to := (start+lagCycles)*core.SampleRateHz, (end+lagCycles)*core.SampleRateHz
	for sample := max(from/core.ClockHz, m.first); sample*core.ClockHz < to; sample++ {
		share := min(to, (sample+1)*core.ClockHz) - max(from, sample*core.ClockHz)
		m.reach(sample + 1)
		m.levels[sample-m.first] += int(int64(level) * int64(share) / core.ClockHz)
	}
}

func (m *mixer) reach(sample uint64) {
	for m.first+uint64(len(m.levels)) < sample {
		m.levels = append(m.levels, 0)
	}
}

// finish makes the samples up to a cycle.
func (m *mixer) finish(cycle uint64) {
	for side := range m.periods {
		p := &m.periods[side]
		if end := max(cycle, p.fall); end > p.start+lagCycles {
			m.play(side, end)
			*p = period{start: end, fall: end, high: p.high}
		}
	}
	end := max(sampleAt(cycle), m.first)
	m.reach(end)
	m.samples = m.samples[:0]
	for _, level := range m.levels[:end-m.first] {
		m.rest += level - m.rest>>restShift
		m.samples = append(m.samples, int16(level-m.rest>>restShift))
	}
	m.levels = append(m.levels[:0], m.levels[end-m.first:]...)
	m.first = end
}
