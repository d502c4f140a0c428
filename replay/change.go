package replay

import "github.com/vblank/vblank/core"

// The bits of change.parts. Channel c has firstChannelBit << c.
const (
	buttonsBit = 1 << iota
	powerCycleBit
	firstChannelBit
	allParts = firstChannelBit<<core.Channels - 1
)

// change is a run as it is stored: its length, and how it differs from the run before.
type change struct {
	frames  uint32
	parts   uint32
	toggled core.Buttons
	codes   [core.Channels]uint16 // of the channels in parts
}

func (c change) sets(channel int) bool { return c.parts&(firstChannelBit<<channel) != 0 }

// floatingCode stands for core.Floating, next to the real samples.
const floatingCode = core.MaxSample + 1

func sampleCode(sample uint16) int32 { return int32(min(sample, floatingCode)) }

// allFloating is the input before a chunk's first run.
var allFloating = new(core.Spec).Idle()

func changeTo(run Run, last core.Input, deltas bool) change {
	c := change{frames: uint32(run.Frames), toggled: run.Input.Buttons ^ last.Buttons}
	if c.toggled != 0 {
		c.parts |= buttonsBit
	}
	if run.Input.PowerCycle {
		c.parts |= powerCycleBit
	}
	for channel, sample := range run.Input.ADC {
		if sample == last.ADC[channel] {
			continue
		}
		c.parts |= firstChannelBit << channel
		c.codes[channel] = uint16(sampleCode(sample))
		if deltas {
			c.codes[channel] = uint16(zigzag(sampleCode(sample) - sampleCode(last.ADC[channel])))
		}
	}
	return c
}

// apply turns a run into the next, and reports whether that is a valid one.
func (c change) apply(run *Run, deltas bool) bool {
	in := &run.Input
	run.Frames, in.Buttons, in.PowerCycle = int(c.frames), in.Buttons^c.toggled, c.parts&powerCycleBit != 0
	for channel := range in.ADC {
		if !c.sets(channel) {
			continue
		}
		code := int32(c.codes[channel])
		if deltas {
			code = sampleCode(in.ADC[channel]) + unzigzag(uint32(code))
		}
		if code < 0 || code > floatingCode {
			return false
		}
		in.ADC[channel] = uint16(code)
		if code == floatingCode {
			in.ADC[channel] = core.Floating
		}
	}
	return run.Frames == 1 || run.Frames > 1 && !in.PowerCycle
}

func zigzag(n int32) uint32 { return uint32(n<<1 ^ n>>31) }

func unzigzag(n uint32) int32 { return int32(n>>1) ^ -int32(n&1) }

const (
	maxHabits    = 1 << 12
	maxFollowers = 255
)

// habits remembers which changes have followed which, commonest first. Players
// repeat themselves, so a change is mostly one small rank in such a list, which
// compresses better than its fields.
type habits struct {
	after     map[change]*[]follower // keyed without the length
	followers *[]follower            // of the last change
}

type follower struct {
	change
	count uint32
}

func newHabits() *habits { return &habits{map[change]*[]follower{}, new([]follower)} }

// rank returns a change's place among the followers, from 1, or 0 if it is new.
func (h *habits) rank(c change) int {
	for i := range *h.followers {
		if (*h.followers)[i].change == c {
			return i + 1
		}
	}
	return 0
}

// learn counts a change that had the given rank, and moves on to its followers.
func (h *habits) learn(c change, rank int) {
	list := *h.followers
	if rank == 0 && len(list) < maxFollowers {
		*h.followers = append(list, follower{c, 1})
	}
	if i := rank - 1; i >= 0 {
		for list[i].count++; i > 0 && list[i].count > list[i-1].count; i-- {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	c.frames = 0
	h.followers = h.after[c]
	if h.followers == nil {
		h.followers = new([]follower)
		if len(h.after) < maxHabits {
			h.after[c] = h.followers
		}
	}
}
