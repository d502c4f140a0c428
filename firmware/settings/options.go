package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank/vblank/core"
)

// fields returns the settings by their keys. A table's key ends in a dot, which each entry's name follows.
func (s *Settings) fields() map[string]any {
	w, v := &s.Wiring, &s.Video
	fields := map[string]any{
		"clock": &s.Clock, "sanitize": &s.Sanitize, "seed_variable": &s.SeedVariable,
		"wait": &s.Wait, "allow": &s.Allow, "invariants.": &s.Invariants, "ending": &s.Ending,
		"wiring.chip": &w.Chip, "wiring.ground": &w.Ground, "wiring.buttons.": &w.Buttons, "wiring.sensors.": &w.Sensors,
		"wiring.display": &w.Display, "wiring.display_address": &w.DisplayAddress,
		"video.width": &v.Width, "video.height": &v.Height, "video.first_line": &v.FirstLine, "video.lines_per_row": &v.LinesPerRow,
		"video.lines": &v.Lines, "video.start_cycles": &v.StartCycles, "video.pixel_cycles": &v.PixelCycles,
		"video.tolerance_cycles": &v.ToleranceCycles, "video.interrupts": &v.Interrupts,
	}
	for key, pin := range w.Wires() {
		fields["wiring."+key] = pin
	}
	return fields
}

// Of returns a setup's settings. [Settings.Err] tells of any that are malformed.
func Of(setup core.Setup) Settings {
	s := Settings{Clock: Exact, malformed: map[string]string{}}
	fields := s.fields()
	for key, text := range setup.Options {
		if !read(fields, key, text) {
			s.malformed[key] = text
		}
	}
	s.Clock = cmp.Or(s.Clock, Exact)
	return s
}

func read(fields map[string]any, key, text string) (isValid bool) {
	switch field := fields[key].(type) {
	case *string:
		*field = text
		return true
	case *bool:
		*field = text == "1"
		return text == "1" || text == "0" || text == ""
	case *int:
		number, err := strconv.ParseInt(text, 0, 32)
		*field = int(number)
		return err == nil
	case *[]string:
		*field = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
		return true
	}
	for prefix, field := range fields {
		if table, isTable := field.(*map[string]string); isTable && strings.HasPrefix(key, prefix) {
			if *table == nil {
				*table = map[string]string{}
			}
			(*table)[key[len(prefix):]] = text
			return true
		}
	}
	return false
}

// Err names a setting that does not exist, or has a value of the wrong kind.
func (s Settings) Err() error {
	if s.Clock != Exact && s.Clock != Steady {
		return fmt.Errorf("clock: %q is neither exact nor steady", s.Clock)
	}
	if len(s.malformed) == 0 {
		return nil
	}
	key := slices.Min(slices.Collect(maps.Keys(s.malformed)))
	if s.fields()[key] == nil {
		return fmt.Errorf("%s: no such option", key)
	}
	return fmt.Errorf("%s: %q is not a value that it can have", key, s.malformed[key])
}

// Options returns the settings as a setup holds them. They are part of a
// recording's identity, so a default is left out and a list is sorted.
func (s Settings) Options() map[string]string {
	if s.Clock == Exact {
		s.Clock = ""
	}
	options := map[string]string{}
	for key, field := range s.fields() {
		switch field := field.(type) {
		case *string:
			if *field != "" {
				options[key] = *field
			}
		case *bool:
			if *field {
				options[key] = "1"
			}
		case *int:
			if *field != 0 {
				options[key] = strconv.Itoa(*field)
			}
		case *[]string:
			if len(*field) > 0 {
				options[key] = strings.Join(slices.Sorted(slices.Values(*field)), ",")
			}
		case *map[string]string:
			for name, text := range *field {
				options[key+name] = text
			}
		}
	}
	maps.Copy(options, s.malformed)
	return options
}

// Edit returns a setup with a change made to its settings.
func Edit(setup core.Setup, change func(*Settings)) core.Setup {
	s := Of(setup)
	change(&s)
	setup.Options = s.Options()
	return setup
}

// Overlay takes over all that is set in other settings. Tables are joined, and lists replaced.
func (s *Settings) Overlay(other Settings) {
	options := s.Options()
	maps.Copy(options, other.Options())
	*s = Of(core.Setup{Options: options})
}
