package replay_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

func describeState(state core.State) string {
	if state.Memory == nil {
		return "none"
	}
	var parts []string
	for _, v := range state.Layout.Variables() {
		parts = append(parts, v.Name+"="+v.Format(v.Int(state.Memory)))
	}
	return strings.Join(parts, " ")
}

func stateAt(t *testing.T, track *replay.GoldenTrack, n int) string {
	t.Helper()
	frame, err := track.Frame(n)
	require.NoError(t, err)
	return describeState(frame.State)
}

func layoutOf(variables ...core.StateVariable) *core.StateLayout {
	return core.NewStateLayout(variables)
}

func TestStateReadsBackAcrossChunksRewindsAndLayouts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.vbr")
	w, err := replay.Create(path, replay.Header{Setup: core.Setup{Target: "counter"}})
	require.NoError(t, err)
	first := layoutOf(core.StateVariable{Name: "n", Kind: core.Signed, OffsetBytes: 1, Bits: 16})
	second := layoutOf(core.StateVariable{Name: "low", Kind: core.Unsigned, OffsetBytes: 1, Bits: 3, Shift: 2})
	var want []string
	write := func(layout *core.StateLayout, frames int, goal string) {
		for n := range frames {
			frame := core.Frame{State: core.State{Layout: layout}, Goals: []string{goal}}
			if layout != nil && n%7 != 0 {
				frame.State.Memory = []byte{0xAA, byte(-n), byte(-n >> 8)}
			}
			want = append(want, describeState(frame.State))
			require.NoError(t, w.Write(core.Input{}, &frame))
		}
	}
	write(nil, 3, "start")
	write(first, 9000, "start")
	write(second, 20, "dropped")
	require.NoError(t, w.Rewind(8500))
	want = want[:8500]
	write(second, 20, "kept")
	write(nil, 2, "kept")
	require.NoError(t, w.Close())

	r := replaytest.Load(t, path)
	assert.Equal(t, []replay.Goal{{Name: "start"}, {Name: "kept", Frame: 8500}}, r.Goals)
	track := r.Golden()
	for n, state := range want {
		require.Equal(t, state, stateAt(t, track, n), n)
	}
	assert.Equal(t, "n=-1", stateAt(t, track, 4), "after seeking back")
}

func TestFlashDataTravelsAndIsDroppedWithTheImage(t *testing.T) {
	path := replaytest.Record(t, testgame.Open, "dot", "3")
	var ids []string
	edit := func(change func(*core.Setup)) core.Setup {
		require.NoError(t, replay.Rewrite(path, path, func(r *replay.Recording) { change(&r.Setup) }))
		r := replaytest.Load(t, path)
		id, err := r.ID()
		require.NoError(t, err)
		ids = append(ids, id)
		return r.Setup
	}
	edit(func(s *core.Setup) { s.Image = []byte("code") })
	assert.Equal(t, "abc", string(edit(func(s *core.Setup) { s.FlashData = []byte("abc") }).FlashData))
	dropped := edit(func(s *core.Setup) { s.Image = nil })
	assert.Empty(t, dropped.FlashData)
	assert.True(t, strings.HasPrefix(dropped.FlashDataSHA256, "ba7816bf"), "the SHA-256 of abc")
	edit(func(s *core.Setup) { s.FlashSave = []byte("level 2") })
	assert.Equal(t, []string{ids[0], ids[0], ids[0]}, ids[:3])
	assert.NotEqual(t, ids[0], ids[3], "a save is part of the play")
}

func TestFirmwareKeepsTheRevisionOfItsInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "accepted.vbr")
	require.NoError(t, replay.Rewrite(filepath.Join("testdata", "v1", "arduboy.vbr"), path, func(r *replay.Recording) { r.Revision = 7 }))
	assert.Equal(t, 1, replaytest.Load(t, path).Setup.Revision)
}

// Every later release must read this file as this one does. It has each optional chunk and key.
func TestTheOptionalChunksStayReadable(t *testing.T) {
	r := replaytest.Load(t, filepath.Join("testdata", "v1", "optional.vbr"))
	id, err := r.ID()
	require.NoError(t, err)
	assert.Equal(t, "ae82633a10e6ec84", id)
	assert.Equal(t, "data save 1 2", fmt.Sprintf("%s %s %d %d", r.Setup.FlashData, r.Setup.FlashSave, r.Setup.Revision, r.Revision))
	assert.Equal(t, []replay.Goal{{Name: "won", Frame: 2}}, r.Goals)
	for n, want := range []string{
		"none",
		"ball.vx=-2 flags.mode=5 speed=1.5 Game::over=false",
		"ball.vx=300 flags.mode=5 speed=1.5 Game::over=true",
	} {
		assert.Equal(t, want, stateAt(t, r.Golden(), n))
	}
}
