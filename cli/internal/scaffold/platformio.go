package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

// environmentLines find the default environment, or else the first for an AVR, or else the first.
var environmentLines = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^default_envs\s*=\s*([\w-]+)`),
	regexp.MustCompile(`(?m)^\[env:([\w-]+)\][^\[]*^platform\s*=.*atmelavr`),
	regexp.MustCompile(`(?m)^\[env:([\w-]+)\]`),
}

// PlatformIO's build_flags give no -g to the linker, so a script adds the flags. The build command
// writes it, since the old commits that bisect builds have none. PlatformIO adds the variable to
// extra_scripts as a new line, and then no longer splits at commas, so a copy has a line for each script.
// The editor's extension installs pio in a folder that is not on the path.
const platformIOBuild = `cd %s && PATH="$PATH:$HOME/.platformio/penv/bin" && mkdir -p .pio &&
echo 'Import("env"); env.Append(CCFLAGS=["%s"], LINKFLAGS="%s".split())' > .pio/vblank.py &&
awk '/^extra_script/ { gsub(/, /, "\n  ") } { print }' platformio.ini > .pio/vblank.ini &&
PLATFORMIO_EXTRA_SCRIPTS=pre:.pio/vblank.py pio run -c .pio/vblank.ini -e %s`

// ltoFlag in platformio.ini is taken to switch off link-time optimisation, which is on by default.
var ltoFlag = regexp.MustCompile(`-f(no-)?lto`)

// platformIOFile returns the project's platformio.ini, or "". One in a folder gives way to a sketch.
func (s sources) platformIOFile() string {
	if s.has("platformio.ini") || len(s.paths(sketchName)) > 0 {
		return s.inAnyCase("platformio.ini")
	}
	return cmp.Or(s.named("platformio.ini")...)
}

func (s sources) platformIORecipe() (recipe, bool) {
	file, compileFlag := s.platformIOFile(), s.ltoCompileFlag()
	if ltoFlag.MatchString(s[file]) {
		compileFlag = debugFlag
	}
	for _, line := range environmentLines {
		if match := line.FindStringSubmatch(s[file]); match != nil {
			build := fmt.Sprintf(platformIOBuild, plaintext.Command("./"+path.Dir(file)), compileFlag, linkFlags, match[1])
			return recipe{toolchain: PlatformIO, target: path.Join(path.Dir(file), ".pio/build", match[1], "firmware.elf"), build: build, files: s}, true
		}
	}
	return recipe{}, false
}

var librariesOrFlags = regexp.MustCompile(`(?m)^\s*(lib_|extra_|\w*flags)`)

// needsGlobalLibraries reports whether a plain platformio.ini leaves a sketch's libraries to its author's computer.
// No other computer could build that, so it is built as a sketch.
func (s sources) needsGlobalLibraries() bool {
	sketches := s.mainSketches()
	return len(sketches) == 1 && !librariesOrFlags.MatchString(s[s.platformIOFile()]) && strings.Contains(s.sketchRecipe(sketches[0], "").build, "lib install")
}
