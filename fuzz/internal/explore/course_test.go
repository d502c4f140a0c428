package explore

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/feedback"
	"github.com/vblank/vblank/internal/testgame"
)

// A course is a machine that stands in for a platform game: two levels of pits, whose
// map is in flash. It has no branches to guide a search, but has hints. A fall ends the game.
type course struct {
	core.Machine
	feedback.Port
	runner runner
	reads  []uint16
}

type runner struct {
	X                      uint16
	Level, Airborne, Falls uint8
	Clock                  uint16
}

const (
	levelPixels = 600
	pitSpacing  = 50
	pitPixels   = 12
	jumpFrames  = 18
	levels      = 2
)

func openCourse(setup core.Setup) (core.Machine, error) {
	m, err := testgame.Game().Open(setup)
	c := &course{Machine: m}
	c.Port = feedback.NewPort(func() feedback.Source { return c })
	return c, err
}

func (c *course) Step(in core.Input) *core.Frame {
	const run, jump = 0, 1
	r := &c.runner
	r.Clock++
	switch {
	case r.Level == levels:
		return &core.Frame{Goals: []string{"finished"}}
	case r.Falls > 0:
	case r.Airborne > 0:
		r.Airborne--
		r.X++
	case r.X%pitSpacing >= pitSpacing-pitPixels:
		r.Falls++
	case r.X >= levelPixels:
		r.Level++
		r.X = 0
	case in.Buttons.Has(1 << jump):
		r.Airborne = jumpFrames
	case in.Buttons.Has(1 << run):
		r.X++
	}
	c.reads = append(c.reads, uint16(r.Level)<<8|r.X/256)
	return &core.Frame{}
}

func (c *course) Snapshot(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, c.runner)
	return dst
}

func (c *course) Restore(snapshot []byte) error {
	c.reads = nil
	return binary.Read(bytes.NewReader(snapshot), binary.LittleEndian, &c.runner)
}

func (c *course) Landmarks(dst []core.Landmark) []core.Landmark {
	r := c.runner
	progress := int(r.Level)*levelPixels + int(r.X)
	return append(dst, feedback.Landmark(feedback.Explored, int(r.Falls), progress/8, int64(progress/8-1000*int(r.Falls))))
}

func (*course) BranchesAfter(core.Landmark) []int { return nil }
func (*course) Maximized() []string               { return nil }
func (*course) AllBranches() []int                { return nil }
func (*course) SharedEEPROM() (int, int)          { return 0, 0 }
func (*course) StuckTestFrames() int64            { return 0 }
func (*course) IsFatal(string) bool               { return true }
func (c *course) FlashReads() []uint16            { return c.reads }
func TestHintsLeadThroughACourseOfPits(t *testing.T) {
	const seeds, limitFrames = 5, 300_000
	finished := 0
	for seed := range uint64(seeds) {
		s, err := New(Config{Open: openCourse, Setup: core.Setup{Seed: seed}, Workers: 1, MemoryBytes: 1 << 30})
		require.NoError(t, err)
		for s.Frames < limitFrames && !s.Reached("finished") {
			_, err := s.Round(t.Context(), limitFrames)
			require.NoError(t, err)
		}
		if s.Reached("finished") {
			finished++
		}
	}
	assert.Equal(t, seeds, finished)
}

func TestTheFrontierDoesNotDependOnTheWorkers(t *testing.T) {
	seeds := func(workers int) []Play {
		s, err := New(Config{Open: openCourse, Workers: workers, MemoryBytes: 200_000})
		require.NoError(t, err)
		for s.Frames < 50_000 {
			_, err := s.Round(t.Context(), maxRoundFrames)
			require.NoError(t, err)
		}
		return s.Seeds()
	}
	assert.Equal(t, seeds(1), seeds(3))
}

func TestEachStrategyCountsWhatItYields(t *testing.T) {
	s := search(t, openCourse, 20_000, 1<<30)
	var sum Yield
	for _, y := range s.Stats().Strategies {
		sum.Frames += y.Frames
		sum.Cells += y.Cells
		sum.Discoveries += y.Discoveries
	}
	assert.Equal(t, Yield{Frames: s.Frames, Cells: s.Archive.Added - 1, Discoveries: len(s.Archive.Discoveries)}, sum)
}

func TestAnyStrategyCanBeSwitchedOff(t *testing.T) {
	for _, name := range []string{"frontier", "hints", "walks", "cells"} {
		s, err := New(Config{Open: openCourse, Workers: 1, MemoryBytes: 1 << 30, Without: name})
		require.NoError(t, err)
		for s.Frames < 10_000 {
			_, err := s.Round(t.Context(), maxRoundFrames)
			require.NoError(t, err)
		}
		for _, y := range s.Stats().Strategies {
			assert.Equal(t, y.Name == name, y.Frames <= minRoundFrames, "%s without %s", y.Name, name)
		}
	}
}
