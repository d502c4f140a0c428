package firmware

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/device"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/internal/private"
)

// flashBoard is the board of firmware that comes with flash data.
const flashBoard = "arduboy-fx"

// chooseBoard takes the board that the setup names, or else the image's own.
func (m *Machine) chooseBoard(img *image.Image) (err error) {
	s := &m.setup
	s.Revision = cmp.Or(s.Revision, revision)
	if len(s.FlashData) > 0 {
		s.FlashDataSHA256 = private.ImageSHA256(s.FlashData)
		s.Board = cmp.Or(s.Board, flashBoard)
	} else if s.FlashDataSHA256 != "" {
		return errors.New("the flash data is missing: only its hash is known")
	}
	s.Board = cmp.Or(s.Board, img.Board)
	if s.Board == "" {
		return fmt.Errorf("no board is named; %s", suggestBoard(img, *s))
	}
	if m.board, err = board.Named(s.Board); err != nil {
		return err
	}
	if built, err := mcu.Named(img.Chip); err == nil && built.Name == m.board.Chip.Name {
		m.board.Chip.Signature = built.Signature
	}
	if err := m.board.Configure(m.settings.Hardware); err != nil {
		return err
	}
	m.board.Chip.RevertTo(s.Revision)
	if err := m.checkImage(img); err != nil {
		return err
	}
	return loadFlash(m.board, img, *s)
}

// loadFlash fills the board's flash chip. The setup's data replaces a package's.
func loadFlash(b *board.Board, img *image.Image, setup core.Setup) error {
	data := setup.FlashData
	if len(data) == 0 {
		data = img.FlashData
	}
	if flash := board.Find[*device.Flash](b); flash != nil {
		return flash.Load(data, setup.FlashSave)
	}
	if len(data) > 0 {
		return fmt.Errorf("it comes with flash data, but the board %s has no flash chip; choose %s", b.Name, flashBoard)
	}
	return nil
}

// checkImage refuses what cannot run on the board.
func (m *Machine) checkImage(img *image.Image) error {
	b := m.board
	if built := cmp.Or(m.otherVectors(img), otherChip(img, b.Chip)); built != "" {
		return fmt.Errorf("wrong chip: built for %s, but the board %s has an %s; %s", built, b.Name, b.Chip.Name, suggestBoard(img, m.setup))
	}
	if len(img.Flash) > b.Chip.FlashBytes {
		return fmt.Errorf("too large: %d bytes, for the %d bytes of flash in an %s", len(img.Flash), b.Chip.FlashBytes, b.Chip.Name)
	}
	if top := int(img.StackTop()); img.Chip == "" && top != 0 && top < b.Chip.RAMEnd {
		m.warn(fmt.Sprintf("the image may be for a smaller chip: its stack starts at %#04x, and an %s's RAM ends at %#04x", top, b.Chip.Name, b.Chip.RAMEnd))
	}
	return nil
}

// otherVectors is [foreignChip], which must not refuse a recording that opened before.
func (m *Machine) otherVectors(img *image.Image) string {
	if m.setup.Revision == device.FirstRevision {
		return ""
	}
	return foreignChip(img)
}

// foreignChip describes an image's chip if its interrupt vectors show that no board has it.
func foreignChip(img *image.Image) string {
	switch {
	case img.Chip != "":
	case img.HasShortVectors():
		return "a chip with 8 KB of flash or less, such as an ATtiny"
	case img.LongVectors() > mcu.MaxVectors && img.StackTop() != 0:
		return "a chip with more interrupts, such as an ATmega2560"
	}
	return ""
}

// otherChip describes the chip that an image was built for, unless that may be the given one.
func otherChip(img *image.Image, chip *mcu.Model) string {
	if img.Chip != "" {
		if built, err := mcu.Named(img.Chip); err != nil || built.Name != chip.Name {
			return "an " + img.Chip
		}
		return ""
	}
	top := int(img.StackTop())
	for _, other := range board.All() {
		if top == other.Chip.RAMEnd && top != chip.RAMEnd {
			return "an " + other.Chip.Name + ", going by where its stack starts"
		}
	}
	if top > chip.RAMEnd {
		return fmt.Sprintf("a chip whose RAM ends at %#04x", top)
	}
	return ""
}
