package golden

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/parallel"
	"github.com/vblank/vblank/replay"
)

// Verify replays the recordings on so many workers, or on every core if that is
// 0, and yields their results in order. A file that does not open has its own
// result, and stops no other.
func Verify(paths []string, open core.Opener, workers int) iter.Seq[*Result] {
	return parallel.Map(paths, workers, func(path string) *Result { return VerifyFile(path, open) })
}

// VerifyFile is [Rules.VerifyFile] under the default rules.
func VerifyFile(path string, open core.Opener) *Result {
	return Rules{}.VerifyFile(context.Background(), path, open)
}

// Compare is [Rules.Compare] under the default rules.
func Compare(r *replay.Recording, open core.Opener) *Result {
	return Rules{}.Compare(context.Background(), r, open)
}

// VerifyFile replays the recording at a path.
func (rules Rules) VerifyFile(ctx context.Context, path string, open core.Opener) *Result {
	r, err := replay.Open(path)
	if err != nil {
		return &Result{Path: path, Err: err}
	}
	result := rules.Compare(ctx, r, open)
	result.Err = errors.Join(result.Err, r.Close())
	return result
}

// Compare replays a recording to its end, checking each frame against the
// golden track and the machine's invariants.
func (rules Rules) Compare(ctx context.Context, r *replay.Recording, open core.Opener) *Result {
	result := &Result{
		Path: r.Name(), Rules: rules, CarriesImage: len(r.Setup.Image) > 0,
		Frames: r.Frames(), KnownFailures: r.KnownFailures,
	}
	m, err := open(r.Setup)
	if err != nil {
		result.Err = fmt.Errorf("%s: %w", r.Name(), err)
		return result
	}
	result.Target = m.Setup().String()
	c := comparison{
		Result: result, recording: r, machine: m, track: r.Golden(),
		pictures: pictureComparer{rules: rules}, sounds: newSoundComparer(rules.SoundToleranceFrames),
		state: stateComparer{selection: m.Setup().State, canReadClock: m.Setup().IsFirmware()},
	}
	result.Err = c.play(ctx)
	if result.Err == nil {
		result.Err = c.conclude()
	}
	return result
}

// comparison is a replay on its way to a result.
type comparison struct {
	*Result
	recording *replay.Recording
	machine   core.Machine
	track     *replay.GoldenTrack

	pictures pictureComparer
	sounds   soundComparer
	state    stateComparer
}

func (c *comparison) play(ctx context.Context) error {
	player := replay.NewPlayer(c.recording, c.machine)
	c.ComparedFrames = c.track.Frames()
	for n := range c.Frames {
		if err := ctx.Err(); err != nil {
			return err
		}
		actual, err := player.Next()
		if err != nil {
			return err
		}
		c.tally(n, actual)
		if n >= c.ComparedFrames {
			continue
		}
		expected, err := c.track.Frame(n)
		if err != nil {
			return err
		}
		c.pictures.compare(n, expected, actual)
		c.state.uptime.advance(player.Input(), expected)
		c.state.compare(n, expected.State, actual.State)
		if !c.Rules.IgnoreSound {
			c.sounds.add(expected.Sound, actual.Sound)
		}
	}
	return nil
}

func (r *Result) tally(n int, frame *core.Frame) {
	r.Violations = replay.AppendNew(r.Violations, frame.Violations)
	for _, goal := range frame.Goals {
		if i, found := slices.BinarySearch(r.Goals, goal); !found {
			r.Goals = slices.Insert(r.Goals, i, goal)
		}
	}
	if frame.Picture.Width > 0 && (frame.Work.Cycles > r.WorstWork.Cycles || r.WorstWork.Basis == "") {
		r.WorstWork = frame.Work
		r.WorstFrame = n
	}
	r.layout = frame.State.Layout
}

func (c *comparison) conclude() error {
	if err := c.concludeFrames(); err != nil {
		return err
	}
	for _, goal := range c.recording.Goals {
		if !slices.Contains(c.Goals, goal.Name) {
			c.Lost = append(c.Lost, "the goal "+goal.Name)
		}
	}
	if err := c.concludeState(); err != nil {
		return err
	}
	c.Unchecked = core.Unchecked(c.machine)
	c.Remarks = remarks(c.recording.Header, replay.HeaderOf(c.machine), c.Difference != nil)
	for _, v := range c.recording.Violations {
		c.Recorded = append(c.Recorded, Outcome{v, c.fateOf(v)})
	}
	c.Refusal = c.refusal()
	return nil
}

func (c *comparison) concludeFrames() error {
	c.sounds.finish()
	c.Differences = unionOf(c.pictures.runs, c.sounds.runs)
	c.Region = c.pictures.region
	c.soundDiffers = len(c.sounds.runs) > 0
	c.Difference = c.pictures.first
	if !c.soundDiffers || c.sounds.runs[0].From > c.Differences[0].From {
		return nil
	}
	if n := c.sounds.runs[0].From; c.Difference == nil || n < c.Difference.Frame {
		frame, err := c.track.Frame(n)
		if err != nil {
			return err
		}
		c.Difference = &Difference{Frame: n, Expected: frame.Picture.Clone(), Actual: frame.Picture.Clone()}
	}
	c.Difference.ExpectedSound = c.sounds.first[expectedSide]
	c.Difference.ActualSound = c.sounds.first[actualSide]
	return nil
}

func (c *comparison) concludeState() error {
	if c.state.Variables == 0 {
		return nil
	}
	c.State = new(c.state.StateComparison)
	if c.Difference == nil {
		return nil
	}
	recorded, err := c.state.surveyRecorded(c.track)
	if err != nil {
		return err
	}
	if !c.state.coversPlay(recorded) {
		c.State.sameFrames = 0
	}
	c.Lost = append(c.Lost, c.state.lostMilestones(recorded)...)
	return nil
}

func (c *comparison) fateOf(v core.Violation) Fate {
	switch {
	case c.Violated(v.Name):
		return Reproduced
	case !c.machine.Spec().Checks(v.Name):
		return Unchecked
	case !c.SamePlayBefore(v.Frame):
		return Diverged
	}
	return Gone
}
