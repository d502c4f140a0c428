package explore

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
)

func search(t *testing.T, open core.Opener, frames, memoryBytes int64) *Search {
	s, err := New(Config{Open: open, Workers: 2, MemoryBytes: memoryBytes})
	require.NoError(t, err)
	for s.Frames < frames {
		_, err := s.Round(t.Context(), frames-s.Frames)
		require.NoError(t, err)
	}
	return s
}

// restless gives nearly every frame a key of its own.
func restless() *core.Game[testgame.State] {
	game := testgame.Game()
	game.Landmarks = func(s *testgame.State, dst []core.Landmark) []core.Landmark {
		return append(dst, core.Landmark{Key: core.Key(int(s.X), int(s.EEPROM[0]), int(s.Star), int(s.Screen[3]), int(s.Screen[4]))})
	}
	return game
}

func TestEveryStateIsWhereItsPlayLeads(t *testing.T) {
	s := search(t, restless().Open, 3000, 1<<30)
	require.Greater(t, s.Cells(), 100)
	for _, c := range s.cells {
		for _, at := range append(c.alternates[:], c.best) {
			if at == nil {
				continue
			}
			play := at.play()
			m, err := s.Open(play.Setup)
			require.NoError(t, err)
			for in := range play.Runs.Inputs() {
				m.Step(in)
			}
			require.Equal(t, at.depthFrames, play.Runs.Frames())
			require.Equal(t, at.snapshot, m.Snapshot(nil))
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheArchiveStaysWithinItsMemoryAndKeepsItsGoals(t *testing.T) {
	const (
		frames     = 60_000
		limitBytes = 600_000
	)
	held := func(memoryBytes int64) int64 {
		before := liveBytes()
		s := search(t, restless().Open, frames, memoryBytes)
		after := liveBytes()
		assert.True(t, s.Reached("far-wall"))
		return after - before
	}
	require.Greater(t, held(1<<30), int64(3*limitBytes))
	assert.Less(t, held(limitBytes), int64(limitBytes*5/4))
}

// A stuck machine draws nothing, so each of its frames times out.
type stuck struct{ core.Machine }

func (stuck) Step(core.Input) *core.Frame { return &core.Frame{DurationCycles: core.ClockHz / 4} }

func TestAStuckRolloutIsCutShortButOutlastsAHang(t *testing.T) {
	s := search(t, func(setup core.Setup) (core.Machine, error) {
		m, err := testgame.Game().Open(setup)
		return stuck{m}, err
	}, 0, 1<<30)
	r := &rollout{walk: &walk{}, from: s.cells[0].best, frames: walkRolloutFrames}
	require.NoError(t, r.run(t.Context(), s.workers[0]))
	const longestHangFrames = 30 * 4
	assert.Greater(t, r.playedFrames, longestHangFrames)
	assert.Less(t, r.playedFrames, walkRolloutFrames/2)
}
