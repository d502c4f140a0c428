package replay

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
)

var twoButtons = Header{Setup: core.Setup{Target: "dot"}, Buttons: []string{"a", "b"}}

// forge makes a file with valid checksums round whatever body writes.
func forge(body func(w *trackWriter)) []byte {
	var file bytes.Buffer
	w := newJournalWriter(&file)
	body(w)
	w.write(w.pack(endChunk, int(w.chunks), 0))
	return file.Bytes()
}

// withInput is like forge, after a header and ten frames of input.
func withInput(body func(w *trackWriter)) []byte {
	return forge(func(w *trackWriter) {
		w.writeHeader(twoButtons)
		w.writeRun(Run{Frames: 10})
		w.flushInputs()
		body(w)
	})
}

func withChunk(k kind, first, frames int, payload string) []byte {
	return withInput(func(w *trackWriter) { w.write(w.pack(k, first, frames, []byte(payload))) })
}

const byteNamedX = "u\x08\x00\x01x"

// withState forges one frame, with the payloads of its variables and its state.
func withState(header storedHeader, variables, state string) []byte {
	return forge(func(w *trackWriter) {
		w.writeJSON(headerChunk, header)
		w.writeRun(Run{Frames: 1})
		w.flushInputs()
		w.write(w.pack(variablesChunk, 0, 0, []byte(variables)))
		w.write(w.pack(goldenChunk, 0, 1, []byte{0}))
		w.write(w.pack(stateChunk, 0, 1, []byte(state)))
	})
}

// readAll opens a file and decodes every track.
func readAll(data []byte) ([]byte, error) {
	r, err := Read("test.vbr", data)
	if err != nil {
		return nil, err
	}
	var copied bytes.Buffer
	_, err = r.WriteTo(&copied)
	return copied.Bytes(), err
}

func TestMalformedFiles(t *testing.T) {
	good := withInput(func(*trackWriter) {})
	for name, test := range map[string]struct {
		file []byte
		is   error
		says string
	}{
		"no bytes":             {nil, ErrEmpty, "no bytes"},
		"no frames":            {forge(func(w *trackWriter) { w.writeHeader(twoButtons) }), ErrEmpty, "no frames"},
		"text":                 {[]byte("60 fire\n"), ErrNotRecording, ""},
		"converted line ends":  {bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")), ErrDamaged, ".gitattributes"},
		"newer version":        {slices.Concat(good[:8], []byte{2, 0}, good[10:]), ErrNewer, "version is 2"},
		"newer chunk":          {withChunk("WHAT", 0, 0, "x"), ErrNewer, "WHAT"},
		"no end marker":        {good[:len(good)-chunkHeadBytes], ErrCut, "plays the 10 frames"},
		"trailing bytes":       {slices.Concat(good, []byte{0}), ErrDamaged, "follow its end marker"},
		"lost chunk":           {withInput(func(w *trackWriter) { w.chunks++ }), ErrDamaged, "counts 3"},
		"no header":            {forge(func(w *trackWriter) { w.writeJSON(notesChunk, nil) }), ErrDamaged, "header comes first"},
		"second header":        {withChunk(headerChunk, 0, 0, "{}"), ErrDamaged, "header comes first"},
		"no target":            {forge(func(w *trackWriter) { w.writeHeader(Header{}) }), ErrDamaged, "lacks a target"},
		"wrong image":          {withChunk(imageChunk, 0, 0, "ELF"), ErrDamaged, "SHA-256"},
		"gap in the input":     {withChunk(inputChunk, 11, 1, "x"), ErrDamaged, "go on from frame 10"},
		"too many frames":      {withChunk(inputChunk, 10, MaxFrames, "x"), ErrLimit, "frames"},
		"bad columns":          {withChunk(inputChunk, 10, 1, "\x00\x09\x00\x00\x00\x00"), ErrDamaged, "columns"},
		"run of no frames":     {withChunk(inputChunk, 10, 1, "\x00\x02\x00\x00\x00\x00\x00\x00"), ErrDamaged, "malformed run"},
		"run past its chunk":   {withChunk(inputChunk, 10, 1, "\x00\x02\x00\x00\x00\x00\x02\x00"), ErrDamaged, "malformed run"},
		"unnamed button":       {withChunk(inputChunk, 10, 1, "\x00\x03\x00\x00\x00\x00\x01\x01\x04"), ErrDamaged, "malformed run"},
		"sample of 1025":       {withChunk(inputChunk, 10, 1, "\x00\x04\x00\x00\x00\x00\x01\x04\x01\x04"), ErrDamaged, "malformed run"},
		"rank never seen":      {withChunk(inputChunk, 10, 1, "\x05\x00\x00\x00\x00\x00\x01\x01"), ErrDamaged, "malformed run"},
		"golden past input":    {withChunk(goldenChunk, 0, 11, "x"), ErrDamaged, "past the input"},
		"golden too short":     {withChunk(goldenChunk, 0, 2, "\x00"), ErrDamaged, "malformed at frame 1"},
		"huge picture":         {withChunk(goldenChunk, 0, 1, "\x01\xff\x7f\xff\x7f"), ErrDamaged, "malformed at frame 0"},
		"pixel past picture":   {withChunk(goldenChunk, 0, 1, "\x09\x08\x01\x02\xff\x00"), ErrDamaged, "malformed at frame 0"},
		"state by itself":      {withChunk(stateChunk, 0, 1, "\x01\x00"), ErrDamaged, "does not follow"},
		"variable of 65 bits":  {withState(twoButtons.store(), "u\x41\x00\x01x", "\x01\x00"), ErrDamaged, "is malformed"},
		"state too short":      {withState(twoButtons.store(), byteNamedX, "\x01\x02"), ErrDamaged, "malformed at frame 0"},
		"state past variables": {withState(twoButtons.store(), byteNamedX, "\x02\x03\x00\x01"), ErrDamaged, "malformed at frame 0"},
		"note past the end":    {withChunk(notesChunk, 0, 0, `[{"frame":10}]`), ErrDamaged, "names frame 10"},
		"bad JSON":             {withChunk(violationsChunk, 0, 0, `[{`), ErrDamaged, "JSON"},
		"endless notes":        {withChunk(notesChunk, 0, 0, string(make([]byte, maxTextBytes))), ErrLimit, "notes"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readAll(test.file)
			require.ErrorIs(t, err, test.is)
			require.ErrorContains(t, err, test.says)
			assert.ErrorContains(t, err, "test.vbr: ")
		})
	}
}

