package viewer

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/dotgame"
	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

const markup = `<img src=x onerror="console.error(1)">`

func TestInChromium(t *testing.T) {
	browser := launch(t)
	for name, test := range map[string]func(context.Context, *testing.T){
		"play, save and replay headless": playAndReplay,
		"a violation, rewind and retry":  rewindFromAViolation,
		"sensors, gamepad and sound":     sensorsGamepadAndSound,
		"scrub, compare and take over":   scrubAndTakeOver,
		"accept and reject":              acceptAndReject,
		"a report from disk":             openAReport,
	} {
		t.Run(name, func(t *testing.T) { test(browser, t) })
	}
}

func white(x, y int) []string { return []string{fmt.Sprintf("%d,%d #ffffff", x, y)} }

func playAndReplay(browser context.Context, t *testing.T) {
	path := filepath.Join(t.TempDir(), "play.vbr")
	r := startPlay(t, Game{Path: path})
	p := visit(browser, t, r.url)
	p.untilText("#start", "to start")
	p.untilText("#controls", "fire2")
	bothPlayers := []key{arrowRight, {"KeyZ", "z"}, {"KeyF", "f"}}
	p.hold(bothPlayers...)
	p.press(enter)
	p.until("document.querySelector('#scrubber').valueAsNumber >= 5")
	p.release(bothPlayers...)

	p.press(key{"KeyN", "n"})
	p.do(chromedp.KeyEvent(markup + kb.Enter))
	p.untilText("#marks", markup)
	p.click("#save")
	p.untilText("#notice", "saved")

	result := golden.VerifyFile(path, openDot)
	require.NoError(t, result.Err)
	assert.Nil(t, result.Difference)
	assert.Equal(t, p.frame()+1, result.ComparedFrames)
	recording := read(t, path)
	assert.Equal(t, []replay.Note{{Frame: p.frame(), Text: markup}}, recording.Notes)
	runs, err := recording.Runs(dotgame.Game().Spec())
	require.NoError(t, err)
	assert.Equal(t, dotgame.Right|dotgame.Fire|dotgame.Fire2, runs[0].Input.Buttons)

	m, err := core.NewGameMachine(dotgame.Game(), recording.Setup)
	require.NoError(t, err)
	for in := range runs.Inputs() {
		m.Step(in)
	}
	assert.Equal(t, white(int(m.State().X), dotgame.Row), p.litPixels("actual"), "the page shows what a headless replay ends on")

	p.click("#finish")
	p.untilText("#goodbye", path)
}

func rewindFromAViolation(browser context.Context, t *testing.T) {
	r := startPlay(t, Game{})
	p := visit(browser, t, r.url)
	p.untilText("#start", "to start")
	p.hold(arrowRight)
	p.press(enter)
	p.untilText("#alarm", "short-of-the-wall fails: the dot is in the wall")
	p.release(arrowRight)
	p.untilText("#state", "paused")
	assert.Equal(t, dotgame.WallFrame, p.frame())

	p.press(key{"Backspace", "Backspace"})
	p.untilFrame(dotgame.WallFrame - 60)
	p.hold(arrowLeft)
	p.press(key{"KeyT", "t"})
	p.until("document.querySelector('#scrubber').valueAsNumber > %d", dotgame.WallFrame-55)

	saved := r.finish().Saved[0]
	assert.Empty(t, saved.Violations)
	assert.Empty(t, golden.VerifyFile(saved.Path, openDot).Failures())
}

func sensorsGamepadAndSound(browser context.Context, t *testing.T) {
	r := startPlay(t, Game{})
	p := visit(browser, t, r.url)
	p.untilText("#start", "to start")
	p.press(period)
	p.untilText("#position", "of 1 ")

	p.drag("actual", 0.5, 0.26)
	p.until("Number(document.querySelector('.sensor output').value) < 280")
	p.press(period)
	p.untilFrame(1)
	assert.Equal(t, white(0, 8), p.litPixels("actual"))

	p.hold(key{"KeyI", "i"})
	p.until("document.querySelector('.sensor output').value === '0'")
	p.release(key{"KeyI", "i"})

	// Chromium cannot be sent a gamepad's events, so the page is given one that holds A and right.
	evaluate[bool](p, `(() => {
		navigator.getGamepads = () => [null, {axes: [1, 0, 0, 0], buttons: [{pressed: true}]}];
		const set = AudioParam.prototype.setValueAtTime;
		window.scheduled = new Set();
		AudioParam.prototype.setValueAtTime = function (value, at) { scheduled.add(value); return set.call(this, value, at); };
		return true;
	})()`)
	p.until("document.querySelectorAll('#controls [aria-pressed=true]').length === 2")
	p.press(enter)
	p.until("scheduled.has(440)")

	runs, err := read(t, r.finish().Saved[0].Path).Runs(dotgame.Game().Spec())
	require.NoError(t, err)
	last := runs[len(runs)-1].Input
	assert.Equal(t, dotgame.Right|dotgame.Fire, last.Buttons)
	assert.Zero(t, last.ADC[0])
}

