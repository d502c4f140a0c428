package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A library is one that a sketch's build can install.
type library struct {
	// release is its name and version in Arduino's Library Manager, or else its git URL and commit. Another version may give other frames.
	release string
	headers []string
	// needs are headers of the libraries that it depends on.
	needs []string
	// nested is a folder of it that is a library of its own, and that arduino-cli would not find.
	nested string
	// inFXPackage is set if the Arduboy FX's board package has its own copy, which an installed one would hide.
	inFXPackage bool
}

const tvout = "TVout@1.0.2"

var libraries = []library{
	{headers: []string{"Arduino.h", "EEPROM.h", "SPI.h", "Wire.h", "math.h", "string.h"}}, // the core's, for their spelling
	{release: "Arduboy@1.1.1", headers: []string{"Arduboy.h"}, inFXPackage: true},
	{release: "Arduboy2@6.0.0", inFXPackage: true,
		headers: []string{"Arduboy2.h", "Arduboy2Core.h", "Arduboy2Audio.h", "Arduboy2Beep.h", "Sprites.h", "SpritesB.h"}},
	{release: "ArduboyTones@1.0.3", headers: []string{"ArduboyTones.h", "ArduboyTonesPitches.h"}, inFXPackage: true},
	{release: "ArduboyPlaytune@1.0.4", headers: []string{"ArduboyPlaytune.h"}, inFXPackage: true},
	{release: "Arduboy-TinyFont@3.2.0", headers: []string{"Tinyfont.h"}, inFXPackage: true},
	{release: "FixedPoints@1.1.2", headers: []string{"FixedPoints.h", "FixedPointsCommon.h"}, inFXPackage: true},
	{release: "ATMlib@1.2.6", headers: []string{"ATMlib.h", "ATMcmds.h"}, inFXPackage: true},
	{release: "ArdBitmap@2.0.3", headers: []string{"ArdBitmap.h"}, inFXPackage: true},
	{release: "ArdVoice@0.1.1", headers: []string{"ArdVoice.h"}, inFXPackage: true},
	{release: tvout, headers: []string{"TVout.h", "video_gen.h"}},
	{release: tvout, headers: []string{"fontALL.h", "font4x6.h", "font6x8.h", "font8x8.h", "font8x8ext.h"}, nested: "TVout/TVoutfonts"},
	{release: tvout, headers: []string{"pollserial.h"}, nested: "TVout/pollserial"},
	{release: "https://github.com/nootropicdesign/hackvision-controllers@d0b8d52f1dc0", headers: []string{"Controllers.h"},
		nested: "hackvision-controllers/Controllers"},
	{release: "Gamebuino Classic@0.5.2", headers: []string{"Gamebuino.h"}},
	{release: "U8g2@2.35.30", headers: []string{"U8g2lib.h", "U8x8lib.h"}},
	{release: "U8glib@1.19.1", headers: []string{"U8glib.h"}},
	{release: "Adafruit SSD1306@2.5.16", headers: []string{"Adafruit_SSD1306.h"}, needs: []string{"Adafruit_GFX.h"}},
	{release: "Adafruit SH110X@2.1.14", headers: []string{"Adafruit_SH110X.h"}, needs: []string{"Adafruit_GFX.h"}},
	{release: "Adafruit GFX Library@1.12.6", headers: []string{"Adafruit_GFX.h"}, needs: []string{"Adafruit_I2CDevice.h"}},
	{release: "Adafruit BusIO@1.17.4", headers: []string{"Adafruit_I2CDevice.h"}},
	{release: "SSD1306Ascii@1.3.5", headers: []string{"SSD1306Ascii.h", "SSD1306AsciiAvrI2c.h", "SSD1306AsciiSpi.h", "SSD1306AsciiWire.h"}},
	{release: "ssd1306@1.8.5", headers: []string{"ssd1306.h", "nano_engine.h", "nano_gfx.h", "sprite_pool.h"}},
	{release: "GyverOLED@1.6.4", headers: []string{"GyverOLED.h"}},
	{release: "Bounce2@2.71", headers: []string{"Bounce2.h"}},
	{release: "ezButton@1.0.6", headers: []string{"ezButton.h"}},
}

// libraryFaults are those that nearly every user of a library would meet at once, and could not mend.
var libraryFaults = []struct{ header, allow string }{
	{"Arduboy.h", "out-of-bounds-read in ArduboyCore::bootPins"}, // a byte past its table of pins, which it does not use
	{"Gamebuino.h", "out-of-bounds-read in Display::drawBitmap"}, // a byte past a bitmap, likewise
	{"TVout.h", "torn-read in TVout.cpp"},                        // its count of frames, in millis and delay
}

// builtInHeader matches those that come with avr-libc, a board's core or, as Fonts does, beside a library's main header.
var builtInHeader = regexp.MustCompile(`^((avr|util|compat|utility|Fonts)/.*|(std\w+|alloca|assert|ctype|errno|float|inttypes|limits|math|setjmp|string|time|new|` +
	`Arduino|WProgram|Print|Printable|Stream|HardwareSerial|WString|binary|pins_arduino|wiring\w*|EEPROM|HID|SoftwareSerial|SPI|Wire|ArduboyFX)(\.[hc])?)$`)

// libraryWith returns the library that has a header in any case, and its own spelling of it, which is empty if none has.
func libraryWith(header string) (l library, spelling string) {
	for _, l := range libraries {
		if i := slices.IndexFunc(l.headers, func(own string) bool { return strings.EqualFold(own, header) }); i >= 0 {
			return l, l.headers[i]
		}
	}
	return l, ""
}

// mockFolder matches a path through a folder that holds stand-ins for a library, as for tests on a desktop.
var mockFolder = regexp.MustCompile(`(?i)(^|/)[^/]*(test|mock|stub|fake|desktop|sdl|emulat|simulat)[^/]*/`)

// vendored returns the folder of a library in the repository that has a header, and that header's path.
func (s sources) vendored(header string) (folder, file string) {
	_, known := libraryWith(header)
	for _, file := range s.named(header) {
		folder, found := strings.CutSuffix(file, "/"+header)
		if !found || mockFolder.MatchString(file) {
			continue
		}
		// With such a manifest, arduino-cli looks in src.
		if root := path.Dir(folder); path.Base(folder) == "src" && s.has(path.Join(root, "library.properties")) {
			return root, file
		}
		// Outside a folder of the library's own, a header with a well-known name is a stand-in too.
		isOwnFolder := strings.Contains(strings.ToLower(path.Base(folder)), strings.ToLower(stem(header)))
		if isOwnFolder || s.has(path.Join(folder, "library.properties")) || known == "" && !builtInHeader.MatchString(header) {
			return folder, file
		}
	}
	return "", ""
}
