package scaffold

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func folderOf(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func propose(t *testing.T, given Project, files map[string]string) Project {
	t.Helper()
	p, err := Propose(folderOf(files), given)
	require.NoError(t, err)
	return p
}

func TestASketchGetsItsBoardAndLibraries(t *testing.T) {
	p := propose(t, Project{}, map[string]string{
		"Pong/Ball.ino":               "#include <EEPROM.h>\n#include <avr/sleep.h>\n#include <Mystery.h>\n// #include <TVout.h>\n",
		"Pong/Pong.ino":               "\uFEFF#include <Arduboy2.h>\r\n#include \"src/Tinyfont.h\"\r\n",
		"Pong/src/Tinyfont.h":         "#include <Sprites.h>\n#include <ArduboyTones.h>\n",
		"Pong/src/examples/Hi/Hi.ino": "",
		"build/.sketch/Old/Old.ino":   "",
	})
	assert.Equal(t, "build/Pong.ino.elf", p.Target)
	assert.Equal(t, "arduboy", p.Board)
	assert.True(t, p.SteadyClock)
	assert.Contains(t, p.Install, "arduino-cli core install arduino:avr@1.8.7")
	assert.Contains(t, p.Build, "lib install --no-deps Arduboy2@6.0.0 ArduboyTones@1.0.3 &&")
	assert.Contains(t, p.Build, "compile --fqbn arduino:avr:leonardo --output-dir build ./Pong ")
	require.Len(t, p.Advice, 1)
	assert.Regexp(t, ": Mystery.h$", p.Advice[0])
}

func TestASketchAtTheRootIsBuiltFromAFolderOfItsName(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"a.ino": "", "my game.ino": "#include <TVout.h>\nvoid setup() {}"})
	assert.Equal(t, "build/my game.ino.elf", p.Target)
	assert.False(t, p.SteadyClock)
	assert.Contains(t, p.Build, "--fqbn arduino:avr:uno --output-dir build 'build/.sketch/my game'")
}

func TestAnFXGameUsesItsPackagesLibrariesAndItsData(t *testing.T) {
	files := map[string]string{
		"Q/Q.ino":        "#include <Arduboy2.h>\n#include <ArduboyFX.h>\n#include \"fx/quest.h\"",
		"Q/fx/quest.h":   "constexpr uint16_t FX_DATA_PAGE = 0xff00;",
		"Q/fx/quest.bin": "",
		"old/quest.bin":  "",
	}
	p := propose(t, Project{}, files)
	assert.Equal(t, "Q/fx/quest.bin", p.FlashData)
	assert.Contains(t, p.Build, "--fqbn arduboy-homemade:avr:arduboy-fx")
	assert.NotContains(t, p.Build, "lib install")
	assert.Contains(t, p.Install[1], "arduboy-homemade:avr@1.4.1 --additional-urls")
	assert.Empty(t, p.Advice)

	delete(files, "Q/fx/quest.bin")
	delete(files, "old/quest.bin")
	assert.Contains(t, propose(t, Project{}, files).Advice[0], "make Q/fx/quest.bin")
}

func TestOnlyWhatTheSketchReachesCounts(t *testing.T) {
	p := propose(t, Project{}, map[string]string{
		"G/G.ino":           "#include \"port.h\"\n/*\n#include <Old.h>\n*/",
		"G/port.h":          "#ifndef PORT\n#define PORT\n#include <Sure.h>\n#ifdef _WIN32\n#include <windows.h>\n#else\n#include <ATMlib.h>\n#include <Arduboy2.h>\n#endif\n#endif",
		"G/test/Arduboy2.h": "#include <gtest.h>",
		"G/pc/ATMlib.h":     "",
		"web/main.cpp":      "#include <emscripten.h>\n#include <ArduboyFX.h>",
	})
	assert.Equal(t, "arduboy", p.Board)
	assert.Contains(t, p.Build, "--no-deps ATMlib@1.2.6 Arduboy2@6.0.0 &&")
	assert.NotContains(t, p.Build, "--library")
	assert.Regexp(t, ": Sure.h$", p.Advice[0])
}

func TestVendoredAndNestedLibrariesArePassed(t *testing.T) {
	p := propose(t, Project{}, map[string]string{
		"G/G.ino":                  "#include <Pad.h>\n#include <Tune.h>\n#include <fontALL.h>",
		"lib/Pad/Pad.h":            "",
		"lib/Pad/Pad.cpp":          "#include <TVout.h>\n#include <Controllers.h>",
		"lib/T/library.properties": "",
		"lib/T/src/Tune.h":         "",
	})
	assert.Equal(t, "hackvision", p.Board)
	assert.Regexp(t, `(?s)git clone .*controllers checkout -q \w{12} &&.*TVout@1.0.2 &&.*--library ./build/.arduino/libraries/TVout/TVoutfonts .*--library ./lib/Pad .*--library ./lib/T `, p.Build)
	assert.Empty(t, p.Advice)
}

func TestALibrarysOwnFaultIsAllowed(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"G/G.ino": `#include "Arduboy.h"`})
	assert.Equal(t, []string{"out-of-bounds-read in ArduboyCore::bootPins"}, p.Allow)
}

