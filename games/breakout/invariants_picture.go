package breakout

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"math/bits"

	"github.com/vblank/vblank/games/internal/oracle"
)

// scanline is a row of pixels, the leftmost in the highest bit of the first word.
type scanline [2]uint64

// placed returns a scanline with a run of pixels, given from the highest bit, starting at x.
func placed(pixels uint64, x int) scanline {
	if x >= 64 {
		return scanline{0, pixels >> (x - 64)}
	}
	return scanline{pixels >> x, pixels << (64 - x)}
}

func (l *scanline) set(pixels scanline) {
	l[0] |= pixels[0]
	l[1] |= pixels[1]
}

func (l *scanline) unset(pixels scanline) {
	l[0] &^= pixels[0]
	l[1] &^= pixels[1]
}

func spanOf(r image.Rectangle) scanline { return placed(^(^uint64(0) >> r.Dx()), r.Min.X) }

// fieldPicture is the field painted afresh, where the game only ever touches it up.
type fieldPicture [height]scanline

var bareField = func() (field fieldPicture) {
	for y := fieldBox.Min.Y; y < fieldBox.Max.Y; y++ {
		field[y] = scanline{1 << 63, 1}
	}
	wall := scanline{^uint64(0), ^uint64(0)}
	field[fieldBox.Min.Y-1] = wall
	field[fieldBox.Max.Y] = wall
	return field
}()

func (p *fieldPicture) paintTile(at image.Point, k kind) {
	for dy := range 7 {
		p[at.Y+dy].set(placed(uint64(tiles[k].Row(dy))<<32, at.X))
	}
}

func (p *fieldPicture) paintBox(r image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		p[y].set(spanOf(r))
	}
}

func (p *fieldPicture) paint(s *State) {
	for row := range rowTops[s.mode] {
		for column, k := range &s.grid[row] {
			if k != empty {
				p.paintTile(cellBox(s.mode, row, column).Min, k)
			}
		}
	}
	for _, d := range dropsOf(s) {
		r := dropBox(d)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			p[y].unset(spanOf(r))
		}
		p.paintTile(r.Min, d.kind)
	}
	for _, paddle := range paddlesOf(s) {
		p.paintBox(paddleBox(paddle))
	}
	for _, b := range s.balls {
		if b.inPlay && ballBox(b).In(fieldBox) {
			p.paintBox(ballBox(b))
		}
	}
}

func checkPicture(s *State) error {
	want := bareField
	want.paint(s)
	for y := fieldBox.Min.Y - 1; y < height; y++ {
		line := s.pixels[y*width/8:][:width/8]
		left := binary.BigEndian.Uint64(line) ^ want[y][0]
		right := binary.BigEndian.Uint64(line[8:]) ^ want[y][1]
		if left|right != 0 {
			x := bits.LeadingZeros64(left)
			if left == 0 {
				x += bits.LeadingZeros64(right)
			}
			return fmt.Errorf("the pixel at (%d, %d) does not match the state", x, y)
		}
	}
	return nil
}

// checkStatus reads the status line whenever it, or a figure that it shows, has changed.
func checkStatus(t *transition) error {
	const lineBytes = 9 * 16
	was, s := t.Before, t.After
	sameFigures := s.lives == was.lives && s.guarded == was.guarded && s.level == was.level && s.scoreTens == was.scoreTens
	if s.screen != playing && s.screen != paused || sameFigures && bytes.Equal(s.pixels[:lineBytes], was.pixels[:lineBytes]) {
		return nil
	}
	shows := func(x, digits, number int) error {
		return oracle.ShowsNumber(s.picture(), image.Pt(x, 2), digits, number)
	}
	switch s.mode {
	case competitive:
		return cmp.Or(shows(37, 1, int(s.lives[0])), shows(117, 1, int(s.lives[1])))
	case knockout:
		return cmp.Or(shows(41, 2, int(s.guarded[0])), shows(121, 2, int(s.guarded[1])))
	}
	return cmp.Or(shows(25, 2, int(s.lives[0])), shows(65, 2, int(s.level)+1), shows(105, 6, 10*int(s.scoreTens)))
}
