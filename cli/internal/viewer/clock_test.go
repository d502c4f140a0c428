package viewer

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/cli/internal/viewer/tape"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
)

// timed is a session that is recording, under a clock of the test's own.
type timed struct {
	*session
	t      *testing.T
	now    time.Time
	stills []still
}

func newTimed(t *testing.T, frameLength time.Duration) *timed {
	game := testgame.Game()
	game.Board.FrameCycles = int(frameLength * core.ClockHz / time.Second)
	played, err := tape.New(core.ParseSetup("dot:unclamped"), game.Open)
	require.NoError(t, err)
	require.NoError(t, played.Record(filepath.Join(t.TempDir(), "play.vbr"), 0))
	t.Cleanup(func() {
		_, err := played.Finish()
		require.NoError(t, err)
	})
	s := &timed{t: t}
	s.session = newSession(played, "", func(m message) {
		if m.Still != nil {
			s.stills = append(s.stills, *m.Still)
		}
	})
	s.resume()
	return s
}

func (s *timed) resume() {
	s.run()
	s.now = s.due
}

// pass works as the loop does, for so long.
func (s *timed) pass(length time.Duration) {
	for end := s.now.Add(length); s.now.Before(end); {
		require.NoError(s.t, s.work(s.now))
		wait, busy := s.nextWork(s.now)
		if !busy {
			return
		}
		s.now = s.now.Add(wait)
	}
}

func TestFramesOfAnyLengthRunInRealTime(t *testing.T) {
	for _, length := range []time.Duration{2 * time.Millisecond, 20 * time.Millisecond, 250 * time.Millisecond, time.Second} {
		t.Run(fmt.Sprint(length), func(t *testing.T) {
			s := newTimed(t, length)
			s.pass(3 * time.Second)
			assert.InDelta(t, int(3*time.Second/length), s.tape.Frames(), float64(showEvery/length))
			assert.LessOrEqual(t, len(s.stills), int(3*time.Second/showEvery))

			tones := 0
			for _, still := range s.stills {
				tones += len(still.Tones)
			}
			assert.Equal(t, s.tape.Frames(), tones, "a frame that is not shown is still heard")
		})
	}
}

func TestAStallIsNotMadeUpInABurst(t *testing.T) {
	s := newTimed(t, 20*time.Millisecond)
	require.NoError(t, s.work(s.now.Add(time.Minute)))
	assert.Equal(t, 6, s.tape.Frames())
}

func TestTheJournalIsNeverASecondBehind(t *testing.T) {
	s := newTimed(t, 20*time.Millisecond)
	for range 30 {
		s.pass(100 * time.Millisecond)
		assert.Less(t, s.tape.Frames()-read(t, s.tape.JournalPath()).Frames(), 50)
	}
}

func TestATapBetweenTwoFramesIsSeenOnce(t *testing.T) {
	s := newTimed(t, 200*time.Millisecond)
	s.hold(input{Buttons: testgame.Fire})
	s.hold(input{})
	s.pass(400 * time.Millisecond)
	assert.Equal(t, []core.Buttons{testgame.Fire, 0}, s.tape.Lanes(0, 2, 2).Buttons)
}

func TestAViolationPausesOnItsFrame(t *testing.T) {
	s := newTimed(t, 2*time.Millisecond)
	s.hold(holding(testgame.Right).Input)
	s.pass(time.Second)
	last := s.stills[len(s.stills)-1]
	assert.False(t, s.running)
	assert.Equal(t, testgame.WallFrame, last.Frame)
	assert.Equal(t, "on-screen", last.Violations[0].Name)
	assert.NotEmpty(t, last.Variables)
}

func TestWatchingAfterARewindStopsAtTheEndAndDropsNothing(t *testing.T) {
	s := newTimed(t, 20*time.Millisecond)
	s.pass(time.Second)
	s.seek(10)
	s.resume()
	s.pass(5 * time.Second)
	assert.False(t, s.running)
	assert.Equal(t, []int{49, 50}, []int{s.frame, s.tape.Frames()})
}

func TestAPowerCycleWaitsForTheNextFrameAndARewindClearsIt(t *testing.T) {
	s := newTimed(t, 20*time.Millisecond)
	v := viewer{session: s.session}
	s.pass(100 * time.Millisecond)
	s.pause()
	require.NoError(t, v.obey(command{Do: "power-cycle"}))
	s.pass(time.Second)
	assert.True(t, s.sentStatus.PowerCycle)

	s.seek(2)
	s.pass(time.Second)
	assert.False(t, s.sentStatus.PowerCycle)
	require.NoError(t, v.takeOver(command{}))
	require.NoError(t, s.step(1))
	assert.False(t, s.tape.InputAt(3).PowerCycle)
}
