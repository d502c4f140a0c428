package replay_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/needs"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

var spec = testgame.Game().Spec()

var anyInput = rapid.Custom(func(t *rapid.T) core.Input {
	in := spec.Idle()
	in.Buttons = core.Buttons(rapid.IntRange(0, 7).Draw(t, "buttons"))
	in.PowerCycle = rapid.IntRange(0, 9).Draw(t, "power") == 9
	sample := rapid.OneOf(rapid.Uint16Range(0, core.MaxSample), rapid.Just[uint16](core.Floating))
	for channel, value := range rapid.MapOfN(rapid.IntRange(0, 7), sample, 0, 3).Draw(t, "samples") {
		in.ADC[channel] = value
	}
	return in
})

var anyRuns = rapid.Custom(func(t *rapid.T) (runs replay.Runs) {
	for range rapid.IntRange(1, 40).Draw(t, "runs") {
		runs = runs.Append(rapid.IntRange(1, 300).Draw(t, "frames"), anyInput.Draw(t, "input"))
	}
	return runs
})

func anyFrame(t *rapid.T) core.Frame {
	size := rapid.SampledFrom([][2]int{{0, 0}, {24, 5}, {24, 5}, {8, 40}}).Draw(t, "size")
	frame := core.Frame{Picture: core.NewPicture(size[0], size[1]), DurationCycles: rapid.IntRange(0, 1<<30).Draw(t, "cycles")}
	frame.Sound = core.Sound{Hz: rapid.Uint16().Draw(t, "hz"), SecondHz: rapid.Uint16Range(0, 1).Draw(t, "second")}
	for i := 0; i < 3 && size[0] > 0; i++ {
		frame.Picture.Bits[rapid.IntRange(0, len(frame.Picture.Bits)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "bits")
	}
	return frame
}

func open(t require.TestingT, target string) core.Machine {
	m, err := testgame.Open(core.ParseSetup(target))
	require.NoError(t, err)
	return m
}

// Whatever is written, flushed and rewound reads back, from the journal and from the finished file.
func TestWhatIsWrittenReadsBack(t *testing.T) {
	needs.FixedSeed(t)
	path := filepath.Join(t.TempDir(), "play.vbr")
	rapid.Check(t, func(t *rapid.T) {
		header := replay.HeaderOf(open(t, "dot:speed=2"))
		header.Setup.Seed, header.Setup.EEPROM = rapid.Uint64().Draw(t, "seed"), []byte{1, 2}
		w, err := replay.Create(path, header)
		require.NoError(t, err)
		var inputs []core.Input
		var frames []core.Frame
		var notes []replay.Note
		write := func(t *rapid.T) {
			in, frame := anyInput.Draw(t, "input"), anyFrame(t)
			for range rapid.IntRange(1, 4).Draw(t, "repeats") {
				require.NoError(t, w.Write(in, &frame))
				inputs, frames = append(inputs, in), append(frames, frame)
			}
		}
		write(t)
		t.Repeat(map[string]func(*rapid.T){
			"write": write, "write more": write,
			"flush": func(t *rapid.T) { require.NoError(t, w.Flush()) },
			"note": func(t *rapid.T) {
				notes = append(notes, replay.Note{Frame: len(frames) - 1, Text: rapid.String().Draw(t, "text")})
				require.NoError(t, w.Note(notes[len(notes)-1]))
			},
			"rewind": func(t *rapid.T) {
				n := rapid.IntRange(0, len(frames)).Draw(t, "to")
				require.NoError(t, w.Rewind(n))
				inputs, frames = inputs[:n], frames[:n]
				notes = slices.DeleteFunc(notes, func(note replay.Note) bool { return note.Frame >= n })
				write(t)
			},
		})

		check := func(r *replay.Recording, err error) {
			require.NoError(t, err)
			require.Equal(t, header, r.Header)
			require.True(t, slices.Equal(notes, r.Notes))
			runs, err := r.Runs(spec)
			require.NoError(t, err)
			require.Equal(t, inputs, slices.Collect(runs.Inputs()))
			golden := r.Golden()
			for _, n := range rapid.SliceOfN(rapid.IntRange(0, len(frames)-1), 20, 20).Draw(t, "seeks") {
				got, err := golden.Frame(n)
				require.NoError(t, err)
				require.True(t, got.Picture.Equal(frames[n].Picture) && got.Sound == frames[n].Sound && got.DurationCycles == frames[n].DurationCycles, "frame %d", n)
			}
			require.NoError(t, r.Close())
		}
		require.NoError(t, w.Flush())
		check(replay.Recover(w.JournalPath()))
		require.NoError(t, w.Close())
		check(replay.Open(path))
		require.NoFileExists(t, w.JournalPath())
	})
}

const eventful = "seed 3|eeprom 1 x07|5 right adc0=9|note look|20 right fire|1 power-cycle|8200 left|3 right"

func TestEveryCutAndEveryFlippedBitIsRefusedOrRecovered(t *testing.T) {
	source := replaytest.Record(t, testgame.Open, "dot:unclamped", eventful)
	data, err := os.ReadFile(source)
	require.NoError(t, err)
	want, err := replaytest.Load(t, source).Runs(spec)
	require.NoError(t, err)

	path, recovered := filepath.Join(t.TempDir(), "bad.vbr"), 0
	check := func(bad []byte, cause error) {
		_, err := replay.Read("bad.vbr", bad)
		require.Error(t, err)
		if cause != nil {
			require.ErrorIs(t, err, cause)
		}
		require.NoError(t, os.WriteFile(path, bad, 0o666))
		if r, err := replay.Recover(path); err == nil {
			recovered++
			require.Error(t, r.Loss)
			got, err := r.Runs(spec)
			require.NoError(t, err)
			require.Equal(t, want, got)
			require.Contains(t, []int{0, 8192, r.Frames()}, r.Golden().Frames())
			require.NoError(t, r.Close())
		}
	}
	for i := 1; i < len(data); i++ {
		check(data[:i], replay.ErrCut)
	}
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		check(flipped, nil)
	}
	assert.Greater(t, recovered, len(data)/2)
}

