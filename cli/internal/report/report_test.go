package report

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

// walk records the dot going right for so many frames, and replays that on a build.
func walk(t *testing.T, frames int, open core.Opener) Case {
	t.Helper()
	path := replaytest.Record(t, testgame.Open, "dot:unclamped", fmt.Sprint(frames, " right"))
	result := golden.VerifyFile(path, open)
	require.NoError(t, result.Err)
	c := summary.Case{Name: path, Status: summary.Failed, Frames: frames, Violations: summary.Unexplained(result.Violations), Failures: result.Failures()}
	c.Comparison = summary.ComparisonOf(result)
	if result.Difference != nil {
		c.FirstDifference = &result.Difference.Frame
	}
	return Case{Case: c, Open: open}
}

func write(t *testing.T, r Report) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, r.Write(path))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestADifferenceShowsExpectedActualAndTheirOverlay(t *testing.T) {
	p := Report{Cases: []Case{walk(t, 15, testgame.OpenRebuilt)}}.layOut()
	m := p.Failures[0].Moments[0]
	require.Len(t, m.Stills, framesBefore+1+framesAfter)
	assert.Equal(t, testgame.StumbleFrame, m.Frame)
	assert.False(t, m.Stills[framesBefore-1].Departs)
	assert.Equal(t, []passage{{0, testgame.StumbleFrame, "right"}}, m.Passages)
	assert.Contains(t, m.Changes.Shown, change{"X", "10", "12"})
	assert.Equal(t, []change{{"X", "11", "12"}}, m.Departures.Shown)

	s := m.Stills[framesBefore]
	assert.True(t, s.Departs)
	assert.Equal(t, 2, s.ChangedPixels)
	data, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(s.Difference.URL), "data:image/png;base64,"))
	require.NoError(t, err)
	img, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	missingRed, _, _, _ := img.At(11, 0).RGBA()
	_, _, extraBlue, _ := img.At(12, 0).RGBA()
	assert.Equal(t, []uint32{0xFFFF, 0xFFFF}, []uint32{missingRed, extraBlue})
}

func TestAViolationOnTheLastFrameIsShownBesideTheFrameBefore(t *testing.T) {
	c := walk(t, testgame.WallFrame+1, testgame.Open)
	m := Report{Cases: []Case{c}}.layOut().Failures[0].Moments[0]
	last := m.Stills[len(m.Stills)-1]
	assert.Equal(t, testgame.WallFrame, last.Frame)
	assert.False(t, last.Golden)
	assert.Equal(t, m.Stills[len(m.Stills)-2].Actual, last.Reference)
	assert.Contains(t, write(t, Report{Cases: []Case{c}}), "on-screen fails")
}

func TestTheFileLoadsNothingAndTextStaysText(t *testing.T) {
	const markup = `"><script>alert(1)</script>`
	c := walk(t, 15, testgame.OpenRebuilt)
	path := c.Name
	c.Recording = func() (*replay.Recording, error) { return replay.Open(path) }
	c.Name, c.Reproduce, c.Remarks, c.Failures = markup, markup, []string{markup}, []string{markup}
	text := write(t, Report{Title: markup, Totals: markup, Remarks: []string{markup}, Cases: []Case{c, c}})

	assert.NotContains(t, text, "<script")
	assert.Contains(t, html.UnescapeString(text), markup)
	links := regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(text, -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		assert.Regexp(t, `^(data:image/png;|#case-)`, link[1])
	}
}

func TestSizeIsBoundedHoweverManyFail(t *testing.T) {
	failed := walk(t, 15, testgame.OpenRebuilt)
	failed.Failures = slices.Repeat([]string{strings.Repeat("long ", 200)}, 20)
	passed := Case{Case: summary.Case{Name: "fine.vbr", Status: summary.Passed}}
	text := write(t, Report{Cases: slices.Repeat([]Case{failed, passed}, 5000)})

	assert.Less(t, len(text), 2<<20)
	assert.Equal(t, maxPicturedCases, strings.Count(text, `class="film"`))
	assert.Contains(t, text, "4800 more did not pass")
	assert.Contains(t, text, "4800 more passed")
}

func TestACaseThatCannotBeReplayedIsListedWithTheReason(t *testing.T) {
	c := walk(t, 15, testgame.OpenRebuilt)
	c.Open = func(core.Setup) (core.Machine, error) { return nil, errors.New("the build is gone") }
	text := write(t, Report{Cases: []Case{c}})
	assert.Contains(t, text, "Its frames cannot be shown: the build is gone")
	assert.Contains(t, text, "frame 10 differs")
}

func TestTheWholeDifferenceIsToldAndIgnoredPixelsAreNoPartOfIt(t *testing.T) {
	c := walk(t, 15, testgame.OpenRebuilt)
	c.Rules.Ignore = map[string]image.Rectangle{"clock": image.Rect(12, 0, 13, 1)}
	text := write(t, Report{Cases: []Case{c}})
	assert.Contains(t, text, "frame 10: X is 12, expected 11")
	assert.Contains(t, text, `<rect x="10" width="5" height="1">`)
	assert.Contains(t, text, "ignored: clock")
	assert.Equal(t, 1, Report{Cases: []Case{c}}.layOut().Failures[0].Moments[0].Stills[framesBefore].ChangedPixels)
}

func TestAFrameOverTheLimitIsShownAndAPassKeepsItsCaveat(t *testing.T) {
	slow := walk(t, 5, testgame.Open)
	slow.OverLimitFrame = new(3)
	bare := Case{Case: summary.Case{Name: "bare.vbr", Status: summary.Passed, Caveat: "only invariants were checked"}}
	text := write(t, Report{Cases: []Case{slow, bare}})
	assert.Contains(t, text, "Frame 3: over the limit of cycles")
	assert.Contains(t, text, "only invariants were checked")
}

func TestAViolationIsShownWithItsCallStack(t *testing.T) {
	c := walk(t, testgame.WallFrame+1, testgame.Open)
	c.Violations[0].Stack = debugger.Stack{{Function: "Grid<int>::at", File: "grid.h", Line: 7}, {Function: "loop", File: "game.ino", Line: 90}}
	assert.Regexp(t, `on-screen fails[^<]*<ol class="stack mono"><li>at Grid&lt;int&gt;::at \(grid.h:7\)</li><li>by loop`, write(t, Report{Cases: []Case{c}}))
}

func TestLongListsOfVariablesAreFolded(t *testing.T) {
	list := listOf(make([]change, maxChanges+7))
	assert.Len(t, list.Shown, maxShownChanges)
	assert.Len(t, list.Folded, maxChanges-maxShownChanges)
	assert.Equal(t, 7, list.LeftOut)
}

func TestDescribeNamesWhatIsNotAtRest(t *testing.T) {
	spec := testgame.Game().Spec()
	in := spec.Idle()
	assert.Equal(t, "idle", describe(in, spec))
	in.Buttons = testgame.Left | testgame.Fire
	in.PowerCycle = true
	in.ADC[0], in.ADC[5] = core.Floating, 7
	assert.Equal(t, "power-cycle left fire dial=float adc5=7", describe(in, spec))
}
