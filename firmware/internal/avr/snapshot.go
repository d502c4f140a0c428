package avr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A snapshot is the data space, the EEPROM, the state's bytes as they lie in
// memory, and a checksum of the last, since they hold indexes. It is valid only
// in a program built from the same source for the same architecture.

const checksumBytes = 8

func bytesOf(s *state) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(s)), unsafe.Sizeof(*s)) }

// SnapshotBytes returns the length of a snapshot.
func (c *Chip) SnapshotBytes() int {
	return len(c.RAM()) + len(c.eeprom) + len(bytesOf(&c.state)) + checksumBytes
}

// Snapshot appends the chip's whole state to dst. Chips that will behave alike
// give the same bytes, however they got there.
func (c *Chip) Snapshot(dst []byte) []byte {
	c.normalize()
	dst = append(dst, c.RAM()...)
	dst = append(dst, c.eeprom...)
	dst = append(dst, bytesOf(&c.state)...)
	return binary.LittleEndian.AppendUint64(dst, xxh3.Hash(bytesOf(&c.state)))
}

// normalize does the work that was put off, and forgets what no longer matters.
func (c *Chip) normalize() {
	c.syncTimers()
	c.charge()
	if c.holdAt != c.cycle {
		c.holdAt = 0
	}
	for i := range c.pins {
		if pins := &c.pins[i]; pins.changedAt != c.cycle {
			pins.changedAt = 0
			pins.before = 0
		}
	}
}

// Restore returns to a snapshot of a chip with the same Config, and clears the output.
func (c *Chip) Restore(snapshot []byte) error {
	if len(snapshot) != c.SnapshotBytes() {
		return fmt.Errorf("a snapshot of the %s has %d bytes, not %d", c.model.Name, c.SnapshotBytes(), len(snapshot))
	}
	memories := len(c.RAM()) + len(c.eeprom)
	checksumAt := len(snapshot) - checksumBytes
	saved := snapshot[memories:checksumAt]
	if xxh3.Hash(saved) != binary.LittleEndian.Uint64(snapshot[checksumAt:]) {
		return errors.New("the snapshot of the chip is damaged")
	}
	copy(c.eeprom, snapshot[copy(c.RAM(), snapshot):])
	copy(bytesOf(&c.state), saved)
	c.output.Clear()
	c.forgetShortcuts()
	return nil
}
