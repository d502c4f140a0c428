package viewer

import (
	"bytes"
	"errors"
	"time"

	"github.com/vblank/vblank/cli/internal/viewer/tape"
	"github.com/vblank/vblank/core"
)

const (
	// flushEvery bounds what a killed process loses.
	flushEvery = 400 * time.Millisecond
	// maxLag is how much lost time is made up. Past it the game slows down, which is kinder than a burst.
	maxLag = 100 * time.Millisecond
	// Quicker frames are played in batches, of which the last is shown.
	showEvery = 8 * time.Millisecond
	// Variables and progress are for reading, which is slower than seeing.
	reportEvery = 100 * time.Millisecond
	indexSlice  = 4 * time.Millisecond
)

func (s *session) indexing() bool { return s.tape.Indexed() < s.tape.Frames() }

// nextWork says when work should be called again, if ever.
func (s *session) nextWork(now time.Time) (wait time.Duration, busy bool) {
	if s.running && !s.indexing() {
		return min(max(s.due.Sub(now), showEvery-now.Sub(s.shownAt)), flushEvery), true
	}
	return 0, s.indexing() || s.stale || s.unflushed
}

func (s *session) work(now time.Time) error {
	isReportDue := now.Sub(s.reportedAt) >= reportEvery
	s.index()
	err := errors.Join(s.playDue(now, isReportDue), s.showIfStale(), s.flush(now))
	if revision := s.tape.MarksRevision(); revision != s.sentMarks {
		s.sentMarks = revision
		s.send(message{Marks: s.tape.Marks(s.verdict.marks...), Findings: &s.verdict.findings})
	}
	current := status{s.tape.Frames(), s.tape.Indexed(), s.running, s.speedPercent, s.held.PowerCycle}
	isOnlyProgress := s.indexing() && s.sentStatus != status{} && current.Running == s.sentStatus.Running
	if current != s.sentStatus && (isReportDue || !isOnlyProgress) {
		s.sentStatus = current
		s.send(message{Status: &current})
		if !s.running {
			s.reportedAt = now
		}
	}
	return err
}

func (s *session) index() {
	if s.indexing() {
		s.tape.Index(indexSlice)
		s.stale = s.stale || s.awaitsIndex && s.frame < s.tape.Indexed()
	}
}

// playDue plays the frames whose time has come, and shows the last.
func (s *session) playDue(now time.Time, inspect bool) (err error) {
	if earliest := now.Add(-maxLag); s.due.Before(earliest) {
		s.due = earliest
	}
	var last tape.View
	var tones []tone
	for s.running && !s.due.After(now) && (s.tape.Recording() || s.frame+1 < s.tape.Indexed()) {
		// At another speed a wave would change its pitch, so the frames' pitches are played instead.
		last, err = s.advance(tape.Wants{Variables: inspect, Samples: s.speedPercent == 100})
		if err != nil {
			return err
		}
		// A frame of no length must not keep this loop from ending.
		length := max(time.Duration(last.Actual.DurationCycles)*time.Second/core.ClockHz*100/time.Duration(s.speedPercent), 100*time.Microsecond)
		s.due = s.due.Add(length)
		tones = append(tones, toneOf(last, length))
	}
	if len(tones) > 0 {
		s.send(message{Still: stillOf(last, tones)})
		s.shownAt = now
		s.awaitsIndex = false
		if inspect {
			s.reportedAt = now
		}
	}
	return nil
}

// advance goes to the next frame: the tape's, or at its end a new one. It
// pauses when the tape runs out, so that watching never slips into playing, and
// when an invariant first fails.
func (s *session) advance(wants tape.Wants) (tape.View, error) {
	live := s.isLive()
	s.frame++
	if !live {
		if s.atEnd() {
			s.pause()
		}
		return s.tape.View(s.frame, wants)
	}
	in := s.held
	in.Buttons |= s.tapped
	s.held.PowerCycle = false
	s.tapped = 0
	s.unflushed = true
	view, violations, err := s.tape.Append(in, wants)
	if len(violations) > 0 {
		s.pause()
	}
	return view, err
}

func (s *session) showIfStale() error {
	stale := s.stale && !s.running && s.frame >= 0
	s.stale = false
	if !stale {
		return nil
	}
	view, err := s.tape.View(s.frame, tape.Wants{Variables: true})
	if err == nil {
		s.awaitsIndex = view.Actual == nil
		s.send(message{Still: stillOf(view, nil)})
	}
	return err
}

func (s *session) flush(now time.Time) error {
	if !s.unflushed || s.running && now.Sub(s.flushedAt) < flushEvery {
		return nil
	}
	s.unflushed = false
	s.flushedAt = now
	return errors.Join(s.tape.Flush(), s.keepSaves())
}

// keepSaves hands on what the game has saved, if that has changed.
func (s *session) keepSaves() error {
	if s.keep == nil {
		return nil
	}
	saves := s.tape.Saves()
	if bytes.Equal(saves.EEPROM, s.kept.EEPROM) && bytes.Equal(saves.Flash, s.kept.Flash) {
		return nil
	}
	s.kept = saves
	return s.keep(saves)
}
