package firmware

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
)

// chooseBoard takes the board that the setup names, or else the image's own.
func (m *Machine) chooseBoard(img *image.Image, options map[string]string) (err error) {
	m.setup.Board = cmp.Or(m.setup.Board, img.Board)
	if m.board, err = boardFor(img, m.setup.Board, options); err != nil {
		return err
	}
	if top, chip := int(img.StackTop()), m.board.Chip; img.Chip == "" && top != 0 && top < chip.RAMEnd {
		m.warn(fmt.Sprintf("the image may be for a smaller chip: its stack starts at %#04x, and an %s's RAM ends at %#04x", top, chip.Name, chip.RAMEnd))
	}
	return nil
}

func boardFor(img *image.Image, name string, options map[string]string) (*board.Board, error) {
	if name == "" {
		return nil, fmt.Errorf("no board is named; %s", suggestBoards(img))
	}
	b, err := board.Named(name)
	if err != nil {
		return nil, err
	}
	if err := b.Configure(options); err != nil {
		return nil, err
	}
	if built := otherChip(img, b.Chip); built != "" {
		return nil, fmt.Errorf("wrong chip: built for %s, but the board %s has an %s; %s", built, b.Name, b.Chip.Name, suggestBoards(img))
	}
	if len(img.Flash) > b.Chip.FlashBytes {
		return nil, fmt.Errorf("too large: %d bytes, for the %d bytes of flash in an %s", len(img.Flash), b.Chip.FlashBytes, b.Chip.Name)
	}
	return b, nil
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

func suggestBoards(img *image.Image) string {
	fitting := slices.DeleteFunc(board.All(), func(b *board.Board) bool { return otherChip(img, b.Chip) != "" })
	if len(fitting) == 0 {
		return "no board has its chip"
	}
	return "it fits " + board.Names(fitting)
}
