package main

import "github.com/vblank/vblank/core"

const (
	up core.Buttons = 1 << iota
	down
	left
	right
)

const (
	width, height = 64, 48
	cellPixels    = 4
	columns, rows = width / cellPixels, 10
	fieldTop      = height - rows*cellPixels

	startLength   = 3
	maxLength     = 64
	framesPerMove = 8
	pauseFrames   = 90
)

type cell struct{ x, y int8 }

// state is everything, the picture included. With no pointers in it, a copy is a snapshot.
type state struct {
	body           [maxLength]cell // the head first
	length         uint8
	heading, steer cell
	apple          cell
	random         uint16
	clock, pause   uint8
	screen         [width / 8 * height]byte
}

func (s *state) picture() core.Picture {
	return core.Picture{Width: width, Height: height, Bits: s.screen[:]}
}

func step(s state, in core.Input) (state, core.Output) {
	var out core.Output
	if in.PowerCycle {
		s.random = uint16(in.Rand)
		s.restart(&out)
	}
	s.readButtons(in.Buttons)
	if s.pause > 0 {
		s.pause--
		if s.pause == 0 {
			s.restart(&out)
		}
	} else {
		s.clock = (s.clock + 1) % framesPerMove
		if s.clock == 0 {
			s.move(&out)
		}
	}
	s.draw(&out)
	return s, out
}

func (s *state) restart(out *core.Output) {
	s.body = [maxLength]cell{{4, 5}, {3, 5}, {2, 5}}
	s.length = startLength
	s.heading = cell{1, 0}
	s.steer = cell{1, 0}
	s.dropApple(out)
}

func (s *state) readButtons(held core.Buttons) {
	for i, way := range [...]cell{{0, -1}, {0, 1}, {-1, 0}, {1, 0}} {
		if held.Has(up<<i) && way != (cell{-s.heading.x, -s.heading.y}) {
			s.steer = way
		}
	}
}

func (s *state) move(out *core.Output) {
	s.heading = s.steer
	head := cell{(s.body[0].x + s.heading.x + columns) % columns, (s.body[0].y + s.heading.y + rows) % rows}
	if s.covers(head, out) {
		s.pause = pauseFrames
		out.Sound.Hz = 110
		return
	}
	out.Charge(core.Add16, int(s.length))
	copy(s.body[1:], s.body[:s.length])
	s.body[0] = head
	if head == s.apple {
		s.length = min(s.length+1, maxLength)
		out.Sound.Hz = 880
		s.dropApple(out)
	}
}

// dropApple takes the first free cell from a random one on.
func (s *state) dropApple(out *core.Output) {
	out.Charge(core.Random, 1)
	s.random = s.random*25173 + 13849
	for n := int(s.random >> 8); ; n++ {
		s.apple = (cell{int8(n % columns), int8(n / columns % rows)})
		if !s.covers(s.apple, out) {
			return
		}
	}
}

func (s *state) covers(c cell, out *core.Output) bool {
	for _, part := range s.body[:s.length] {
		out.Charge(core.Compare16, 1)
		if part == c {
			return true
		}
	}
	return false
}

var appleArt = core.NewSprite(`
	.#.
	#.#
	.#.`)

func (s *state) draw(out *core.Output) {
	canvas := core.NewCanvas(s.picture(), out)
	canvas.Clear()
	canvas.Number(0, 0, core.SmallFont, uint32(s.length-startLength), 2, core.White)
	if s.pause > 0 {
		canvas.CenteredText(0, core.SmallFont, "OUCH", core.White)
	}
	canvas.Fill(0, fieldTop-2, width, 1, core.White)
	canvas.Sprite(int(s.apple.x)*cellPixels, fieldTop+int(s.apple.y)*cellPixels, appleArt, core.White)
	for _, part := range s.body[:s.length] {
		canvas.Fill(int(part.x)*cellPixels, fieldTop+int(part.y)*cellPixels, cellPixels-1, cellPixels-1, core.White)
	}
}
