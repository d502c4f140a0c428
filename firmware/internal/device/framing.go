package device

import "github.com/vblank/vblank/firmware/internal/snapshot"

// A framer finds where pictures end in the data that goes to a display.
type framer interface {
	powerOn()
	wrote(cells run)
	// finished reports, once, that the last byte ended a picture.
	finished() bool
	// spareBytes returns how many more bytes of the run cannot end one.
	spareBytes() int
	snapshot(dst []byte) []byte
	restore(r *snapshot.Reader)
}

// A screenfulFramer ends a frame with each screenful of bytes, wherever they go.
// One that began at the origin counts by itself, or a single partial update
// would leave every later frame ending in the middle of a picture.
type screenfulFramer struct {
	cellCount int
	// The bytes since the last screenful, and since one went to the origin.
	sentBytes, sweptBytes int
}

func (f *screenfulFramer) powerOn() { *f = screenfulFramer{cellCount: f.cellCount} }

func (f *screenfulFramer) wrote(cells run) {
	if cells.cell == 0 {
		f.sweptBytes = 0
	}
	f.sentBytes += cells.length
	f.sweptBytes = min(f.sweptBytes+cells.length, f.cellCount+1)
}

func (f *screenfulFramer) finished() bool {
	if f.sentBytes != f.cellCount && f.sweptBytes != f.cellCount {
		return false
	}
	f.sentBytes = 0
	return true
}

func (f *screenfulFramer) spareBytes() int {
	if f.sweptBytes >= f.cellCount {
		return f.cellCount - 1 - f.sentBytes
	}
	return f.cellCount - 1 - max(f.sentBytes, f.sweptBytes)
}

func (f *screenfulFramer) snapshot(dst []byte) []byte { return snapshot.Append(dst, f) }

func (f *screenfulFramer) restore(r *snapshot.Reader) { snapshot.Read(r, f) }
