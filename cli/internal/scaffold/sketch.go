package scaffold

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

// libraryOf gives the name in Arduino's Library Manager of the library that has a header.
var libraryOf = map[string]string{
	"Arduboy.h": "Arduboy", "Arduboy2.h": "Arduboy2", "Sprites.h": "Arduboy2", "SpritesB.h": "Arduboy2",
	"ArduboyTones.h": "ArduboyTones", "ArduboyTonesPitches.h": "ArduboyTones", "ArduboyPlaytune.h": "ArduboyPlaytune",
	"FixedPoints.h": "FixedPoints", "FixedPointsCommon.h": "FixedPoints", "Tinyfont.h": "Arduboy-TinyFont",
	"TVout.h": "TVout", "video_gen.h": "TVout", "Gamebuino.h": "Gamebuino Classic", "U8g2lib.h": "U8g2",
	"Adafruit_GFX.h": "Adafruit GFX Library", "Adafruit_SSD1306.h": "Adafruit SSD1306",
}

var (
	// builtInHeader matches those of avr-libc and of the Arduino AVR core.
	builtInHeader = regexp.MustCompile(`^(avr/.*|util/.*|(std\w+|assert|ctype|errno|float|inttypes|limits|math|setjmp|string|time|new|` +
		`Arduino|WProgram|Print|Printable|Stream|WString|binary|pins_arduino|wiring\w*|EEPROM|HID|SoftwareSerial|SPI|Wire)(\.h)?)$`)
	setupFunction = regexp.MustCompile(`\bvoid\s+setup\s*\(`)
)

// mainSketches returns the chief .ino file of each folder that has any: the one
// named after the folder, or else the one with setup, or else the first.
func (s sources) mainSketches() []string {
	rank := func(name string) int {
		return slices.Index([]bool{isNamedAfterFolder(name), setupFunction.MatchString(s[name]), true}, true)
	}
	var sketches []string
	for _, name := range s.paths() {
		if path.Ext(name) != ".ino" {
			continue
		}
		i := slices.IndexFunc(sketches, func(other string) bool { return path.Dir(other) == path.Dir(name) })
		if i < 0 {
			sketches = append(sketches, name)
		} else if rank(name) < rank(sketches[i]) {
			sketches[i] = name
		}
	}
	return sketches
}

func isNamedAfterFolder(sketch string) bool {
	return stem(path.Base(sketch)) == path.Base(path.Dir(sketch))
}

// sketchRecipe has no build command for a board that Arduino's core does not have.
func (s sources) sketchRecipe(sketch, board string) recipe {
	r := recipe{toolchain: Arduino, target: "build/" + path.Base(sketch) + ".elf"}
	switch {
	case strings.HasPrefix(board, "arduboy"):
		r.build = compileCommand(sketch, "arduino:avr:leonardo")
	case !strings.HasPrefix(board, "cornell"):
		r.build = compileCommand(sketch, "arduino:avr:uno")
	}
	var unknown []string
	for _, header := range s.under(path.Dir(sketch)).includes() {
		switch library := libraryOf[header]; {
		case s.hasFileNamed(header), builtInHeader.MatchString(header), slices.Contains(r.libraries, library):
		case library != "":
			r.libraries = append(r.libraries, library)
		default:
			unknown = append(unknown, header)
		}
	}
	if len(unknown) > 0 {
		r.advice = []string{"add to the workflow's \"Install the toolchain\" the libraries that provide " + strings.Join(unknown, ", ")}
	}
	return r
}

// compileCommand goes through a folder of links if it must, since arduino-cli wants a sketch's
// folder to have its name. A repository's root has another in CI and in bisect.
func compileCommand(sketch, fqbn string) string {
	compile := plaintext.Command("arduino-cli", "compile", "--fqbn", fqbn, "--output-dir", "build",
		"--build-property", "compiler.c.extra_flags="+debugFlag,
		"--build-property", "compiler.cpp.extra_flags="+debugFlag,
		"--build-property", "compiler.c.elf.extra_flags="+linkFlags)
	folder := plaintext.Command(path.Dir(sketch))
	if isNamedAfterFolder(sketch) {
		return compile + " ./" + folder
	}
	// The link to build must go, or it would make a loop.
	links := plaintext.Command("build/.sketch/" + stem(path.Base(sketch)))
	return fmt.Sprintf(`rm -rf %[1]s && mkdir -p %[1]s && ln -s "$PWD"/%[2]s/* %[1]s && rm -f %[1]s/build && %[3]s %[1]s`, links, folder, compile)
}
