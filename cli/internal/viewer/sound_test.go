package viewer

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/needs"
	"github.com/vblank/vblank/internal/testgame"
)

// speaker is an audio device of the test's own: a PulseAudio server that plays into a pipe.
type speaker struct {
	// environment makes a program play on it.
	environment string
	// pitches has the pitch of each stretch of sound, which is 0 for silence. It is nil without PulseAudio.
	pitches chan int
}

// stretchSamples is a twentieth of a second, so a pitch is right to within 20 Hz.
const stretchSamples = core.SampleRateHz / 20

func startSpeaker(t *testing.T) speaker {
	dir := t.TempDir()
	socket, pipe := filepath.Join(dir, "socket"), filepath.Join(dir, "pipe")
	s := speaker{environment: "PULSE_SERVER=unix:" + socket}
	if _, err := exec.LookPath("pulseaudio"); err != nil {
		return s // only the test of sound needs it
	}
	startProgram(t, "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm",
		"--load=module-pipe-sink format=s16le channels=1 rate=44100 use_system_clock_for_timing=yes file="+pipe,
		"--load=module-native-protocol-unix auth-anonymous=1 socket="+socket)
	untilFile(t, socket)
	sound, err := os.Open(pipe)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, sound.Close()) })
	s.pitches = make(chan int)
	go s.listen(sound)
	return s
}

func (s speaker) listen(sound io.Reader) {
	stretch := make([]int16, stretchSamples)
	for binary.Read(sound, binary.LittleEndian, stretch) == nil {
		select {
		case s.pitches <- pitchOf(stretch):
		default:
		}
	}
}

func pitchOf(samples []int16) int {
	const audible = 300
	rises, isHigh := 0, false
	for _, sample := range samples {
		if sample > audible && !isHigh {
			rises++
		}
		isHigh = sample > audible || isHigh && sample > -audible
	}
	return rises * core.SampleRateHz / len(samples)
}

func (s speaker) untilPitch(t *testing.T, hz int) {
	t.Helper()
	var heard []int
	for deadline := time.After(patience); len(heard) == 0 || math.Abs(float64(heard[len(heard)-1]-hz)) > 0.05*float64(hz); {
		select {
		case pitch := <-s.pitches:
			heard = slices.Compact(append(heard, pitch))
		case <-deadline:
			t.Fatalf("the device never played %d Hz, only %v", hz, heard)
		}
	}
}

// humming gives a machine a loudspeaker that makes 1,050 Hz, whatever its frames say.
type humming struct {
	core.Machine
	isHeard bool
}

func (m *humming) Listen(on bool) { m.isHeard = on }

func (m *humming) Samples() []int16 {
	if !m.isHeard {
		return nil
	}
	period := append(slices.Repeat([]int16{9000}, 21), slices.Repeat([]int16{-9000}, 21)...)
	return slices.Repeat(period, 21) // a fiftieth of a second
}

func hearTheGame(browser context.Context, t *testing.T, device speaker) {
	needs.Program(t, "pulseaudio")
	p := visit(browser, t, startPlay(t, Game{}).url)
	p.untilText("#start", "to start")
	p.hold(key{"KeyZ", "z"})
	p.press(enter)
	device.untilPitch(t, 441)
	p.press(key{"KeyM", "m"})
	device.untilPitch(t, 0)
	p.press(enter, key{"KeyM", "m"})

	openHumming := func(setup core.Setup) (core.Machine, error) {
		m, err := testgame.Open(setup)
		return &humming{Machine: m}, err
	}
	p = visit(browser, t, playOn(t, openHumming, Game{}).url)
	p.untilText("#start", "to start")
	p.press(enter)
	device.untilPitch(t, 1050)
}