func TestASketchInPlainCPlusPlusGetsAnEmptyMainFile(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"main.cpp": "#include <Gamebuino.h>\nvoid setup() {}"})
	assert.Equal(t, "build/game.ino.elf", p.Target)
	assert.Equal(t, "gamebuino", p.Board)
	assert.Contains(t, p.Build, "touch build/.sketch/game/game.ino &&")
}

func TestADerivedClassIsCompiledSoThatItKeepsItsBase(t *testing.T) {
	assert.Contains(t, propose(t, Project{}, map[string]string{"G/G.ino": "struct Player : Entity {};"}).Build, "cpp.extra_flags=-g0 ")
	assert.Contains(t, propose(t, Project{}, map[string]string{"G/G.ino": "enum class Mode : char {};"}).Build, "cpp.extra_flags=-gdwarf-2 ")
}

func TestAnUnosWiringIsReadFromItsSketch(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"G/G.ino": `#include <U8g2lib.h>
		U8G2_SH1106_128X64_NONAME_1_HW_I2C display(U8G2_R0);
		#define BTN_UP 2
		const int firePin = A1, stick = A0;
		void loop() { randomSeed(analogRead(3));
			digitalRead(BTN_UP); digitalRead(2); digitalRead(firePin); digitalRead(9); digitalRead(pin); analogRead(stick); }`})
	assert.Equal(t, []Wire{
		{"display", "sh1106"}, {"buttons.btn_up", "PD2"}, {"buttons.firepin", "PC1"}, {"buttons.pin9", "PB1"}, {"sensors.stick", "ADC0"},
	}, p.Wiring)
}

func TestADisplaysPinsAreReadFromItsConstructor(t *testing.T) {
	for source, want := range map[string]string{
		"Adafruit_SSD1306 d(128, 64, &Wire, -1);":                              "[]",
		"#define SCREEN_ADDRESS 0x3D\nAdafruit_SSD1306 d(4);":                  "[{display_address 0x3D}]",
		"#define DC 6\nAdafruit_SSD1306 d(128, 64,\n &SPI, DC, -1, 7);":        "[{display_command PD6} {display_select PD7}]",
		"Adafruit_SSD1306 d(W, H, 9, 10, 11, -1, 12);":                         "[{display_data PB1} {display_clock PB2} {display_command PB3} {display_select PB4}]",
		"U8GLIB_SSD1306_128X64 u8g(U8G_I2C_OPT_NONE);":                         "[]",
		"U8GLIB_SH1106_128X64 u8g(10, 9);":                                     "[{display sh1106} {display_select PB2} {display_command PB1}]",
		"U8GLIB_SSD1306_128X64 u8g(13, 11, 10, 9);":                            "[{display_clock PB5} {display_data PB3} {display_select PB2} {display_command PB1}]",
		"U8G2_SSD1306_128X64_NONAME_1_SW_I2C d(U8G2_R0, 3, 2, U8X8_PIN_NONE);": "[{display_clock PD3} {display_data PD2}]",
	} {
		assert.Equal(t, want, fmt.Sprint(displayWiring(source)), source)
	}
}

func TestADriverOfItsOwnPointsToAnOLED(t *testing.T) {
	assert.Equal(t, "uno-oled", propose(t, Project{}, map[string]string{"G/G.ino": `#include "SSD1306.h"`, "G/SSD1306.h": ""}).Board)
}

func TestIncludesThatWorkOnlyOnWindowsAreRespelt(t *testing.T) {
	files := sources{
		"G/G.ino":        "#include \"Globals.h\"\n#include <arduboy2.h>\n#include <Sprites.h>\n#include <own.h>",
		"G/globals.h":    `#include "src\Map.h"`,
		"G/src/map.h":    "#include \"../Sprites.h\"\n#include \"./eeprom.h\"",
		"G/src/eeprom.h": `#include "EEPROM.h"`,
		"G/Sprites.h":    "",
		"G/own.h":        "",
	}
	assert.Equal(t, map[string]string{
		`"Globals.h"`: `"globals.h"`, `<arduboy2.h>`: `<Arduboy2.h>`, `<own.h>`: `"own.h"`, `"src\Map.h"`: `"src/map.h"`,
	}, files.programOf("G/G.ino").respelt)
	p := propose(t, Project{}, files)
	assert.Equal(t, "arduboy", p.Board)
	assert.Contains(t, p.Build, "--no-deps Arduboy2@6.0.0 &&")
	assert.Empty(t, p.Advice)
}

func TestEachFileWithASetupIsASketch(t *testing.T) {
	files := map[string]string{"a.ino": "#include <TVout.h>\nvoid setup() {}", "b.ino": "#include <U8glib.h>\nvoid setup() {}", "tab.ino": "// void setup()"}
	_, err := Propose(folderOf(files), Project{})
	require.ErrorContains(t, err, "several sketches (a.ino, b.ino)")
	p := propose(t, Project{Target: "b.ino"}, files)
	assert.Equal(t, "uno-oled", p.Board)
	assert.Contains(t, p.Build, "rm -f build/.sketch/b/build build/.sketch/b/a.ino &&")
}

