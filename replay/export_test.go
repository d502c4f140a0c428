package replay_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-audio/wav"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay"
	"github.com/vblank/vblank/replay/replaytest"
)

func clipOf(t *testing.T, script string) replay.Clip {
	t.Helper()
	r := replaytest.Load(t, replaytest.Record(t, testgame.Open, "dot", script))
	return replay.Clip{Source: r.Golden(), Last: r.Frames() - 1}
}

func TestPBMHasLitPixelsWhite(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, replay.WritePBM(&file, core.Picture{Width: 8, Height: 2, Bits: []byte{0x80, 0x01}}))
	assert.Equal(t, "P4\n8 2\n\x7f\xfe", file.String())
}

func TestGIFRunsInRealTimeAndEndsOnTheLastPicture(t *testing.T) {
	clip := clipOf(t, "10 right|35|5 left adc0=900")
	var file bytes.Buffer
	require.NoError(t, clip.WriteGIF(&file, 2))
	animation, err := gif.DecodeAll(&file)
	require.NoError(t, err)

	screen, centiseconds := image.NewGray(image.Rect(0, 0, animation.Config.Width, animation.Config.Height)), 0
	for i, img := range animation.Image {
		draw.Draw(screen, img.Rect, img, img.Rect.Min, draw.Src)
		centiseconds += animation.Delay[i]
	}
	assert.Len(t, animation.Image, 15)
	assert.Equal(t, 100, centiseconds)

	last, err := clip.Source.Frame(clip.Last)
	require.NoError(t, err)
	require.Equal(t, image.Rect(0, 0, 2*testgame.Width, 2*testgame.Height), screen.Rect)
	for i, grey := range screen.Pix {
		require.Equal(t, last.Picture.Lit(i%screen.Stride/2, i/screen.Stride/2), grey == 255)
	}
}

func TestWAVHasTheLengthAndPitchOfThePlay(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "sound.wav"))
	require.NoError(t, err)
	require.NoError(t, clipOf(t, "50|50 fire").WriteWAV(file))
	require.NoError(t, file.Close())

	data, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	sound, err := wav.NewDecoder(bytes.NewReader(data)).FullPCMBuffer()
	require.NoError(t, err)
	require.Len(t, sound.Data, 2*44_100)
	assert.Equal(t, make([]int, 44_100), sound.Data[:44_100])
	falls := 0
	for i := 1; i < len(sound.Data); i++ {
		if sound.Data[i-1] > 0 && sound.Data[i] < 0 {
			falls++
		}
	}
	assert.Equal(t, 441, falls)
}
