package scores

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

func entry(points uint16, initials string) Entry { return Entry{points, [3]byte([]byte(initials))} }

func TestInsertPushesDownAndTiesGoBelow(t *testing.T) {
	meter := new(core.Meter)
	entries := []Entry{entry(300, "AAA"), entry(20, "BBB"), entry(10, "CCC")}
	assert.False(t, Qualifies(entries, 10))
	assert.Equal(t, 3, Insert(entries, entry(10, "XXX"), meter))
	assert.Equal(t, 1, Insert(entries, entry(300, "NEW"), meter))

	table := make(Table, 3*EntryBytes)
	read := make([]Entry, 3)
	table.Write(entries, meter)
	table.Read(read, meter)
	assert.Equal(t, []Entry{entry(300, "AAA"), entry(300, "NEW"), entry(20, "BBB")}, read)
}

func TestAnInvalidTableReadsAsEmpty(t *testing.T) {
	for name, table := range map[string]Table{
		"erased":    bytes.Repeat([]byte{0xFF}, 10),
		"unsorted":  Table("\x01\x00AAA\x02\x00BBB"),
		"no letter": Table("\x02\x00AAA\x01\x00B?B"),
	} {
		entries := []Entry{entry(1, "OLD"), entry(1, "OLD")}
		table.Read(entries, new(core.Meter))
		assert.Equal(t, make([]Entry, 2), entries, name)
	}
}

func TestInitialsWrapAndTheCursorStops(t *testing.T) {
	var name Initials
	name.Move(-1)
	name.Cycle(-1)
	for range 3 {
		name.Move(1)
		name.Cycle(1)
	}
	assert.Equal(t, [3]byte{'Z', 'B', 'C'}, name.Letters())
}
