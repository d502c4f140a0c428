package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz/internal/distinct"
	"github.com/vblank/vblank/fuzz/internal/explore"
	"github.com/vblank/vblank/fuzz/internal/shrink"
)

// maxPlacesEach bounds the new findings of one invariant. A damaged stack can
// fail in any function, and each finding takes long to shrink.
const maxPlacesEach = 8

// keep turns the failures that no finding shows yet into findings.
func (c *campaign) keep(ctx context.Context, failures []explore.Failure, shrinkFrames int64) error {
	for _, failure := range failures {
		if c.hasFoundEnough() {
			break
		}
		if c.isShown(failure.Violation) {
			if err := c.preferPlain(ctx, failure, shrinkFrames); err != nil {
				return err
			}
			continue
		}
		places := c.countNewFindings(failure.Name)
		if places == maxPlacesEach {
			if !slices.Contains(c.Crowded, failure.Name) {
				c.Crowded = append(c.Crowded, failure.Name)
			}
			continue
		}
		// Further places are often the same bug a line later, and must not use up the search's time.
		finding, err := c.refine(ctx, failure, shrinkFrames/int64(1+places))
		if err != nil {
			return err
		}
		c.Findings = append(c.Findings, finding)
	}
	c.report()
	return nil
}

// preferPlain replaces a finding that needs sets or a used EEPROM with one that any player can meet.
func (c *campaign) preferPlain(ctx context.Context, failure explore.Failure, shrinkFrames int64) error {
	i := slices.IndexFunc(c.Findings, func(f Finding) bool { return len(f.Needs) > 0 && failure.Same(f.Violation) })
	if i < 0 || len(c.needsOf(failure.Play)) > 0 {
		return nil
	}
	staged := c.Findings[i]
	plain, err := c.refine(ctx, failure, shrinkFrames)
	if err != nil {
		return err
	}
	c.Findings[i] = plain
	if slices.ContainsFunc(staged.Violations, func(v core.Violation) bool { return !c.isShown(v) }) {
		c.Findings = append(c.Findings, staged) // which alone shows another failure
		return nil
	}
	return c.discard(staged.Path)
}

func (c *campaign) needsOf(play explore.Play) []string {
	if !c.startsErased {
		return play.Runs.Changes()
	}
	return append(eepromLines(play.Setup.EEPROM), play.Runs.Changes()...)
}

func (c *campaign) isShown(v core.Violation) bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return distinct.Contains(f.Violations, v) })
}

func (c *campaign) countNewFindings(invariant string) (count int) {
	for _, f := range c.Findings {
		if f.Name == invariant && !f.Known {
			count++
		}
	}
	return count
}

// refine shrinks and saves a failure. The long form is saved first, in case the
// process is killed meanwhile.
func (c *campaign) refine(ctx context.Context, failure explore.Failure, shrinkFrames int64) (Finding, error) {
	longPath, err := c.save(failure.Name, failure.Play)
	if err != nil {
		return Finding{}, err
	}
	finding, err := c.shrink(ctx, failure, shrinkFrames)
	if err != nil {
		return Finding{}, err
	}
	if finding.Path, err = c.save(failure.Name, explore.Play{Setup: finding.Setup, Runs: finding.Runs}); err != nil || finding.Path == longPath {
		return finding, err
	}
	return finding, c.discard(longPath)
}

func (c *campaign) save(invariant string, play explore.Play) (path string, err error) {
	path, created, err := c.out.saveFinding(invariant, play)
	c.made[path] = c.made[path] || created
	return path, err
}

// discard leaves the files of other runs alone.
func (c *campaign) discard(path string) error {
	if !c.made[path] {
		return nil
	}
	return remove(path)
}

// shrink returns a failure as a finding that a new machine has confirmed.
func (c *campaign) shrink(ctx context.Context, failure explore.Failure, shrinkFrames int64) (Finding, error) {
	m, err := c.options.Open(failure.Setup)
	if err != nil {
		return Finding{}, err
	}
	runs, outOfBudget, err := shrink.Shrink(ctx, m, failure.Runs, failure.Violation, shrinkFrames)
	if err != nil {
		return Finding{}, fmt.Errorf("%s was seen from a snapshot, so the machine is not deterministic: %w", failure.Name, err)
	}
	play := explore.Play{Setup: failure.Setup, Runs: runs}
	if c.startsErased && shrinkFrames > 0 {
		if play, err = c.eraseNeedless(ctx, play, failure.Violation, shrinkFrames); err != nil {
			return Finding{}, err
		}
	}
	finding, err := c.replay(play)
	if err != nil {
		return Finding{}, err
	}
	i := slices.IndexFunc(finding.Violations, failure.Same)
	if i < 0 {
		return Finding{}, fmt.Errorf("%s fails from a snapshot but not from power-on, so the machine is not deterministic", failure.Name)
	}
	finding.Violation = finding.Violations[i]
	finding.Needs = c.needsOf(play)
	finding.OutOfBudget = outOfBudget && shrinkFrames > 0 // an earlier run's finding is given none
	return finding, nil
}

// replay plays on a new machine, and returns a finding with only its setup, runs and violations.
func (c *campaign) replay(play explore.Play) (Finding, error) {
	m, err := c.options.Open(play.Setup)
	if err != nil {
		return Finding{}, err
	}
	finding := Finding{Setup: m.Setup(), Runs: play.Runs}
	for in := range play.Runs.Inputs() {
		finding.Violations = distinct.Append(finding.Violations, m.Step(in).Violations)
	}
	return finding, nil
}
