package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/project"
	"github.com/vblank/vblank/replay"
)

const (
	tapCycles = core.ClockHz / 2 // a button is held for the first third, and for at least a frame
	// The stills are two seconds apart, and the last is the end of play.
	stillCount  = 4
	stillCycles = 2 * core.ClockHz
	seekFrames  = 10
)

// A result is what became of one image.
type result struct {
	name     string
	failures []string
	remarks  []string // the first of each fault, and warnings
	stills   [stillCount]core.Picture
}

func (r result) String() string {
	verdict := "ok"
	if len(r.failures) > 0 {
		verdict = "FAILS: " + strings.Join(r.failures, ", ")
	}
	return strings.Join(append([]string{r.name + ": " + verdict}, r.remarks...), "\n\t")
}

// An outcome is what a frame must give again.
type outcome struct {
	picture uint64
	sound   core.Sound
	work    core.Work
}

func outcomeOf(frame *core.Frame) outcome {
	return outcome{xxh3.Hash(frame.Picture.Bits), frame.Sound, frame.Work}
}

// An examination is the play of one image, and the checks of that.
type examination struct {
	*survey
	result
	machine  *firmware.Machine
	outcomes []outcome
	// The machine just before the first tap, and the number of that frame.
	untouched  []byte
	idleFrames int
	tapsBegun  int
}

func (s *survey) examine(path string) result {
	e := &examination{survey: s}
	e.name = filepath.Base(path)
	if err := e.check(path); err != nil {
		e.failures = append(e.failures, err.Error())
	}
	return e.result
}

func (e *examination) check(path string) (err error) {
	setup, err := e.setupOf(path)
	if err != nil {
		return err
	}
	if e.machine, err = firmware.New(setup); err != nil {
		return err
	}
	e.machine.OnWarning(func(warning string) { e.remarks = append(e.remarks, warning) })
	folder, err := os.MkdirTemp("", "survey")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	recording := filepath.Join(folder, "play.vbr")
	if err := e.record(recording); err != nil {
		return err
	}
	return errors.Join(e.checkReplay(recording), e.checkResponse())
}

func (s *survey) setupOf(path string) (core.Setup, error) {
	p, err := project.Load(strings.TrimSuffix(path, filepath.Ext(path)) + ".toml")
	if errors.Is(err, fs.ErrNotExist) {
		p = &project.Project{}
	} else if err != nil {
		return core.Setup{}, err
	}
	setup, err := p.Setup(project.Choice{Target: path, Board: s.board})
	setup.Seed = seed
	return setup, err
}

func (e *examination) record(path string) error {
	w, err := replay.Create(path, replay.HeaderOf(e.machine))
	if err != nil {
		return err
	}
	idleCycles := int64(e.idleSeconds) * core.ClockHz
	endCycles := idleCycles + int64(len(e.taps))*tapCycles
	for cycles := int64(0); cycles < endCycles && err == nil; {
		if cycles >= idleCycles && e.untouched == nil {
			e.untouched = e.machine.Snapshot(nil)
			e.idleFrames = len(e.outcomes)
		}
		in := e.inputAt(cycles - idleCycles)
		frame := e.machine.Step(in)
		e.outcomes = append(e.outcomes, outcomeOf(frame))
		if ahead := (endCycles - cycles - 1) / stillCycles; ahead < stillCount {
			e.stills[stillCount-1-ahead] = frame.Picture.Clone()
		}
		cycles += int64(frame.DurationCycles)
		err = w.Write(in, frame)
	}
	for _, v := range w.Violations() {
		e.remarks = append(e.remarks, v.String())
	}
	return errors.Join(err, w.Close())
}

// inputAt returns the input so long after the first tap. A button that the board lacks is left out.
func (e *examination) inputAt(cycles int64) core.Input {
	spec := e.machine.Spec()
	in := spec.Idle()
	tap := int(cycles / tapCycles)
	if cycles < 0 || tap < e.tapsBegun && cycles%tapCycles >= tapCycles/3 {
		return in
	}
	e.tapsBegun = tap + 1
	if button := slices.Index(spec.Buttons, e.taps[tap]); button >= 0 {
		in.Buttons = 1 << button
	}
	return in
}

// checkResponse wants a picture with the taps that differs from the same frame's without them.
func (e *examination) checkResponse() error {
	if err := e.machine.Restore(e.untouched); err != nil {
		return err
	}
	for _, tapped := range e.outcomes[e.idleFrames:] {
		if outcomeOf(e.machine.Step(e.machine.Spec().Idle())).picture != tapped.picture {
			return nil
		}
	}
	return errors.New("no response")
}

// checkReplay plays the saved recording on a new machine: straight through, and after three seeks.
func (e *examination) checkReplay(path string) (err error) {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	m, err := firmware.Open(r.Setup)
	if err != nil {
		return err
	}
	player := replay.NewPlayer(r, m)
	total := len(e.outcomes)
	err = e.compare("replay", player, 0, total)
	for _, first := range []int{total / 2, total / 5, total * 4 / 5} {
		err = errors.Join(err, e.compare("seeking", player, first, min(first+seekFrames, total)))
	}
	return err
}

func (e *examination) compare(check string, player *replay.Player, first, end int) error {
	for n := first; n < end; n++ {
		frame, err := player.Frame(n)
		if err != nil {
			return err
		}
		if outcomeOf(frame) != e.outcomes[n] {
			return fmt.Errorf("%s differs at frame %d", check, n)
		}
	}
	return nil
}
