package device

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPCD8544(t *testing.T) {
	const on, lastColumn, lastBank = "\x20\x0C", "\xD3", "\x45"
	for name, test := range map[string]struct {
		commands  string
		odd       [][2]int // the pixels unlike the others, after two bytes with their top pixel set
		othersLit bool
	}{
		"horizontal addressing wraps": {on + lastColumn + lastBank, [][2]int{{83, 40}, {0, 0}}, false},
		"vertical addressing":         {on + "\x22\x81" + lastBank, [][2]int{{1, 40}, {2, 0}}, false},
		"a voltage is no address":     {on + "\x21\xBC\x20", [][2]int{{0, 0}, {1, 0}}, false},
		"blank":                       {"\x20\x08", nil, false},
		"all on":                      {"\x20\x09", nil, true},
		"inverse":                     {"\x20\x0D", [][2]int{{0, 0}, {1, 0}}, true},
		"powered down":                {on + "\x24", nil, false},
	} {
		var lcd pcd8544
		for _, command := range []byte(test.commands) {
			lcd.Command(command)
		}
		lcd.Data([]byte{1})
		lcd.Data([]byte{1})
		picture := lcd.picture()
		var differing [][2]int
		for i := range lcdWidth * lcdHeight {
			if x, y := i%lcdWidth, i/lcdWidth; picture.Lit(x, y) != test.othersLit {
				differing = append(differing, [2]int{x, y})
			}
		}
		assert.ElementsMatch(t, test.odd, differing, name)
	}
}
