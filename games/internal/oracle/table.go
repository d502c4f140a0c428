package oracle

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank/vblank/games/internal/scores"
)

// Table is a score table as RAM has it, with its slot of EEPROM.
type Table struct {
	Entries []scores.Entry
	Slot    []byte
}

// Stored returns what a slot of EEPROM holds for a place, or an empty entry if
// that is not what a game would have written.
func Stored(slot []byte, place int) (entry scores.Entry, valid bool) {
	line := slot[5*place:]
	entry = scores.Entry{Points: uint16(line[0]) | uint16(line[1])<<8, Initials: [3]byte(line[2:])}
	if entry == (scores.Entry{}) {
		return entry, true
	}
	if entry.Points == 0 || slices.Min(line[2:5]) < 'A' || slices.Max(line[2:5]) > 'Z' {
		return scores.Entry{}, false
	}
	return entry, true
}

// Keeps checks a frame in which no initials were entered.
func (t Table) Keeps(before Table) error {
	for place := 1; place < len(t.Entries); place++ {
		if t.Entries[place].Points > t.Entries[place-1].Points {
			return fmt.Errorf("place %d beats place %d", place+1, place)
		}
	}
	if !bytes.Equal(t.Slot, before.Slot) || !slices.Equal(t.Entries, before.Entries) {
		return errors.New("the table changed though no initials were entered")
	}
	return nil
}

// Loads checks the frame of a power-on, when an invalid or unsorted slot reads as empty.
func (t Table) Loads(before Table) error {
	if !bytes.Equal(t.Slot, before.Slot) {
		return errors.New("the stored table changed at power-on")
	}
	wellFormed := true
	above := ^uint16(0)
	for place := range t.Entries {
		entry, valid := Stored(t.Slot, place)
		wellFormed = wellFormed && valid && entry.Points <= above
		above = entry.Points
	}
	for place, got := range t.Entries {
		var want scores.Entry
		if wellFormed {
			want, _ = Stored(t.Slot, place)
		}
		if got != want {
			return fmt.Errorf("place %d loaded as %v, not %v", place+1, got, want)
		}
	}
	return nil
}

// Gains checks a frame in which an entry was made: it goes below all that it
// does not beat, in RAM and in EEPROM.
func (t Table) Gains(before Table, entry scores.Entry) error {
	rank := 0
	for _, old := range before.Entries {
		if old.Points >= entry.Points {
			rank++
		}
	}
	if rank == len(t.Entries) {
		return errors.New("initials were taken for a score that misses the table")
	}
	for place, got := range t.Entries {
		want := entry
		if place < rank {
			want = before.Entries[place]
		} else if place > rank {
			want = before.Entries[place-1]
		}
		if saved, valid := Stored(t.Slot, place); got != want || saved != want || !valid {
			return fmt.Errorf("place %d should hold %v, but has %v in RAM and %v in EEPROM", place+1, want, got, saved)
		}
	}
	return nil
}
