package firmware

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// These are longer than games show a still picture without heeding the player. A
// tune buys only time, since an interrupt can play one for ever.
const (
	hangSeconds     = 8
	tuneHangSeconds = 30
)

// recoveryFrames is how soon after power-on the Arduboy's libraries look for the
// button that stops a game for good, so that another can be uploaded.
const recoveryFrames = 4

// A hangCheck finds a program that gives no sign of life.
type hangCheck struct {
	*Machine
	hangState
	readInput bool // in this frame
}

type hangState struct {
	lifelessCycles int
	frames         int // since power-on, up to recoveryFrames
	pictureHash    uint64
	restedCycles   uint64     // asleep or in a wait function, since power-on
	sound          core.Sound // of the last frame
	playsTune      bool       // a note has begun since the last sign of life
	hasReadInput   bool       // while showing a picture
	readRecovery   bool       // the button for recovery was held when it last read input
	hasRedrawn     bool       // since then
	hasExited      bool
	explained      bool // this stretch has been reported, or is meant
}

func newHangCheck(m *Machine, img *image.Image) *hangCheck {
	h := &hangCheck{Machine: m}
	var pins []mcu.Pin
	for _, button := range m.board.Buttons {
		pins = append(pins, button.Pin)
	}
	m.chip.OnInputRead(pins, func(uint64) { h.readInput = true })
	if entry, ok := img.Exit(); ok {
		m.chip.Trap(entry, h.noteExit)
	}
	if !m.hasBootloader() {
		m.chip.Trap(0, h.noteRestart)
	}
	return h
}

// noteRestart excuses a program that has left for a bootloader which is not there. The
// watchdog then resets it again and again, and that is its fault.
func (h *hangCheck) noteRestart() {
	h.explained = h.explained || h.chip.WasResetByWatchdog()
}

// noteExit takes exit(0) as meant. Returning from main, which leaves the stack empty, seldom is.
func (h *hangCheck) noteExit() {
	const statusRegister = 24
	ram := h.chip.RAM()
	h.hasExited = int(h.chip.SP()) < h.board.Chip.RAMEnd && ram[statusRegister]|ram[statusRegister+1] == 0
}

func (h *hangCheck) powerOn() {
	h.hangState = hangState{}
	h.readInput = false
}

func (h *hangCheck) finish(frame *core.Frame) {
	pictureHash := xxh3.Hash(frame.Picture.Bits)
	isRedrawn := pictureHash != h.pictureHash
	h.pictureHash = pictureHash
	h.hasRedrawn = isRedrawn || h.hasRedrawn && !h.readInput
	if h.showsLife(frame, isRedrawn) {
		h.lifelessCycles = 0
		h.playsTune = false
		inRecovery := h.explained && !h.readInput || h.asksForRecovery()
		h.explained = inRecovery && h.frames < recoveryFrames
	} else {
		h.lifelessCycles = min(h.lifelessCycles+frame.DurationCycles, tuneHangSeconds*core.ClockHz)
		h.playsTune = h.playsTune || frame.Sound != h.sound && frame.Sound != core.Sound{}
	}
	h.sound = frame.Sound
	h.frames = min(h.frames+1, recoveryFrames)
	h.hasReadInput = h.hasReadInput || h.readInput && frame.Picture.Width > 0
	if h.readInput {
		h.readRecovery = h.asksForRecovery()
	}
	h.readInput = false
	if slices.ContainsFunc(frame.Violations, func(v core.Violation) bool { return v.Name == aborted }) {
		h.explained = true
	}
	if h.lifelessCycles >= h.patienceSeconds()*core.ClockHz && !h.explained {
		h.explained = true
		if !h.hasExited && !h.showsRecovery(frame.Picture) {
			h.report()
		}
	}
}

// showsRecovery knows that mode by its white or newly black screen, in a game that offers it after a splash or on restarting.
func (h *hangCheck) showsRecovery(picture core.Picture) bool {
	isAll := func(pixels byte) bool { return bytes.Count(picture.Bits, []byte{pixels}) == len(picture.Bits) }
	return h.readRecovery && picture.Width > 0 && (isAll(0xFF) || isAll(0) && h.hasRedrawn)
}

func (h *hangCheck) patienceSeconds() int {
	if h.playsTune {
		return tuneHangSeconds
	}
	return hangSeconds
}

func (h *hangCheck) showsLife(frame *core.Frame, isRedrawn bool) bool {
	rested := h.rested()
	if h.readInput || slices.ContainsFunc(h.board.Buttons, func(b board.Button) bool { return h.chip.AwaitsChange(b.Pin) }) {
		return true
	}
	if frame.Picture.Width == 0 {
		return false
	}
	// Interrupts go on sending a television's picture while the program is stuck,
	// so there the same picture again proves little about a game that has stopped reading.
	byInterrupts := h.videoVectors != 0
	return isRedrawn || h.ended && (!byInterrupts || rested || !h.hasReadInput)
}

// rested reports whether the main program slept or called a wait function in this frame.
func (h *hangCheck) rested() bool {
	if h.videoVectors == 0 {
		return false
	}
	before := h.restedCycles
	counters := h.chip.MainCounters()
	h.restedCycles = counters.Sleep + counters.Wait
	return h.restedCycles != before
}

func (h *hangCheck) asksForRecovery() bool {
	up := slices.Index(h.spec.Buttons, "up")
	return h.board.Chip.USB != nil && up >= 0 && h.input.Buttons.Has(1<<up)
}

func (h *hangCheck) report() {
	pc := h.chip.MainPC()
	if h.allows(output.FaultKind(hang), pc) {
		return
	}
	state := "with the program in " + h.symbols.Describe(pc)
	if h.chip.Halted() {
		state = "since the program stopped with interrupts off in " + h.symbols.Describe(pc)
	}
	h.fault(hang, "no new picture and no reading of input for %d s, %s", h.patienceSeconds(), state)
}

func (h *hangCheck) snapshot(dst []byte) []byte { return snapshot.Append(dst, &h.hangState) }

func (h *hangCheck) restore(r *snapshot.Reader) {
	snapshot.Read(r, &h.hangState)
	h.readInput = false
}
