package ssd1306

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vblank/vblank/internal/needs"
)

type display struct{ Controller }

func (d *display) atOrigin() bool {
	cell, _, _ := d.Run()
	return cell == 0
}

// upright returns a display that is on, with RAM's origin at the top left.
func upright(commands ...byte) *display {
	d := &display{}
	d.Reset()
	return d.send(0xA1, 0xC8, 0xAF).send(commands...)
}

func (d *display) send(commands ...byte) *display {
	for _, value := range commands {
		d.Command(value)
	}
	return d
}

func (d *display) write(data ...byte) *display {
	for _, value := range data {
		d.Data([]byte{value})
	}
	return d
}

// lit returns the lit pixels, row by row.
func (d *display) lit() (pixels []image.Point) {
	var panel Bitmap
	d.Draw(&panel)
	for i := range Width * Height {
		if panel[i/8]&(0x80>>(i%8)) != 0 {
			pixels = append(pixels, image.Pt(i%Width, i/Width))
		}
	}
	return pixels
}

func points(xy ...int) (pixels []image.Point) {
	for i := 0; i < len(xy); i += 2 {
		pixels = append(pixels, image.Pt(xy[i], xy[i+1]))
	}
	return pixels
}

func TestAddressing(t *testing.T) {
	// The bytes have one bit each, so a pixel's row in its page tells which wrote it.
	data := []byte{1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 4}
	for name, tc := range map[string]struct {
		commands []byte
		want     []image.Point
	}{
		"page mode after reset":  {nil, points(0, 0, 1, 1, 2, 2, 3, 3, 4, 4)},
		"page mode wraps":        {[]byte{0xB2, 0x0E, 0x17}, points(126, 16, 127, 17, 0, 18, 1, 19, 2, 20)},
		"horizontal wraps":       {[]byte{0x20, 0, 0xB7, 0x17, 0x0E}, points(0, 2, 1, 3, 2, 4, 126, 56, 127, 57)},
		"vertical wraps":         {[]byte{0x20, 1, 0xB6}, points(1, 2, 1, 11, 1, 20, 0, 48, 0, 57)},
		"horizontal in a window": {[]byte{0x20, 0, 0x21, 10, 11, 0x22, 1, 2}, points(11, 9, 10, 12, 10, 18, 11, 19)},
		"vertical in a window":   {[]byte{0x20, 1, 0x21, 10, 11, 0x22, 1, 2}, points(11, 10, 10, 12, 10, 17, 11, 19)},
		"an invalid mode":        {[]byte{0x20, 1, 0x20, 3}, points(0, 0, 0, 9, 0, 18, 0, 27, 0, 36)},
	} {
		assert.Equal(t, tc.want, upright(tc.commands...).write(data...).lit(), name)
	}
}

func TestSegmentMapAffectsOnlyLaterWrites(t *testing.T) {
	assert.Equal(t, points(0, 0, 126, 0), upright().write(1).send(0xA0).write(1).lit())
}

// The cases of offset, start line and scan direction are from tables 10-1 and 10-2 of the datasheet.
func TestWhichRowOfRAMACommonLineShows(t *testing.T) {
	const none = -1
	for _, tc := range []struct {
		commands    []byte
		common, row int
	}{
		{nil, 0, 0},
		{[]byte{0xD3, 8}, 0, 8},
		{[]byte{0xD3, 8}, 56, 0},
		{[]byte{0x48}, 0, 8},
		{[]byte{0xA8, 55}, 55, 55},
		{[]byte{0xA8, 55}, 56, none},
		{[]byte{0xA8, 55, 0xD3, 8}, 48, none},
		{[]byte{0xA8, 55, 0xD3, 8}, 56, 0},
		{[]byte{0xA8, 55, 0x48}, 55, 63},
		{[]byte{0xA8, 14}, 63, 63},
		{[]byte{0xC8}, 0, 63},
		{[]byte{0xC8, 0xD3, 8}, 0, 7},
		{[]byte{0xC8, 0xA8, 47}, 0, 47},
		{[]byte{0xC8, 0xA8, 47}, 48, none},
		{[]byte{0xC8, 0xA8, 47, 0xD3, 8}, 7, none},
		{[]byte{0xC8, 0xA8, 47, 0xD3, 8}, 8, 47},
		{[]byte{0xDA, 0x02}, 1, 32},
		{[]byte{0xDA, 0x22}, 1, 0},
		{[]byte{0xDA, 0x32}, 2, 3},
	} {
		// A diagonal: each row of RAM has its number as its column.
		d := upright(0xC0)
		for row := range byte(Height) {
			d.send(0xB0 | row/8).write(1 << (row % 8))
		}
		row := none
		for _, pixel := range d.send(tc.commands...).lit() {
			if pixel.Y == Height-1-tc.common {
				row = pixel.X
			}
		}
		assert.Equal(t, tc.row, row, "COM%d after % X", tc.common, tc.commands)
	}
}

func TestSwitches(t *testing.T) {
	d := upright().write(1)
	for _, step := range []struct {
		command byte
		lit     int
	}{{0xA7, Width*Height - 1}, {0xA5, Width * Height}, {0xAE, 0}, {0xA4, 0}, {0xAF, Width*Height - 1}, {0xA6, 1}} {
		assert.Len(t, d.send(step.command).lit(), step.lit, "after %X", step.command)
	}
}

func TestArgumentsAreNotCommands(t *testing.T) {
	const off = 0xAE
	for code, count := range map[byte]int{0x81: 1, 0x8D: 1, 0xD5: 1, 0xD9: 1, 0xDB: 1, 0xA3: 2, 0x29: 5, 0x2A: 5, 0x26: 6, 0x27: 6, 0xE3: 0} {
		d := upright(code)
		for range count {
			d.send(off)
		}
		assert.True(t, d.On(), "%X", code)
		assert.False(t, d.send(off).On(), "%X", code)
	}
}

func TestResetKeepsOnlyRAM(t *testing.T) {
	d := upright(0x8D, 0x14, 0xA7, 0x2F, 0x50).write(1).send(0x81)
	require.True(t, d.Powered() && d.Animated() && !d.atOrigin())
	d.Reset()
	assert.False(t, d.On() || d.Powered() || d.Animated() || !d.atOrigin())
	assert.Equal(t, points(0, 63), d.send(0xAF).lit())
}

func TestAnyScreenfulIsShownPixelForPixel(t *testing.T) {
	needs.FixedSeed(t)
	rapid.Check(t, func(t *rapid.T) {
		// Whatever went before, a reset and a screenful leave no trace of it.
		d := upright()
		for _, value := range rapid.SliceOfN(rapid.Byte(), 0, 200).Draw(t, "noise") {
			d.send(value).write(value)
		}
		d.Reset()
		data := rapid.SliceOfN(rapid.Byte(), ScreenBytes, ScreenBytes).Draw(t, "data")
		var panel, want Bitmap
		d.send(0xA1, 0xC8, 0xAF, 0x20, 0).write(data...).Draw(&panel)
		for i := range Width * Height {
			x, y := i%Width, i/Width
			want[i/8] |= data[y/8*Width+x] >> (y % 8) & 1 << (7 - x%8)
		}
		require.Equal(t, want, panel)
		require.True(t, d.atOrigin())
	})
}
