package replay

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/private"
)

// Header says what a recording was made on. Clearing Setup.Image leaves the
// firmware and its flash data out of the file, and keeps their hashes.
type Header struct {
	Setup core.Setup
	// Revision is the behaviour revision of the game or the emulator.
	Revision int
	// Buttons names the bits of the stored input.
	Buttons []string
	// KnownFailures marks recorded violations as expected. An entry is a violation's
	// [core.Violation.Failure], or else an invariant's name, for all its recorded violations.
	KnownFailures []string
	// ImageLacks names the blind spots of the firmware that gave the frames and violations.
	ImageLacks []string
	// Repairs says how the input has been changed since the golden frames were recorded.
	Repairs []string
}

// HeaderOf returns the header for a recording of a machine.
func HeaderOf(m core.Machine) Header {
	h := Header{Setup: m.Setup(), Revision: m.Spec().Revision, Buttons: m.Spec().Buttons}
	for _, spot := range m.Spec().BlindSpots {
		h.ImageLacks = append(h.ImageLacks, spot.Lacks)
	}
	return h
}

// Marks reports whether a recorded violation is marked as a known failure. One that the input causes never is.
func (h Header) Marks(v core.Violation) bool {
	if v.IsOfInput() {
		return false
	}
	return slices.Contains(h.KnownFailures, v.Failure()) || slices.Contains(h.KnownFailures, v.Name)
}

// Note is a remark on one frame.
type Note struct {
	Frame int    `json:"frame"`
	Text  string `json:"text"`
}

// Goal is a goal of a game, and the frame that first reached it.
type Goal struct {
	Name  string `json:"name"`
	Frame int    `json:"frame"`
}

// storedHeader fixes the header's keys, whatever becomes of the Go types.
type storedHeader struct {
	Target        string            `json:"target"`
	Options       map[string]string `json:"options,omitempty"`
	Board         string            `json:"board"`
	TimeoutCycles int               `json:"timeout_cycles,omitempty"`
	Seed          uint64            `json:"seed,string"`
	EEPROM        []byte            `json:"eeprom,omitempty"`
	ImageSHA256   string            `json:"image_sha256,omitempty"`
	Revision      int               `json:"revision"`
	Buttons       []string          `json:"buttons,omitempty"`
	KnownFailures []string          `json:"known_failures,omitempty"`
	FlashSHA256   string            `json:"flash_data_sha256,omitempty"`
	FlashSave     []byte            `json:"flash_save,omitempty"`
	InputRevision int               `json:"input_revision,omitempty"`
	StateCoding   int               `json:"state_coding,omitempty"`
	DetailCoding  int               `json:"detail_coding,omitempty"`
	ImageLacks    []string          `json:"image_lacks,omitempty"`
	Repairs       []string          `json:"repairs,omitempty"`
}

func (h Header) store() storedHeader {
	s := h.Setup
	if len(s.Image) > 0 {
		s.ImageSHA256 = private.ImageSHA256(s.Image)
	}
	if len(s.FlashData) > 0 {
		s.FlashDataSHA256 = private.ImageSHA256(s.FlashData)
	}
	if s.Revision == h.Revision {
		s.Revision = 0
	}
	return storedHeader{
		Target: s.Target, Options: s.Options, Board: s.Board, TimeoutCycles: s.TimeoutCycles,
		Seed: s.Seed, EEPROM: s.EEPROM, ImageSHA256: s.ImageSHA256,
		FlashSHA256: s.FlashDataSHA256, FlashSave: s.FlashSave, InputRevision: s.Revision,
		Revision: h.Revision, Buttons: h.Buttons, KnownFailures: h.KnownFailures, ImageLacks: h.ImageLacks, Repairs: h.Repairs,
		StateCoding: stateCoding, DetailCoding: detailCoding,
	}
}

func (s storedHeader) load() Header {
	h := Header{
		Setup: core.Setup{
			Target: s.Target, Options: s.Options, Board: s.Board, TimeoutCycles: s.TimeoutCycles,
			Seed: s.Seed, EEPROM: s.EEPROM, ImageSHA256: s.ImageSHA256,
			FlashDataSHA256: s.FlashSHA256, FlashSave: s.FlashSave,
		},
		Revision: s.Revision, Buttons: s.Buttons, KnownFailures: s.KnownFailures, ImageLacks: s.ImageLacks, Repairs: s.Repairs,
	}
	// The emulator goes on framing pictures as it did when the input was recorded.
	if h.Setup.IsFirmware() {
		h.Setup.Revision = cmp.Or(s.InputRevision, s.Revision)
	}
	return h
}
