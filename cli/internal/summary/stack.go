package summary

import (
	"errors"
	"strings"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// Violation is one with its call stack, if it has one.
type Violation = debugger.Violation

// Explain replays the recording at a path to find the call stacks of its
// violations. If it cannot, it warns, and the violations stand without them.
func Explain(out *console.Console, path string, open core.Opener, violations []core.Violation) []Violation {
	explained := Unexplained(violations)
	if len(violations) == 0 || path == "" {
		return explained
	}
	r, err := replay.Recover(path)
	if err == nil {
		explained, err = debugger.Explain(r, open, violations)
		err = errors.Join(err, r.Close())
	}
	if err != nil {
		out.Warn("warning: no call stack for %s: %v", path, err)
	}
	return explained
}

// Unexplained returns violations without their call stacks.
func Unexplained(violations []core.Violation) []Violation {
	unexplained := make([]Violation, len(violations))
	for i, v := range violations {
		unexplained[i].Violation = v
	}
	return unexplained
}

// StackOf returns the call stack of the violation that one of the case's failures tells of.
func (c Case) StackOf(failure string) []string {
	for _, v := range c.Violations {
		if strings.HasSuffix(failure, v.String()) {
			return v.StackLines()
		}
	}
	return nil
}

// Findings returns the failures, each with its call stack, and then what explains a difference.
func (c Case) Findings() (lines []string) {
	for _, failure := range c.Failures {
		lines = append(lines, failure)
		for _, call := range c.StackOf(failure) {
			lines = append(lines, "    "+call)
		}
	}
	return append(lines, c.Explanation...)
}
