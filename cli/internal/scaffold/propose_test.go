package scaffold

import (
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
	assert.Equal(t, []string{"Arduboy2", "ArduboyTones"}, p.Libraries)
	assert.Regexp(t, `^arduino-cli compile --fqbn arduino:avr:leonardo .*--emit-relocs' ./Pong$`, p.Build)
	require.Len(t, p.Advice, 1)
	assert.Regexp(t, "provide Mystery.h$", p.Advice[0])
}

func TestASketchAtTheRootIsBuiltFromAFolderOfItsName(t *testing.T) {
	p := propose(t, Project{}, map[string]string{"a.ino": "", "my game.ino": "#include <TVout.h>\nvoid setup() {}"})
	assert.Equal(t, "build/my game.ino.elf", p.Target)
	assert.False(t, p.SteadyClock)
	assert.Regexp(t, `ln -s .* --fqbn arduino:avr:uno .* 'build/.sketch/my game'$`, p.Build)
}

func TestOneOfSeveralSketchesMustBeNamed(t *testing.T) {
	files := map[string]string{"A/A.ino": "", "B/B.ino": ""}
	_, err := Propose(folderOf(files), Project{})
	require.ErrorContains(t, err, "several sketches (A/A.ino, B/B.ino)")
	assert.Regexp(t, ` ./B$`, propose(t, Project{Target: "build/B.ino.elf"}, files).Build)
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
	assert.Regexp(t, `--emit-relocs.* pio run -e handheld$`, p.Build)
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
