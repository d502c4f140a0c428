package firmware

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/needs"
)

const (
	slipsFolder = "testdata/slips"
	emitRelocs  = "-Wl,--emit-relocs"
	// pressFrame is when A goes down, and a slip goes wrong.
	pressFrame = 5
)

// delaySeconds has the faults that take time to show.
var delaySeconds = map[string]int{hang: hangSeconds, "eeprom-wear": 10}

// A program is the source of a small game.
type program txtar.File

func readPrograms(tb testing.TB, name string) (programs []program) {
	tb.Helper()
	archive, err := txtar.ParseFile(filepath.Join(slipsFolder, name))
	require.NoError(tb, err)
	for _, file := range archive.Files {
		programs = append(programs, program(file))
	}
	return programs
}

func slipNamed(tb testing.TB, name string) program {
	tb.Helper()
	slips := readPrograms(tb, "slips.txtar")
	return slips[slices.IndexFunc(slips, func(p program) bool { return p.Name == name })]
}

// compile returns the path of an ELF file.
func compile(tb testing.TB, name string, source []byte, flags ...string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	require.NoError(tb, os.WriteFile(path, source, 0o600))
	arguments := append([]string{"-DF_CPU=16000000UL", "-w", "-o", path + ".elf", path}, flags...)
	output, err := exec.CommandContext(tb.Context(), needs.Program(tb, "avr-gcc"), arguments...).CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return path + ".elf"
}

// build compiles the program with game.h, and returns a setup that sanitizes it.
func (p program) build(tb testing.TB, flags ...string) core.Setup {
	tb.Helper()
	path := compile(tb, p.Name, p.Data, append([]string{"-mmcu=atmega32u4", "-include", slipsFolder + "/game.h"}, flags...)...)
	return setupOf(tb, path, "arduboy", keys{"sanitize": "1"})
}

// fault returns what the slip's first line expects.
func (p program) fault() (kind, message string) {
	line, _, _ := strings.Cut(strings.TrimPrefix(string(p.Data), "// "), "\n")
	kind, message, _ = strings.Cut(line, " ")
	return kind, message
}

// place returns a pattern for the line marked "here", or for anything if none is.
func (p program) place() string {
	before, _, ok := strings.Cut(string(p.Data), "// here")
	if !ok {
		return ""
	}
	return fmt.Sprintf(`\(%s:%d\)`, p.Name, strings.Count(before, "\n")+1)
}

// commit plays a slip, and returns the violations of the frame in which it is due.
// Nothing may be reported before that.
func (p program) commit(t *testing.T, setup core.Setup) []core.Violation {
	t.Helper()
	c := plugIn(t, setup)
	c.play(pressFrame)
	require.Empty(t, c.violations, "before the slip")
	kind, _ := p.fault()
	cycles := c.play(1, "a").DurationCycles
	for dueCycles := delaySeconds[kind] * core.ClockHz; dueCycles > 0 && len(c.violations) == 0 && cycles < dueCycles+core.ClockHz; {
		cycles += c.play(1, "a").DurationCycles
	}
	return c.violations
}

// reportIn returns the violation of the slip's kind, if there is one.
func (p program) reportIn(violations []core.Violation) (core.Violation, bool) {
	kind, _ := p.fault()
	for _, v := range violations {
		if regexp.MustCompile("^" + kind + "$").MatchString(v.Name) {
			return v, true
		}
	}
	return core.Violation{}, false
}

func (p program) assertLawful(t *testing.T, flags ...string) {
	t.Helper()
	c := plugIn(t, p.build(t, flags...))
	c.play(40)
	assert.Empty(t, c.violations, "%s", flags)
	assert.Empty(t, c.Unchecked())
}

// Link-time optimisation is the Arduino IDE's way, and the hardest: no relocation names its variable.
var arduinoFlags = []string{"-Os", "-flto", "-gdwarf-2", emitRelocs}

func TestSlipsAreReportedWhereTheyHappen(t *testing.T) {
	for _, slip := range readPrograms(t, "slips.txtar") {
		if slip.Name == "static-first-use.c" {
			continue // its constant is the very address of the next array, and nothing says which is meant
		}
		t.Run(slip.Name, func(t *testing.T) {
			violations := slip.commit(t, slip.build(t, arduinoFlags...))
			report, ok := slip.reportIn(violations)
			require.True(t, ok, "got %v", violations)
			_, message := slip.fault()
			assert.Regexp(t, message, report.Message)
			assert.Regexp(t, slip.place(), report.Place)
		})
	}
}

func TestLawfulIdiomsAreNotReported(t *testing.T) {
	for _, idiom := range readPrograms(t, "lawful.txtar") {
		t.Run(idiom.Name, func(t *testing.T) { idiom.assertLawful(t, arduinoFlags...) })
	}
}