func TestATelevisionGameKeepsItsOwnButtons(t *testing.T) {
	const sketch = "#include <TVout.h>\nvoid loop() { digitalRead(8); }\n"
	assert.Equal(t, []Wire{{"buttons.pin8", "PB0"}}, propose(t, Project{}, map[string]string{"G/G.ino": sketch}).Wiring)
	assert.Empty(t, propose(t, Project{}, map[string]string{"G/G.ino": sketch + "#include <Controllers.h>"}).Wiring)
}

func TestPlatformIOInAFolderBuildsForTheAVR(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"fw/platformio.ini": "[env:pc]\nplatform = native\n[env:box]\nplatform = atmelavr\nboard = leonardo\n"})
	assert.Equal(t, "fw/.pio/build/box/firmware.elf", p.Target)
	assert.Equal(t, "arduboy", p.Board)
	assert.Regexp(t, `^cd ./fw &&`, p.Build)
}

func TestPlatformIOWithoutItsLibrariesIsBuiltAsASketch(t *testing.T) {
	files := map[string]string{"platformio.ini": "[env:a]\nboard = arduboy\n", "src/G.ino": "#include <Arduboy2.h>"}
	assert.Contains(t, propose(t, Project{}, files).Build, "Arduboy2@6.0.0")
	assert.Equal(t, PlatformIO, propose(t, Project{Build: "pio run"}, files).Toolchain)
	files["platformio.ini"] += "lib_deps = Arduboy2\n"
	assert.Equal(t, PlatformIO, propose(t, Project{}, files).Toolchain)
}

func TestOneOfSeveralSketchesMustBeNamed(t *testing.T) {
	files := map[string]string{"A/A.ino": "", "B/B.ino": ""}
	_, err := Propose(folderOf(files), Project{})
	require.ErrorContains(t, err, "several sketches (A/A.ino, B/B.ino)")
	require.ErrorContains(t, err, "\n  vblank init B/B.ino")
	twins := map[string]string{"a/main/main.ino": "", "b/main/main.ino": ""}
	second := propose(t, Project{Target: "b/main/main.ino"}, twins)
	assert.Equal(t, "build/main.ino.elf", second.Target)
	assert.Contains(t, second.Build, " ./b/main ")
	assert.Contains(t, propose(t, Project{Target: "build/B.ino.elf"}, files).Build, " ./B ")
	files["Game.ino"] = ""
	assert.Equal(t, "build/Game.ino.elf", propose(t, Project{}, files).Target)
}

func TestASketchForAnotherCoreNeedsItsCommand(t *testing.T) {
	files := map[string]string{"A/A.ino": ""}
	_, err := Propose(folderOf(files), Project{Board: "cornell1284"})
	require.ErrorContains(t, err, "give --build")
	p := propose(t, Project{Board: "cornell1284", Build: "arduino-cli compile A"}, files)
	assert.Equal(t, Arduino, p.Toolchain)
	assert.Equal(t, "arduino-cli compile A", p.Build)
}

func TestPlatformIOBuildsItsDefaultEnvironment(t *testing.T) {
	p := propose(t, Project{}, map[string]string{
		"platformio.ini": "[platformio]\r\ndefault_envs = handheld, tests\r\n[env:tests]\r\n[env:handheld]\r\nboard = leonardo\r\n",
		"src/main.ino":   "",
	})
	assert.Equal(t, PlatformIO, p.Toolchain)
	assert.Equal(t, ".pio/build/handheld/firmware.elf", p.Target)
	assert.Equal(t, "arduboy", p.Board)
	assert.Regexp(t, `(?s)--emit-relocs.* pio run -c .pio/vblank.ini -e handheld$`, p.Build)
}

func TestAMakefileGetsTheFlagsOnlyWhereThatIsSafe(t *testing.T) {
	const rules = "# not old.elf\nNAME := pong\nOUT = obj/$(NAME)\n%.hex: %.elf\n${OUT}.elf: main.c\n"
	p := propose(t, Project{}, map[string]string{"Makefile": "CC = avr-gcc\nMCU = atmega644\n" + rules})
	assert.Equal(t, "obj/pong.elf", p.Target)
	assert.Equal(t, "cornell644", p.Board)
	assert.Equal(t, "make 'CC=avr-gcc -gdwarf-2 -Wl,--emit-relocs'", p.Build)
	assert.Empty(t, p.Advice)

	p = propose(t, Project{}, map[string]string{"Makefile": "CC = avr-gcc -mmcu=atmega32\n" + rules})
	assert.Equal(t, "make", p.Build)
	assert.Len(t, p.Advice, 1)
}

func TestAnImageThatNoRecipeMakesIsLeftToMake(t *testing.T) {
	p := propose(t, Project{Target: "out/game.hex"}, map[string]string{"A/A.ino": ""})
	assert.Equal(t, AVRGCC, p.Toolchain)
	assert.Equal(t, "make", p.Build)
}
