package firmware

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/snapshot"
	"github.com/vblank/vblank/internal/watch"
)

// An invariant's name ends up in file names and on command lines.
var invariantName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// invariants are the user's own, with copies of the variables that they read.
type invariants struct {
	list []*invariant
	// sampled is the memory that they can read.
	sampled []span
	// atRestOnly is set by a display whose frames can end in the middle of an update.
	atRestOnly bool
	// onRest, if set, is called whenever such a display finds the program at rest.
	onRest func()

	now, before []byte // RAM, and then EEPROM
	ramBytes    int
	hasNow      bool
	sampledAt   output.Moment
	memory      invariantMemory
}

// A span is the addresses from start up to end.
type span struct{ start, end int }

// invariantMemory lasts from frame to frame, until the power goes.
type invariantMemory struct {
	hasBefore  bool
	last       activity
	busyFrames int // since the program was last seen at rest
}

// activity is the main program's cycles since power-on.
type activity struct{ work, sleep, wait uint64 }

type invariant struct {
	*watch.Expression
	name, source string
	wasChecked   bool // by this machine, so no snapshot holds it
}

func (m *Machine) compileInvariants(sources map[string]string) error {
	in := &m.invariants
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		expression, err := m.compileInvariant(name, sources[name])
		if err != nil {
			return fmt.Errorf("invariant %q: %w", name, err)
		}
		in.list = append(in.list, &invariant{Expression: expression, name: name, source: sources[name]})
		m.spec.Invariants = append(m.spec.Invariants, core.Label{Name: name, About: sources[name]})
	}
	in.ramBytes = m.board.Chip.RAMEnd + 1
	in.now = make([]byte, in.ramBytes+m.board.Chip.EEPROMBytes)
	in.before = make([]byte, len(in.now))
	in.sampled = in.reach()
	return nil
}

// reach returns the variables that the invariants name, or all memory if a pointer may lead anywhere.
func (in *invariants) reach() (spans []span) {
	for _, each := range in.list {
		if each.FollowsPointers() {
			return []span{{0, in.ramBytes}, {in.ramBytes, len(in.now)}}
		}
		for _, v := range each.Variables() {
			if v.InEEPROM {
				v.Address += in.ramBytes
			}
			if s := (span{v.Address, v.Address + v.Type.SizeBytes}); !slices.Contains(spans, s) {
				spans = append(spans, s)
			}
		}
	}
	return spans
}

func (in *invariants) view(sample []byte) watch.Memory {
	return watch.Memory{RAM: sample[:in.ramBytes], EEPROM: sample[in.ramBytes:]}
}

// uncheckedInvariants names those that this machine has not evaluated in any frame.
func (m *Machine) uncheckedInvariants() (names []string) {
	for _, each := range m.invariants.list {
		if !each.wasChecked {
			names = append(names, each.name)
		}
	}
	return names
}

func (m *Machine) compileInvariant(name, source string) (*watch.Expression, error) {
	if !invariantName.MatchString(name) {
		return nil, errors.New("a name may hold only letters, digits, - and _")
	}
	if m.namesOlderFault(name) {
		return nil, errors.New("a built-in fault has that name")
	}
	return watch.CompileCondition(source, scope{m})
}

// sampleIfAtRest keeps the variables if the program is between two updates: it
// has slept since the last call, or done nothing but wait. The display calls it
// on each line, and the frame's last sample is the one that is judged.
func (m *Machine) sampleIfAtRest() {
	in := &m.invariants
	if len(in.list) == 0 && in.onRest == nil {
		return
	}
	counters := m.chip.MainCounters()
	now := activity{counters.Work, counters.Sleep, counters.Spin + counters.Wait}
	if now.sleep != in.memory.last.sleep || now.work == in.memory.last.work && now.wait != in.memory.last.wait {
		in.sample(m.chip)
		if in.onRest != nil {
			in.onRest()
		}
	}
	in.memory.last = now
}

func (in *invariants) sample(chip *avr.Chip) {
	for _, s := range in.sampled {
		if s.start < in.ramBytes {
			copy(in.now[s.start:s.end], chip.RAM()[s.start:])
		} else {
			copy(in.now[s.start:s.end], chip.EEPROM())
		}
	}
	in.sampledAt = chip.Moment()
	in.hasNow = true
}

// checkInvariants skips a frame without a picture, when the variables may not
// be set up yet, and one that the program spent in a single update. A program
// that is not seen to rest for a second is judged as each frame ends.
func (m *Machine) checkInvariants() {
	in := &m.invariants
	in.memory.busyFrames = min(in.memory.busyFrames+1, trustedFrames)
	if in.hasNow {
		in.memory.busyFrames = 0
	}
	if !in.atRestOnly || in.memory.busyFrames == trustedFrames {
		in.sample(m.chip)
	}
	if in.hasNow && m.frame.Picture.Width > 0 {
		for _, each := range in.list {
			m.checkInvariant(each)
		}
		in.now, in.before = in.before, in.now
		in.memory.hasBefore = true
	}
}

func (m *Machine) checkInvariant(each *invariant) {
	in := &m.invariants
	if each.LooksBack() && !in.memory.hasBefore {
		return
	}
	each.wasChecked = true
	if err := each.Check(in.view(in.now), in.view(in.before)); err != nil {
		m.faultAt(in.sampledAt, each.name, "%s %v", each.source, err)
	}
}

func (in *invariants) snapshot(dst []byte) []byte {
	for _, s := range in.sampled {
		dst = append(dst, in.before[s.start:s.end]...)
	}
	return snapshot.Append(dst, &in.memory)
}

func (in *invariants) restore(r *snapshot.Reader) {
	for _, s := range in.sampled {
		copy(in.before[s.start:], r.Bytes(s.end-s.start))
	}
	snapshot.Read(r, &in.memory)
}
