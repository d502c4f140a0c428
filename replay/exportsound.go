package replay

import (
	"io"

	"github.com/go-audio/audio"
	"github.com/go-audio/wav"

	"github.com/vblank/vblank/core"
)

const (
	sampleRateHz  = core.SampleRateHz
	maxWAVSamples = 1<<30 - 1<<20 // two bytes each, within a signed 32-bit size
	amplitude     = 6000
)

// WriteWAV writes the clip's sound as 16-bit mono at 44.1 kHz. If the source is a
// [core.Speaker], or a [Player] of one, that is the speaker's wave. Otherwise it
// is square waves at the frames' pitches.
func (c Clip) WriteWAV(w io.WriteSeeker) error {
	const bitDepth, channels, formatPCM = 16, 1, 1
	encoder := wav.NewEncoder(w, sampleRateHz, bitDepth, channels, formatPCM)
	buffer := &audio.IntBuffer{Format: &audio.Format{NumChannels: channels, SampleRate: sampleRateHz}}
	samplesOf := new(synthesizer).play
	if speaker := c.speaker(); speaker != nil {
		speaker.Listen(true)
		defer speaker.Listen(false)
		samplesOf = func(*core.Frame) []int16 { return speaker.Samples() }
	}
	var cycles int64
	err := c.each(func(frame *core.Frame) error {
		cycles += int64(frame.DurationCycles)
		if cycles*sampleRateHz/core.ClockHz > maxWAVSamples {
			return pastLimit("a WAV file holds at most %d hours; export fewer frames", maxWAVSamples/sampleRateHz/3600)
		}
		buffer.Data = buffer.Data[:0]
		for _, sample := range samplesOf(frame) {
			buffer.Data = append(buffer.Data, int(sample))
		}
		return encoder.Write(buffer)
	})
	if err != nil {
		return err
	}
	return encoder.Close()
}

func (c Clip) speaker() core.Speaker {
	var source any = c.Source
	if player, ok := source.(*Player); ok {
		source = player.machine
	}
	speaker, _ := source.(core.Speaker)
	return speaker
}

// A synthesizer plays the pitches of one frame after another.
type synthesizer struct {
	first, second squareWave
	cycles, count int64 // so far
	samples       []int16
}

func (s *synthesizer) play(frame *core.Frame) []int16 {
	s.cycles += int64(frame.DurationCycles)
	s.samples = s.samples[:0]
	for ; s.count < s.cycles*sampleRateHz/core.ClockHz; s.count++ {
		s.samples = append(s.samples, s.first.next(frame.Sound.Hz)+s.second.next(frame.Sound.SecondHz))
	}
	return s.samples
}

// squareWave keeps its phase between frames, so that a held note has no clicks.
type squareWave struct {
	phase int // a period is sampleRateHz
}

func (s *squareWave) next(hz uint16) int16 {
	if hz == 0 || hz > sampleRateHz/2 {
		return 0
	}
	s.phase = (s.phase + int(hz)) % sampleRateHz
	if s.phase < sampleRateHz/2 {
		return amplitude
	}
	return -amplitude
}