func scrubAndTakeOver(browser context.Context, t *testing.T) {
	path := recordWalk(t, "walk.vbr", 100)
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	r := startView(t, dotgame.OpenRebuilt, path)
	p := visit(browser, t, r.url)
	p.untilFrame(dotgame.StumbleFrame)
	p.untilText("#marks", "first difference")
	assert.Equal(t, white(11, dotgame.Row), p.litPixels("expected"))
	assert.Equal(t, white(12, dotgame.Row), p.litPixels("actual"))
	assert.Equal(t, []string{"11,16 #ff8c1a", "12,16 #33bbff"}, p.litPixels("overlay"))
	assert.Equal(t, []string{"X1012"}, evaluate[[]string](p, "[...document.querySelectorAll('.moved')].map((row) => row.textContent)"))

	p.until("document.querySelector('#timeline').style.height")
	p.drag("timeline", 0.3, 1.01)
	p.untilFrame(99)
	assert.Equal(t, white(101, dotgame.Row), p.litPixels("actual"))
	p.press(home, arrowRight, arrowRight)
	p.untilFrame(2)
	assert.Equal(t, white(3, dotgame.Row), p.litPixels("actual"))
	p.press(key{"BracketRight", "]"})
	p.untilFrame(dotgame.StumbleFrame)

	p.press(key{"KeyT", "t"})
	p.untilText("#state", "paused")
	p.hold(arrowLeft)
	p.press(slices.Repeat([]key{period}, 3)...)
	p.untilFrame(dotgame.StumbleFrame + 3)
	assert.Equal(t, white(9, dotgame.Row), p.litPixels("actual"))

	saved := r.finish().Saved[0]
	assert.Equal(t, dotgame.StumbleFrame+4, saved.Frames)
	assert.Empty(t, golden.VerifyFile(saved.Path, dotgame.OpenRebuilt).Failures())
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func acceptAndReject(browser context.Context, t *testing.T) {
	same, good, bad := recordWalk(t, "same.vbr", 5), recordWalk(t, "good.vbr", 30), recordWalk(t, "bad.vbr", 40)
	r := startView(t, dotgame.OpenRebuilt, same, good, bad)
	p := visit(browser, t, r.url)
	p.untilText("#totals", "1 passed · 2 changed")
	p.untilText("#path", "good.vbr")
	p.click("#accept")
	p.untilText("#verdict", "accepted")
	p.until("document.querySelector('#marks').children.length === 0")

	p.press(key{"Period", ">"})
	p.untilText("#path", "bad.vbr")
	p.click("#reject")
	p.untilText("#totals", "1 passed · 1 accepted · 1 rejected")

	assert.Equal(t, Outcome{Accepted: []string{good}, Rejected: []string{bad}}, r.finish())
	assert.Empty(t, golden.VerifyFile(good, dotgame.OpenRebuilt).Failures())
	assert.NotNil(t, golden.VerifyFile(bad, dotgame.OpenRebuilt).Difference)
}

func openAReport(browser context.Context, t *testing.T) {
	var s summary.Summary
	s.Add(summary.Case{Name: recordWalk(t, "walk.vbr", 30), Status: summary.Failed, FirstDifference: new(dotgame.StumbleFrame), Failures: []string{markup}})
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, report.Of("verify", &s, dotgame.OpenRebuilt).Write(path))

	p := visit(browser, t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())
	p.untilText(".case", markup)
	p.untilText(".film", "Difference · 2 pixels")
	p.do(chromedp.Focus(chromedp.CSS("input:checked")), chromedp.KeyEvent(kb.ArrowLeft))
	p.untilText(".film", "Difference · 0 pixels")
	assert.Zero(t, evaluate[int](p, "performance.getEntriesByType('resource').length"))
}
