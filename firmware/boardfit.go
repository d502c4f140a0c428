package firmware

import (
	"cmp"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/board"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/snapshot"
)

// suggestBoard says which board an image seems to be for, to end a message.
func suggestBoard(img *image.Image, setup core.Setup) string {
	candidates := slices.DeleteFunc(board.All(), func(b *board.Board) bool { return cmp.Or(foreignChip(img), otherChip(img, b.Chip)) != "" })
	if len(candidates) == 0 {
		return "no board has its chip"
	}
	if name := firstSuited(candidates, img, setup); name != "" {
		return "it fits " + name + ", going by what it drives"
	}
	return "it has the chip of " + board.Names(candidates) + ", but shows no picture on their usual pins"
}

func firstSuited(candidates []*board.Board, img *image.Image, setup core.Setup) string {
	for _, b := range candidates {
		if loadFlash(b, img, setup) == nil && b.Suits(img.Flash) {
			return b.Name
		}
	}
	return ""
}

// A boardFit takes the signs that a running image was built for another board,
// and names that board in a warning.
type boardFit struct {
	m      *Machine
	signs  []string // so far
	better string   // looked for at the first sign
}

// Misfit always warns.
func (f *boardFit) Misfit(sign string) {
	f.Doubt(sign)
	if f.better == "" {
		f.m.warn(sign)
	}
}

// Doubt warns only if another board suits the image, and this one does not.
func (f *boardFit) Doubt(sign string) {
	if slices.Contains(f.signs, sign) {
		return
	}
	if len(f.signs) == 0 {
		f.better = f.m.betterBoard()
	}
	f.signs = append(f.signs, sign)
	if f.better != "" {
		f.m.warn(sign + "; it seems to be for the board " + f.better)
	}
}

func (m *Machine) betterBoard() string {
	img, err := image.Parse(m.setup.Image)
	if err != nil {
		return ""
	}
	own := slices.DeleteFunc(board.All(), func(b *board.Board) bool { return b.Name != m.board.Name })
	others := slices.DeleteFunc(board.All(), func(b *board.Board) bool { return b.Name == m.board.Name || b.Chip.Name != m.board.Chip.Name })
	if len(others) == 0 || firstSuited(own, img, m.setup) != "" {
		return ""
	}
	return firstSuited(others, img, m.setup)
}

func (f *boardFit) finish(frame *core.Frame) {
	if p := &f.m.powered; !p.hasShown && frame.Picture.Width == 0 && p.frameCycle >= core.ClockHz && len(f.signs) == 0 {
		f.Doubt("the firmware shows no picture")
	}
}

func (f *boardFit) powerOn()                   {}
func (f *boardFit) snapshot(dst []byte) []byte { return dst }
func (f *boardFit) restore(*snapshot.Reader)   {}
