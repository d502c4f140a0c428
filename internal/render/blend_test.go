package render

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

func TestBlender(t *testing.T) {
	for name, c := range map[string]struct {
		rateHz int
		rows   []byte // a picture of four pixels for each frame
		want   []uint8
	}{
		"three planes":              {156, []byte{0xE0, 0xC0, 0x80, 0xE0, 0xC0, 0x80}, []uint8{255, 170, 85, 0}},
		"two planes, one moving":    {156, []byte{0xC0, 0x80, 0xD0, 0x80}, []uint8{255, 127, 0, 127}},
		"flicker beside a movement": {60, []byte{0x80, 0x00, 0x80, 0x00, 0xA0, 0x10}, []uint8{127, 0, 0, 255}},
		"a still picture":           {156, []byte{0x80, 0x80, 0x80, 0x80, 0x80, 0x80}, nil},
		"a movement":                {60, []byte{0x80, 0x40, 0x20, 0x10, 0x20, 0x40}, nil},
		"a blink":                   {20, []byte{0x80, 0x00, 0x80, 0x00, 0x80, 0x00}, nil},
		"a short flash":             {60, []byte{0x00, 0x00, 0x00, 0x80, 0x00, 0x80}, nil},
	} {
		var b Blender
		b.Add(&core.Frame{})
		for _, row := range c.rows {
			b.Add(&core.Frame{Picture: core.Picture{Width: 4, Height: 1, Bits: []byte{row}}, DurationCycles: core.ClockHz / c.rateHz})
		}
		var got []uint8
		if grey := b.Grey(); grey != nil {
			got = grey.Pix
		}
		assert.Equal(t, c.want, got, name)
	}
}
