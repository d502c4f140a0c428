package plaintext

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/internal/needs"
)

func TestLineLeavesNothingForATerminalToObey(t *testing.T) {
	assert.Equal(t, "�[2Jé ok�", Line("\x1b[2Jé\nok\u202e"))
}

func TestAShellSplitsACommandIntoItsWords(t *testing.T) {
	words := []string{"plain.vbr", "two words", "it's", "$HOME", "*", "", "~", "a\tb\x1b\u202e"}
	out, err := exec.Command(needs.Program(t, "sh"), "-c", `printf '%s\n' `+Line(Command(words...))).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\n")+"\n", string(out))
}

func TestAStreamKeepsACharacterThatIsWrittenInParts(t *testing.T) {
	var out strings.Builder
	stream := Stream(&out)
	for _, b := range []byte("\x1b[2Jé\r\n") {
		_, err := stream.Write([]byte{b})
		require.NoError(t, err)
	}
	require.NoError(t, stream.Close())
	assert.Equal(t, "�[2Jé\n", out.String())
}

func TestCellsAreGuardedAndComeBack(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", " @x": "' @x", "'q": "''q", "a=b": "a=b"} {
		assert.Equal(t, want, Cell(text))
		assert.Equal(t, text, FromCell(want))
	}
}

func TestMarkdownStaysText(t *testing.T) {
	assert.Equal(t, `\<b\>\|\[x\](http\://y) \*z\*`, Markdown("<b>|[x](http://y)\n*z*"))
}
