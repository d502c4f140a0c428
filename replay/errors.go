package replay

import (
	"errors"
	"fmt"
)

// The reasons for which a file does not open. Test for them with [errors.Is].
var (
	ErrNotRecording = errors.New("not a vblank recording")
	ErrEmpty        = errors.New("the recording is empty")
	ErrCut          = errors.New("the recording is cut short")
	ErrDamaged      = errors.New("the recording is damaged")
	ErrNewer        = errors.New("the recording needs a newer vblank")
	ErrLimit        = errors.New("past a limit")
)

// The limits of a recording.
const (
	// MaxFrames is 77 hours at 60 frames a second.
	MaxFrames = 1 << 24
	// MaxPictureSide is the greatest width or height of a picture.
	MaxPictureSide = 1024

	maxChunks         = 1 << 20  // a journal flushed every second for 72 hours
	maxImageBytes     = 24 << 20 // a package may hold a whole flash chip
	maxStateVariables = 1 << 16
	maxChunkBytes     = 16 << 20
	maxTextBytes      = 2 << 20 // the header, notes, violations and goals together
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

func pastLimit(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}

var errTooManyFrames = pastLimit("a recording holds at most %d frames", MaxFrames)