func TestOnlyAFileIsARecording(t *testing.T) {
	for _, path := range []string{t.TempDir(), os.DevNull} {
		_, err := Open(path)
		assert.ErrorIs(t, err, ErrNotRecording, path)
	}
}

func TestASmallFileCannotExpandHugely(t *testing.T) {
	_, frame := newJournalWriter(new(bytes.Buffer)).pack(notesChunk, 0, 0, make([]byte, 1<<20))
	bomb := bytes.Repeat(frame, 4096) // 4 GB of zeros
	for claimed, want := range map[uint32]error{100: ErrDamaged, 1<<32 - 1: ErrLimit} {
		file := withInput(func(w *trackWriter) {
			w.put(append(chunk{kind: notesChunk, rawBytes: claimed, packedBytes: uint32(len(bomb)), checksum: checksum(bomb)}.head(), bomb...))
		})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readAll(file)
		runtime.ReadMemStats(&after)
		require.ErrorIs(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(maxChunkBytes))
	}
}

func TestUnknownOptionalChunksAreKept(t *testing.T) {
	copied, err := readAll(withChunk("xtra", 3, 4, "from the future"))
	require.NoError(t, err)
	r, err := Read("copy", copied)
	require.NoError(t, err)
	require.Len(t, r.unknown, 1)
	payload, err := (&chunkReader{file: r.file}).read(r.unknown[0])
	require.NoError(t, err)
	assert.Equal(t, "from the future", string(payload))
	assert.Equal(t, 7, r.unknown[0].end())
}

// The first release copies these chunks when it accepts new frames, but not the header's key.
func TestStateWithoutTheHeadersKeyIsStale(t *testing.T) {
	for coding, want := range map[int][]byte{stateCoding: {7}, 0: nil} {
		header := twoButtons.store()
		header.StateCoding = coding
		r, err := Read("test.vbr", withState(header, byteNamedX, "\x02\x02\x00\x07"))
		require.NoError(t, err)
		frame, err := r.Golden().Frame(0)
		require.NoError(t, err)
		assert.Equal(t, want, frame.State.Memory)
	}
}

func TestEveryLayoutReadsBack(t *testing.T) {
	var runs Runs
	for i := range 6000 {
		word := core.Rand(1, i%1500)
		in := core.Input{Buttons: core.Buttons(word % 4), PowerCycle: word%97 == 0}
		in.ADC[word>>8%core.Channels] = uint16(word >> 16 % 1100)
		runs = runs.Append(1+int(word>>4%300), in)
	}
	for l := range allLayoutBits + 1 {
		d := newRunDecoder(slices.Concat(encodeRuns(runs, l)...))
		for i, want := range runs {
			if !d.next() || d.run != want {
				t.Fatalf("layout %d, run %d: got %v, want %v", l, i, d.run, want)
			}
		}
		assert.False(t, d.next())
	}
}

// Checksums would stop a fuzzer at the door, so it is given a chunk's payload.
func FuzzChunk(f *testing.F) {
	kinds := []kind{inputChunk, goldenChunk, notesChunk, violationsChunk, imageChunk, rewindChunk}
	f.Add(uint8(0), uint8(3), slices.Concat(encodeRuns(Runs{{Frames: 1}, {2, core.Input{Buttons: 1}}}, inColumns|byHabit)...))
	f.Add(uint8(1), uint8(2), []byte("\x0f\x08\x02\x01\x02\x03\x02\xff\x00\x00"))
	f.Add(uint8(2), uint8(0), []byte(`[{"frame":1,"text":"x"}]`))
	f.Fuzz(func(t *testing.T, k, frames uint8, payload []byte) {
		chosen, first := kinds[int(k)%len(kinds)], 0
		if chosen == inputChunk {
			first = 10
		}
		copied, err := readAll(withChunk(chosen, first, int(frames), string(payload)))
		if err != nil {
			return
		}
		again, err := readAll(copied)
		require.NoError(t, err)
		require.Equal(t, copied, again)
	})
}

func FuzzState(f *testing.F) {
	f.Add(byteNamedX, "\x02\x02\x00\x07")
	f.Fuzz(func(t *testing.T, variables, state string) {
		if copied, err := readAll(withState(twoButtons.store(), variables, state)); err == nil {
			again, err := readAll(copied)
			require.NoError(t, err)
			require.Equal(t, copied, again)
		}
	})
}

func FuzzFile(f *testing.F) {
	f.Add(withChunk(notesChunk, 0, 0, `[{"frame":1,"text":"x"}]`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := readAll(file); err == nil {
			require.Equal(t, uint16(FormatVersion), binary.LittleEndian.Uint16(file[len(signature):]))
		}
	})
}

// InputTrackBytes is for the tests outside the package.
func InputTrackBytes(tb testing.TB, path string) (total int) {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	r, err := Read(path, data)
	require.NoError(tb, err)
	for _, s := range r.inputs.spans {
		total += chunkHeadBytes + int(s.packedBytes)
	}
	return total
}
