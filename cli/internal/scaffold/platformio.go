package scaffold

import (
	"fmt"
	"regexp"

	"github.com/vblank/vblank/internal/plaintext"
)

// environmentLines find the default environment, or else the first.
var environmentLines = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^default_envs\s*=\s*([\w-]+)`),
	regexp.MustCompile(`(?m)^\[env:([\w-]+)\]`),
}

// PlatformIO's build_flags give no -g to the linker, so a script adds the flags.
// The build command writes it, since the old commits that bisect builds have none.
const flagsScript = `Import("env"); env.Append(CCFLAGS=["` + debugFlag + `"], LINKFLAGS="` + linkFlags + `".split())`

func (s sources) platformIORecipe() (recipe, bool) {
	for _, line := range environmentLines {
		if match := line.FindStringSubmatch(s["platformio.ini"]); match != nil {
			return recipe{
				toolchain: PlatformIO,
				target:    ".pio/build/" + match[1] + "/firmware.elf",
				build: fmt.Sprintf("mkdir -p .pio && echo %s > .pio/vblank.py && PLATFORMIO_EXTRA_SCRIPTS=pre:.pio/vblank.py pio run -e %s",
					plaintext.Command(flagsScript), match[1]),
			}, true
		}
	}
	return recipe{}, false
}
