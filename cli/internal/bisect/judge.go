package bisect

import (
	"context"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"

	"github.com/vblank/vblank/cli/internal/framehash"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/replay"
)

type digest [sha256.Size]byte

// judge tries versions. Unless it is given a reference, the first that it replays makes that.
type judge struct {
	Job
	history   History
	reference *replay.Recording
	trials    []*Trial
	byFile    map[digest]*Trial
}

func newJudge(job Job, history History) *judge {
	return &judge{Job: job, history: history, byFile: map[digest]*Trial{}}
}

// try makes a version and judges it. An error ends the search.
func (j *judge) try(ctx context.Context, v Version) (*Trial, error) {
	trial := &Trial{Version: v}
	err := j.makeAndReplay(ctx, trial)
	if ctx.Err() != nil {
		return trial, ctx.Err()
	}
	if broken, ok := errors.AsType[Broken](err); ok {
		trial.Verdict, trial.Reason, trial.Log = Skipped, broken.Reason, broken.Log
	} else if err != nil {
		return trial, err
	}
	j.trials = append(j.trials, trial)
	j.Progress(trial)
	return trial, nil
}

func (j *judge) makeAndReplay(ctx context.Context, trial *Trial) error {
	path, err := j.history.Make(ctx, trial.Version)
	if err != nil {
		return err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	sum := digest(sha256.Sum256(file))
	if same, ok := j.byFile[sum]; ok {
		v := trial.Version
		*trial = *same
		trial.Version, trial.SameAs = v, same.Name
		return nil
	}
	j.byFile[sum] = trial
	return within(ctx, j.Timeout, "replay", func(ctx context.Context) error {
		if err := j.load(ctx, trial, path, file); err != nil {
			return err
		}
		return j.replay(ctx, trial)
	})
}

func (j *judge) load(ctx context.Context, trial *Trial, path string, file []byte) (err error) {
	if isProgram(path) {
		trial.Open, err = j.askProgram(ctx, path)
		return err
	}
	if trial.Open, err = j.LoadImage(path); err != nil {
		return Broken{Reason: err.Error()}
	}
	trial.code = codeOf(file)
	return nil
}

func (j *judge) replay(ctx context.Context, trial *Trial) error {
	opened, err := trial.Open(j.Recording.Setup)
	if err != nil {
		return Broken{Reason: err.Error()}
	}
	m := &watched{Machine: opened, ctx: ctx}
	var result *golden.Result
	if j.reference != nil {
		result = golden.Compare(j.reference, m.open)
	} else if result, err = j.makeReference(m); err != nil {
		return err
	}
	if err := errors.Join(result.Err, ctx.Err()); err != nil {
		return Broken{Reason: err.Error()}
	}
	trial.Result, trial.play = result, m.play
	trial.Verdict, trial.Reason = j.Criterion.judge(result, m.Spec())
	return nil
}

// makeReference records the input on a machine. The recording's own frames will
// not do, since a bug report is usually made on the bad build.
func (j *judge) makeReference(m *watched) (result *golden.Result, err error) {
	j.reference, err = recordInMemory("reference", func(path string) (err error) {
		if m.copy, err = replay.Create(path, replay.HeaderOf(m)); err != nil {
			return err
		}
		if result = golden.Compare(j.Recording, m.open); result.Err != nil {
			return errors.Join(Broken{Reason: result.Err.Error()}, m.copy.Discard())
		}
		return errors.Join(m.err, m.copy.Note(j.Recording.Notes...), m.copy.Close())
	})
	if err == nil {
		result.Difference = nil
	}
	return result, err
}

// watched is a machine that can be cut short, and can record what it plays.
type watched struct {
	core.Machine
	ctx  context.Context
	copy *replay.Writer
	err  error
	play uint64
}

func (m *watched) open(core.Setup) (core.Machine, error) { return m, nil }

func (m *watched) Step(in core.Input) *core.Frame {
	frame := new(core.Frame) // once ctx is done, blank frames hurry the replay to its end
	if m.ctx.Err() == nil {
		frame = m.Machine.Step(in)
	}
	m.play = framehash.Add(m.play, frame)
	if m.copy != nil && m.err == nil {
		m.err = m.copy.Write(in, frame)
	}
	return frame
}

// recordInMemory returns the recording that record writes, and leaves no file.
func recordInMemory(name string, record func(path string) error) (*replay.Recording, error) {
	dir, err := os.MkdirTemp("", "vblank-record-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // litter is no reason to fail
	path := filepath.Join(dir, name+".vbr")
	if err := record(path); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return replay.Read(name, data)
}
