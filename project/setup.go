package project

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
)

// Apply lays the project's settings over a setup, which may be a recorded one,
// unless the project is for another board.
//
// The project alone says what goes by a name in the image, since a recording
// may name variables that are long gone. The rest, such as a jumper, stays
// unless the project says otherwise.
func (p *Project) Apply(setup core.Setup) core.Setup {
	if !p.concerns(setup) {
		return setup
	}
	options := p.options()
	for key, value := range setup.Options {
		if _, overridden := options[key]; !overridden && !isCheck(key) && key != "seed_variable" {
			options[key] = value
		}
	}
	setup.Options, setup.TimeoutCycles = options, cmp.Or(p.TimeoutCycles, setup.TimeoutCycles)
	return setup
}

// AddChecks is like [Project.Apply] for a recording on its own image. That keeps
// the wiring for which it was built, and all else that shapes its frames.
func (p *Project) AddChecks(setup core.Setup) core.Setup {
	if !p.concerns(setup) {
		return setup
	}
	options := map[string]string{}
	maps.Copy(options, setup.Options)
	for key, value := range p.options() {
		if isCheck(key) {
			options[key] = value
		}
	}
	setup.Options = options
	return setup
}

func (p *Project) concerns(setup core.Setup) bool {
	return p.Path != "" && (p.Board == "" || p.Board == setup.Board)
}

// isCheck reports whether an option only judges frames, and cannot change them.
func isCheck(key string) bool {
	return key == "allow" || key == "wait" || strings.HasPrefix(key, "invariants.")
}

// Digest identifies the settings with which the project runs and judges firmware.
func (p *Project) Digest() uint64 {
	return xxh3.HashString(fmt.Sprintf("%q %d %q %q", p.Board, p.TimeoutCycles, p.Maximize, p.options()))
}

// options returns what a machine needs to know of the project, in the form in
// which a recording carries it: each key as in the file, and lists joined by commas.
func (p *Project) options() map[string]string {
	w, v := p.Wiring, p.Video
	options := map[string]string{
		"wait": join(p.Wait), "allow": join(p.Allow), "seed_variable": p.SeedVariable,

		"wiring.chip": w.Chip, "wiring.sync": w.Sync, "wiring.video": w.Video, "wiring.audio": w.Audio,
		"wiring.audio2": w.Audio2, "wiring.ground": join(w.Ground),
		"wiring.display_select": w.DisplaySelect, "wiring.display_command": w.DisplayCommand, "wiring.display_reset": w.DisplayReset,

		"video.width": number(v.Width), "video.height": number(v.Height), "video.first_line": number(v.FirstLine),
		"video.lines_per_row": number(v.LinesPerRow), "video.lines": number(v.Lines),
		"video.start_cycles": number(v.StartCycles), "video.pixel_cycles": number(v.PixelCycles),
		"video.tolerance_cycles": number(v.ToleranceCycles), "video.interrupts": join(v.Interrupts),
	}
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" })
	for prefix, table := range map[string]map[string]string{
		"wiring.buttons.": w.Buttons, "wiring.sensors.": w.Sensors, "invariants.": p.Invariants,
	} {
		for name, value := range table {
			options[prefix+name] = value
		}
	}
	return options
}

// join sorts, because the order of a list must not change a recording's identity.
func join(list []string) string { return strings.Join(slices.Sorted(slices.Values(list)), ",") }

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
