package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const defaultBoard = "hackvision"

// boardClues are patterns in a header's name or a build file, in lower case. The surer ones come first.
var boardClues = []struct{ pattern, board string }{
	{`arduboyfx\.h`, fxBoard}, {`(arduboy2?|arglib)\.h`, "arduboy"}, {`gamebuino\.h`, "gamebuino"}, {`tvout\.h`, "hackvision"},
	{`(ssd1306|sh110|oled|u8g|u8x8)\w*\.h|\bwire\.h`, "uno-oled"}, {"arduboy|leonardo|atmega32u4", "arduboy"},
	{"atmega328", "hackvision"}, {"atmega1284", "cornell1284"}, {"atmega644", "cornell644"}, {"atmega32", "cornell32"},
}

// guessBoard returns "" without a clue.
func (s sources) guessBoard() string {
	text := strings.ToLower(fmt.Sprint(includesOf(s.text()), s[s.platformIOFile()], s.makefile()))
	for _, clue := range boardClues {
		if regexp.MustCompile(clue.pattern).MatchString(text) {
			return clue.board
		}
	}
	return ""
}

func (s sources) includes(header string) bool {
	return slices.ContainsFunc(includesOf(s.text()), func(in include) bool { return strings.EqualFold(path.Base(in.header), header) })
}

var fxHeader = regexp.MustCompile(`\bFX_DATA_PAGE\s*=`)

// flashData returns the file that the FX tools write beside the header with the data's addresses, or "" if the program has none.
func (s sources) flashData(program sources) string {
	for _, name := range program.paths(sourceName) {
		if !fxHeader.MatchString(program[name]) {
			continue
		}
		data := stem(name) + ".bin"
		if s.has(data) {
			return data
		}
		return cmp.Or(append(s.named(path.Base(data)), data)...) // the header may have been copied from there
	}
	return ""
}

// A Wire is an entry under [wiring].
type Wire struct{ Key, Value string }

var (
	buttonUse = regexp.MustCompile(`\bdigitalRead\s*\(\s*(\w+)\s*\)`)
	sensorUse = regexp.MustCompile(`\banalogRead\s*\(\s*(\w+)\s*\)`)
	seeding   = regexp.MustCompile(`\b(randomSeed|srand|srandom)\s*\(.*`)
	nonWord   = regexp.MustCompile(`^[^a-z]+|\W`)
)

// unoWiring finds the buttons and sensors that a sketch reads, and a display that is not the usual one.
func (s sources) unoWiring() (wires []Wire) {
	text := s.text()
	add := func(table, name, value string) {
		key := table + "." + cmp.Or(nonWord.ReplaceAllString(strings.ToLower(name), ""), "pin"+name)
		if !slices.ContainsFunc(wires, func(w Wire) bool { return w.Key == key || w.Value == value }) {
			wires = append(wires, Wire{key, value})
		}
	}
	wires = displayWiring(text)
	for _, use := range buttonUse.FindAllStringSubmatch(text, -1) {
		if number, ok := pinNumber(text, use[1]); ok && number < len(unoPins) {
			add("buttons", use[1], unoPins[number])
		}
	}
	// A pin that seeds the generator is left floating.
	for _, use := range sensorUse.FindAllStringSubmatch(seeding.ReplaceAllString(text, ""), -1) {
		if number, ok := pinNumber(text, use[1]); ok && number%pinA0 < 8 {
			add("sensors", use[1], fmt.Sprint("ADC", number%pinA0))
		}
	}
	return wires
}

// A displayForm is a constructor of a display, and the keys of the pins that end its arguments.
type displayForm struct {
	pattern *regexp.Regexp
	keys    string
}

var (
	displayForms = []displayForm{
		{regexp.MustCompile(`_4W_SW_SPI\s+\w+\s*\((?:\s*U8G2_\w+\s*,)?([^()]*)\)`), "clock data select command reset"},
		{regexp.MustCompile(`_4W_HW_SPI\s+\w+\s*\((?:\s*U8G2_\w+\s*,)?([^()]*)\)`), "select command reset"},
		{regexp.MustCompile(`_SW_I2C\s+\w+\s*\((?:\s*U8G2_\w+\s*,)?([^()]*)\)`), "clock data"},
		{regexp.MustCompile(`U8GLIB_\w+\s+\w+\s*\(((?:[^(),]+,){3,4}[^(),]+)\)`), "clock data select command reset"},
		{regexp.MustCompile(`U8GLIB_\w+\s+\w+\s*\(([^()]+,[^()]+)\)`), "select command reset"},
		{regexp.MustCompile(`Adafruit_S\w+[\s\w=]*\([^()]*&SPI\s*,([^()]*)\)`), "command reset select"},
		{regexp.MustCompile(`Adafruit_S\w+[\s\w=]*\((?:[^(),&]+,[^(),&]+,)?((?:[^(),&]+,){4}[^(),&]+)\)`), "data clock command reset select"},
	}
	otherAddress = regexp.MustCompile(`(?i)(ADDR\w*\s*=?|SWITCHCAPVCC\s*,)\s*0x3D\b`)
)

func displayWiring(source string) (wires []Wire) {
	if strings.Contains(source, "_SH1106") {
		wires = append(wires, Wire{"display", "sh1106"})
	}
	for _, form := range displayForms {
		match := form.pattern.FindStringSubmatch(source)
		if match == nil {
			continue
		}
		keys, arguments := strings.Fields(form.keys), strings.Split(match[1], ",")
		for i := range min(len(keys), len(arguments)) {
			if number, ok := pinNumber(source, strings.TrimSpace(arguments[i])); ok && number >= 0 && number < len(unoPins) {
				wires = append(wires, Wire{"display_" + keys[i], unoPins[number]})
			}
		}
		return wires
	}
	if otherAddress.MatchString(source) {
		wires = append(wires, Wire{"display_address", "0x3D"})
	}
	return wires
}

const pinA0 = 14

var unoPins = strings.Fields("PD0 PD1 PD2 PD3 PD4 PD5 PD6 PD7 PB0 PB1 PB2 PB3 PB4 PB5 PC0 PC1 PC2 PC3 PC4 PC5")

// pinNumber returns Arduino's number for a pin that is written as 7 or A0, or by a name that is defined as one of those.
func pinNumber(source, name string) (int, bool) {
	quoted := regexp.QuoteMeta(name)
	definition := regexp.MustCompile(`(?:#\s*define\s+` + quoted + `\s+|\b` + quoted + `\s*=\s*)(A?\d+)\b`)
	if match := definition.FindStringSubmatch(source); match != nil {
		name = match[1]
	}
	digits, isAnalog := strings.CutPrefix(name, "A")
	number, err := strconv.Atoi(digits)
	if isAnalog {
		number += pinA0
	}
	return number, err == nil
}