func TestFirmwareTravelsInTheFileUnlessDropped(t *testing.T) {
	path := replaytest.Record(t, testgame.Open, "dot", "3")
	require.NoError(t, replay.Rewrite(path, path, func(r *replay.Recording) { r.Setup.Image = []byte("abc") }))
	assert.Equal(t, "abc", string(replaytest.Load(t, path).Setup.Image))

	require.NoError(t, replay.Rewrite(path, path, func(r *replay.Recording) { r.Setup.Image = nil }))
	setup := replaytest.Load(t, path).Setup
	assert.Empty(t, setup.Image)
	assert.True(t, strings.HasPrefix(setup.ImageSHA256, "ba7816bf"), "the SHA-256 of abc")
}

func TestAnUnfinishedRecordingLeavesTheOldFile(t *testing.T) {
	path := replaytest.Record(t, testgame.Open, "dot", "7")
	m := open(t, "dot")
	w, err := replay.Create(path, replay.HeaderOf(m))
	require.NoError(t, err)
	require.NoError(t, w.Write(core.Input{}, m.Step(core.Input{})))
	require.ErrorContains(t, w.Write(core.Input{Buttons: 8}, nil), "beyond the 3")
	require.ErrorContains(t, w.Note(replay.Note{Frame: 1}), "frame 1 of 1")
	require.NoError(t, w.Flush())
	assert.Equal(t, 7, replaytest.Load(t, path).Frames())

	require.NoError(t, w.Rewind(0))
	require.ErrorIs(t, w.Close(), replay.ErrEmpty)
	assert.Equal(t, 7, replaytest.Load(t, path).Frames())
}

func TestOnlyTheFirstViolationOfEachInvariantIsKept(t *testing.T) {
	r := replaytest.Load(t, replaytest.Record(t, testgame.Open, "dot:unclamped", "50 right"))
	assert.Equal(t, []core.Violation{{Name: "on-screen", Frame: 19, Message: "x is 20"}}, r.Violations)
}

