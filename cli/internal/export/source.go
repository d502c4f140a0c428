package export

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

type frameSource interface {
	Frame(n int) (*core.Frame, error)
}

func (q Request) clipOf(ctx context.Context, r *replay.Recording) (clip replay.Clip, err error) {
	clip = replay.Clip{First: q.From, Last: q.To}
	if q.Frame != LastFrame {
		clip = replay.Clip{First: q.Frame, Last: q.Frame}
	} else if q.To == LastFrame {
		clip.Last = r.Frames() - 1
	}
	if clip.First < 0 || clip.First > clip.Last || clip.Last >= r.Frames() {
		return clip, fmt.Errorf("%s has the frames 0 to %d; choose frames among those, in order", r.Name(), r.Frames()-1)
	}
	clip.Source, err = q.sourceOf(ctx, r, clip.Last)
	return clip, err
}

// sourceOf prefers the recorded frames, except for the sound of firmware, of
// which they hold only the pitches.
func (q Request) sourceOf(ctx context.Context, r *replay.Recording, last int) (frameSource, error) {
	recorded := !q.Replay && last < r.Golden().Frames()
	if recorded && (q.format() != ".wav" || !r.Setup.IsFirmware()) {
		return interruptible{ctx.Err, r.Golden()}, nil
	}
	m, err := q.Open(r.Setup)
	switch {
	case err != nil && recorded:
		q.Warn("the sound is only the recorded pitches, since the firmware cannot be replayed: %v", err)
		return interruptible{ctx.Err, r.Golden()}, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", r.Name(), err)
	}
	source := interruptible{ctx.Err, replay.NewPlayer(r, m)}
	if speaker, ok := m.(core.Speaker); ok {
		return audible{source, speaker}, nil
	}
	return source, nil
}

// An interruptible is a source that fails once the user has interrupted.
type interruptible struct {
	interrupted func() error
	source      frameSource
}

func (s interruptible) Frame(n int) (*core.Frame, error) {
	const strideFrames = 256 // of a long seek, between two looks
	for s.interrupted() == nil {
		player, replays := s.source.(*replay.Player)
		if !replays || n <= player.Position()+strideFrames {
			return s.source.Frame(n)
		}
		if err := player.SeekTo(player.Position() + strideFrames); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("interrupted")
}

// An audible is a source whose sound comes from a speaker.
type audible struct {
	frameSource
	core.Speaker
}
