package core

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Setup is all that decides a machine's frames, apart from its input.
type Setup struct {
	// Target is a game's name. For firmware it is only a label, never a path to read.
	Target string
	// Options holds a game's options and variants, or a board's wiring and
	// overrides. A switch that is on has the value "1".
	Options map[string]string
	Board   string
	// TimeoutCycles ends a firmware frame that no video ends. Zero takes the board's default.
	TimeoutCycles int
	Seed          uint64
	// EEPROM is the memory at power-on. What it leaves out is erased, 0xFF.
	EEPROM []byte
	// Image is the firmware file, and ImageSHA256 its hash in hexadecimal.
	// A recording may hold the hash alone.
	Image       []byte
	ImageSHA256 string
	// FlashData is the contents of the board's flash chip, placed at its end, and
	// FlashDataSHA256 its hash. Here too a recording may hold the hash alone.
	FlashData       []byte
	FlashDataSHA256 string
	// FlashSave is what earlier play saved on the flash chip. It travels as EEPROM does.
	FlashSave []byte
	// Revision is the behaviour revision under which the input was recorded. A machine
	// keeps what that input relies on, such as where frames end. Zero is the newest.
	Revision int
	// State chooses the variables in each frame's [State]. A recording does not hold it.
	State StateSelection
}

// ParseSetup reads a game as the command line names it: "asteroids",
// "breakout:random-levels" or "asteroids:autofire,ships=5".
func ParseSetup(target string) Setup {
	name, options, _ := strings.Cut(target, ":")
	setup := Setup{Target: name, Options: map[string]string{}}
	for option := range strings.FieldsFuncSeq(options, func(r rune) bool { return r == ',' }) {
		key, value, hasValue := strings.Cut(option, "=")
		if !hasValue {
			value = "1"
		}
		setup.Options[key] = value
	}
	return setup
}

// IsFirmware reports whether the setup runs an image on a board.
func (s Setup) IsFirmware() bool { return len(s.Image) > 0 || s.ImageSHA256 != "" }

// String names the target, a game in the form that [ParseSetup] reads.
func (s Setup) String() string {
	if s.IsFirmware() {
		return s.Target + " on " + s.Board
	}
	if len(s.Options) == 0 {
		return s.Target
	}
	options := slices.Sorted(maps.Keys(s.Options))
	for i, key := range options {
		if value := s.Options[key]; value != "1" {
			options[i] += "=" + value
		}
	}
	return s.Target + ":" + strings.Join(options, ",")
}

// An Opener makes a machine, ready for frame 0. It must be safe for concurrent use.
type Opener func(Setup) (Machine, error)

// A Target is a game with its state type hidden. Every *[Game] is one.
type Target interface {
	Spec() *Spec
	Open(Setup) (Machine, error)
}

// OpenerOf returns an opener that picks among the targets by name.
func OpenerOf(targets ...Target) Opener {
	byName := map[string]Target{}
	for _, target := range targets {
		byName[target.Spec().Name] = target
	}
	return func(setup Setup) (Machine, error) {
		target, ok := byName[setup.Target]
		if !ok {
			return nil, fmt.Errorf("unknown game %q; %s", setup.Target, choices(slices.Sorted(maps.Keys(byName))))
		}
		return target.Open(setup)
	}
}

func choices(names []string) string {
	if len(names) == 0 {
		return "there are none"
	}
	return "choose from " + strings.Join(names, ", ")
}
