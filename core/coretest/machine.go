// Package coretest checks that a game or a machine keeps the promises on which
// recording, seeking and fuzzing rest.
package coretest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
)

// snapshotsTaken is how many points of a run are returned to.
const snapshotsTaken = 8

// CheckMachine plays so many frames of random input, with a power cycle among
// them. It reports an error unless a second machine gives the same frames, and
// snapshots restored into a third continue as the straight run did.
func CheckMachine(open core.Opener, setup core.Setup, frames int) error {
	first, err := open(setup)
	if err != nil {
		return err
	}
	bot, err := core.NewBot(first, core.RandomBot)
	if err != nil {
		return err
	}
	return watch(first, bot, frames).repeatOn(open)
}

// run is a straight play-through to compare others with.
type run struct {
	setup     core.Setup
	inputs    []core.Input
	frames    []core.Frame
	stride    int
	snapshots [][]byte // before every stride-th frame
	eeprom    []byte   // at the end
}

func watch(m core.Machine, bot func() core.Input, frames int) *run {
	r := &run{setup: m.Setup(), stride: frames/snapshotsTaken + 1}
	for n := range frames {
		if n%r.stride == 0 {
			r.snapshots = append(r.snapshots, m.Snapshot(nil))
		}
		in := bot()
		in.PowerCycle = in.PowerCycle || n == frames*3/4
		frame := *m.Step(in)
		frame.Picture = frame.Picture.Clone()
		frame.Violations = slices.Clone(frame.Violations)
		frame.Goals = slices.Clone(frame.Goals)
		r.inputs = append(r.inputs, in)
		r.frames = append(r.frames, frame)
	}
	r.eeprom = m.EEPROM()
	return r
}

func (r *run) repeatOn(open core.Opener) error {
	second, err := open(r.setup)
	if err != nil {
		return fmt.Errorf("the machine's own Setup does not open: %w", err)
	}
	if err := r.compare(second, 0, len(r.frames)); err != nil {
		return fmt.Errorf("not deterministic: %w", err)
	}
	third, err := open(r.setup)
	if err != nil {
		return err
	}
	// Going backwards leaves whatever a snapshot misses at its most wrong.
	for i, snapshot := range slices.Backward(r.snapshots) {
		from := i * r.stride
		if err := third.Restore(snapshot); err != nil {
			return err
		}
		if err := r.compare(third, from, min(from+r.stride, len(r.frames))); err != nil {
			return fmt.Errorf("the snapshot before frame %d does not continue alike: %w", from, err)
		}
	}
	return nil
}

func (r *run) compare(m core.Machine, from, to int) error {
	for n := from; n < to; n++ {
		if part := differingPart(&r.frames[n], m.Step(r.inputs[n])); part != "" {
			return fmt.Errorf("frame %d differs in its %s", n, part)
		}
	}
	if to == len(r.frames) && !bytes.Equal(r.eeprom, m.EEPROM()) {
		return errors.New("the EEPROM differs at the end")
	}
	return nil
}

func differingPart(a, b *core.Frame) string {
	switch {
	case !a.Picture.Equal(b.Picture):
		return "picture"
	case a.Sound != b.Sound:
		return "sound"
	case a.Work != b.Work || a.DurationCycles != b.DurationCycles:
		return "cycles"
	case !slices.Equal(a.Violations, b.Violations):
		return "violations"
	case !slices.Equal(a.Goals, b.Goals):
		return "goals"
	}
	return ""
}