func TestIdentity(t *testing.T) {
	id := func(target, script string, edit func(*replay.Recording)) string {
		r := replaytest.Load(t, replaytest.Record(t, testgame.Open, target, script))
		if edit != nil {
			edit(r)
		}
		id, err := r.ID()
		require.NoError(t, err)
		return id
	}
	base := id("dot", "4 left|2", nil)
	assert.Equal(t, "684796ba73bcf856", base, "corpora are named by identity, so it never changes")

	assert.Equal(t, base, id("dot", "eeprom 0 ffff|note hi|1 left|3 left|2", func(r *replay.Recording) { r.Revision++ }))
	assert.Equal(t, base, id("dot", "4 fire|2", func(r *replay.Recording) { r.Buttons = []string{"up", "right", "left", "new"} }))

	seen := map[string]bool{base: true}
	for _, script := range []string{"4 left|3", "4 right|2", "4 left|2 adc5=0", "4 left|2 power-cycle", "seed 1|4 left|2", "eeprom 1 00|4 left|2"} {
		seen[id("dot", script, nil)] = true
	}
	seen[id("dot:speed=2", "4 left|2", nil)] = true
	assert.Len(t, seen, 8)
}

func TestButtonsAreMatchedByName(t *testing.T) {
	r := replaytest.Load(t, replaytest.Record(t, testgame.Open, "dot", "1 left|1 fire"))
	runs, err := r.Runs(&core.Spec{Buttons: []string{"start", "fire", "left"}})
	require.NoError(t, err)
	assert.Equal(t, []core.Buttons{4, 2}, []core.Buttons{runs[0].Input.Buttons, runs[1].Input.Buttons})

	_, err = r.Runs(&core.Spec{Name: "pong", Buttons: []string{"left"}})
	assert.ErrorContains(t, err, `it presses "fire", but pong has only left`)
}

func TestSeekingGivesTheFramesOfAStraightRun(t *testing.T) {
	m := open(t, "dot")
	bot, err := core.NewBot(m, core.RandomBot)
	require.NoError(t, err)
	var runs replay.Runs
	for range 20_000 {
		runs = runs.Append(1, bot())
	}
	path := filepath.Join(t.TempDir(), "long.vbr")
	_, err = replay.Record(path, m, runs.Inputs())
	require.NoError(t, err)

	r := replaytest.Load(t, path)
	player, golden := replay.NewPlayer(r, open(t, "dot")), r.Golden()
	for _, n := range []int{700, 700, 0, 63, 64, 8191, 8192, 130, 19_998, 5000, 19_999} {
		got, err := player.Frame(n)
		require.NoError(t, err)
		want, err := golden.Frame(n)
		require.NoError(t, err)
		require.Equal(t, want.Picture, got.Picture, "frame %d", n)
		require.Equal(t, n+1, player.Position())
	}
	_, err = player.Next()
	require.ErrorIs(t, err, io.EOF)
	_, err = player.Frame(20_000)
	assert.ErrorContains(t, err, "the frames are 0 to 19999")
}

func TestAnHoursInputIsNoLargerThanItsScriptUnderXZ(t *testing.T) {
	if testing.Short() {
		t.Skip("it records hours")
	}
	xz := needs.Program(t, "xz")
	const hour = 216_000
	random := rand.New(rand.NewPCG(1, 2))
	for name, line := range map[string]func(n int) (int, string){
		"idle":    func(int) (int, string) { return hour, "" },
		"pattern": func(n int) (int, string) { return 45, []string{"left", "fire", "adc0=300", "right adc0=700"}[n%4] },
		"mashing": func(int) (int, string) {
			return 1 + random.IntN(20), []string{"", "left", "right", "fire"}[random.IntN(4)]
		},
		"sweep": func(n int) (int, string) { return 1, fmt.Sprint("adc0=", int(512+200*math.Sin(float64(n)/50))) },
		"noisy": func(n int) (int, string) { return 1, fmt.Sprint("adc0=", n/100%900+random.IntN(5)) },
	} {
		var script bytes.Buffer
		for n, frames := 0, 0; frames < hour; n++ {
			length, held := line(n)
			frames += length
			fmt.Fprintln(&script, length, held)
		}
		track := replay.InputTrackBytes(t, replaytest.Record(t, testgame.Open, "dot", script.String()))
		compress := exec.Command(xz, "-9")
		compress.Stdin = &script
		packed, err := compress.Output()
		require.NoError(t, err)
		t.Logf("%s: track %d bytes, xz %d", name, track, len(packed))
		assert.LessOrEqual(t, track, len(packed), name)
	}
}
