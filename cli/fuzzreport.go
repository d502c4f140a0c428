package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/report"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/replay"
)

type fuzzJSON struct {
	summary.Summary
	Frames       int64         `json:"frames"`
	Seed         uint64        `json:"seed"`
	Findings     []findingJSON `json:"findings"`
	Known        []findingJSON `json:"known_failures"`
	GoalsReached []string      `json:"goals_reached"`
	GoalsMissed  []string      `json:"goals_missed"`
	Seeds        []string      `json:"seeds"`
	Interrupted  bool          `json:"interrupted"`
}

type findingJSON struct {
	Name      string `json:"name"`
	Recording string `json:"recording"`
	Frames    int    `json:"frames"`
	Message   string `json:"message"`
	Reproduce string `json:"reproduce"`
}

// A fuzzReport tells of findings as they come, and sums up at the end.
type fuzzReport struct {
	*fuzzCommand
	options fuzz.Options
	target  string
	bar     console.Progress
	started time.Time
	warned  int
	cases   []report.Case // of the findings
	result  fuzzJSON
}

func (c *fuzzCommand) newReport(options fuzz.Options) (r *fuzzReport, err error) {
	r = &fuzzReport{fuzzCommand: c, options: options, target: cmp.Or(c.Target, c.project.TargetPath()), started: time.Now()}
	r.result = fuzzJSON{Summary: summary.Summary{Command: "fuzz"}, Seed: options.Setup.Seed, Findings: []findingJSON{}, Known: []findingJSON{}}
	if c.shard.given() {
		job := fmt.Sprintf("seed %d for %d frames or %v", c.seed, options.Frames, options.Time)
		job = strings.Join(append([]string{job}, c.againstArgs()...), " ")
		r.result.Shards, err = c.shardsOf(c.shard, c.Target, job)
	}
	r.bar = c.StartProgress("fuzzing", cmp.Or(options.Frames, -1))
	return r, err
}

func (r *fuzzReport) update(result *fuzz.Result) {
	for ; r.warned < len(result.Skipped); r.warned++ {
		r.bar.Clear()
		r.Warn("skipped %v", result.Skipped[r.warned])
	}
	for _, finding := range result.Findings[len(r.result.Cases):] {
		r.bar.Clear()
		r.add(finding)
	}
	status := fmt.Sprintf("%v, %s, %s", time.Since(r.started).Round(time.Second), console.Count(result.Situations, "situation"), console.Count(len(r.result.Findings), "finding"))
	if goals := len(result.GoalsReached) + len(result.GoalsMissed); goals > 0 {
		status += fmt.Sprintf(", %d/%d goals", len(result.GoalsReached), goals)
	}
	r.bar.Describe(status)
	r.bar.Set(result.Frames)
}

// add names a finding's case by its invariant, so that shards which find the same merge into one.
func (r *fuzzReport) add(f fuzz.Finding) {
	path := filepath.ToSlash(f.Path)
	c := summary.Case{Name: f.Name, Status: summary.Passed, Frames: f.Runs.Frames(), Violations: f.Violations, Reproduce: r.reproduce(f)}
	entry := findingJSON{Name: f.Name, Recording: path, Frames: c.Frames, Message: f.Message, Reproduce: c.Reproduce}
	if f.Known {
		r.result.Known = append(r.result.Known, entry)
		r.Say("known %s: %s", path, f.Violation)
	} else {
		r.result.Findings, c.Status = append(r.result.Findings, entry), summary.Failed
		for _, v := range f.Violations {
			c.Failures = append(c.Failures, v.String())
		}
		c.Say(r.Console)
	}
	r.result.Add(c)
	r.cases = append(r.cases, report.Case{Case: c, Open: r.openFor, Recording: func() (*replay.Recording, error) { return replay.Open(f.Path) }})
}

// openFor opens the fuzzed machine with a recording's seed and EEPROM.
func (r *fuzzReport) openFor(recorded core.Setup) (core.Machine, error) {
	setup := r.options.Setup
	setup.Seed, setup.EEPROM = recorded.Seed, recorded.EEPROM
	return r.options.Open(setup)
}

func (r *fuzzReport) reproduce(f fuzz.Finding) string {
	if r.against == "" && !f.Known {
		return r.CommandLine("replay", console.Operand(f.Path)) // it carries its target
	}
	command := "replay"
	if r.against != "" {
		command = "compare"
	}
	target := r.targetFlags
	target.Target = r.target
	return r.CommandLine(slices.Concat([]string{command, console.Operand(f.Path)}, target.args(), r.againstArgs())...)
}

func (r *fuzzReport) conclude(result *fuzz.Result, interrupted bool) error {
	out := &r.result
	if result.Frames == 0 && len(out.Findings) == 0 {
		return errors.New("stopped before any frame was explored")
	}
	out.Frames, out.Seeds, out.Interrupted = result.Frames, console.OrEmpty(result.Seeds), interrupted
	out.GoalsReached, out.GoalsMissed = console.OrEmpty(result.GoalsReached), console.OrEmpty(result.GoalsMissed)
	if len(out.Findings) == 0 {
		// Without a case, CI systems take a clean run for one that did not happen.
		name := fmt.Sprintf("%s, seed %d", r.options.Setup, out.Seed)
		out.Add(summary.Case{Name: name, Status: summary.Passed, Frames: int(min(result.Frames, 1<<31-1)), Violations: []core.Violation{}})
	}
	lines := r.lines(result)
	for _, line := range lines {
		r.Say("%s", line)
	}
	page := report.Report{Title: r.CommandLine("fuzz", r.target), Totals: lines[0], Remarks: lines[1:], Cases: r.cases}
	if err := errors.Join(r.write(&out.Summary), r.writeReport(r.report, page)); err != nil {
		return err
	}
	return r.Finish(out, console.FoundIf(len(out.Findings) > 0))
}

func (r *fuzzReport) lines(result *fuzz.Result) []string {
	took := time.Since(r.started).Round(100 * time.Millisecond)
	lines := []string{fmt.Sprintf("explored %d frames of %s in %v: %s", result.Frames, r.options.Setup, took, console.Count(len(r.result.Findings), "new finding"))}
	if goals := len(result.GoalsReached) + len(result.GoalsMissed); goals > 0 {
		lines = append(lines, fmt.Sprintf("reached %d of %s", len(result.GoalsReached), console.Count(goals, "goal")))
	}
	if len(result.GoalsMissed) > 0 {
		lines = append(lines, "never reached: "+strings.Join(result.GoalsMissed, ", "))
	}
	lines = append(lines, fmt.Sprintf("kept %s in %s", console.Count(len(result.Seeds), "new seed"), filepath.Join(r.options.Out, "corpus")))
	if r.result.Interrupted {
		lines = append(lines, "interrupted; the same command goes on from here")
	}
	return lines
}
