package oracle

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/scores"
)

func TestSamePixelsNamesTheFirstDifferenceBelowTheTop(t *testing.T) {
	blank := make([]byte, 6)
	require.NoError(t, SamePixels([]byte{1, 1, 0, 0, 0, 0}, blank, 16, 1))
	assert.EqualError(t, SamePixels([]byte{1, 1, 0, 0, 0, 0x21}, blank, 16, 1), "the pixel at (10, 2) does not match the state")
}

// table has an entry for each score, signed with a letter of the name.
func table(name string, points ...byte) (t Table) {
	for i, p := range points {
		t.Entries = append(t.Entries, scores.Entry{Points: uint16(p), Initials: [3]byte{name[i], 'A', 'Z'}})
		t.Slot = append(t.Slot, p, 0, name[i], 'A', 'Z')
	}
	return t
}

func TestTableVerdicts(t *testing.T) {
	old := table("ABC", 9, 7, 5)
	unsorted := table("ABC", 5, 7, 9)
	damaged := table("A?C", 9, 7, 5)
	seven := table("N", 7).Entries[0]
	five := table("N", 5).Entries[0]
	emptied := func(t Table) Table { return Table{make([]scores.Entry, 3), t.Slot} }
	for name, err := range map[string]error{
		"kept":                 old.Keeps(old),
		"loaded":               old.Loads(emptied(old)),
		"unsorted loads empty": emptied(unsorted).Loads(unsorted),
		"damaged loads empty":  emptied(damaged).Loads(damaged),
		"a tie goes below":     table("ABN", 9, 7, 7).Gains(old, seven),
	} {
		require.NoError(t, err, name)
	}
	for name, err := range map[string]error{
		"unsorted":          unsorted.Keeps(unsorted),
		"changed":           table("ABD", 9, 7, 5).Keeps(old),
		"not loaded":        emptied(old).Loads(old),
		"damage loaded":     damaged.Loads(damaged),
		"wiped at power-on": emptied(damaged).Loads(old),
		"a tie goes above":  table("ANB", 9, 7, 7).Gains(old, seven),
		"too low":           old.Gains(old, five),
		"not saved":         Table{table("ABN", 9, 7, 7).Entries, old.Slot}.Gains(old, seven),
	} {
		require.Error(t, err, name)
	}
}

func TestShowsNumber(t *testing.T) {
	picture := core.Picture{Width: 32, Height: 8, Bits: make([]byte, 32)}
	canvas := core.NewCanvas(picture, new(core.Output))
	canvas.Text(3, 1, core.SmallFont, "047", core.White)
	require.NoError(t, ShowsNumber(picture, image.Pt(3, 1), 3, 47))
	require.Error(t, ShowsNumber(picture, image.Pt(3, 1), 3, 147))
	require.Error(t, ShowsNumber(picture, image.Pt(4, 1), 3, 47))
}
