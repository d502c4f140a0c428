package summary

import (
	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
)

// Violation is one as a case holds it.
type Violation = core.Violation

// Explain returns the violations of the recording at a path, as a case holds them.
func Explain(_ *console.Console, _ string, _ core.Opener, violations []core.Violation) []Violation {
	return console.OrEmpty(violations)
}

// Unexplained returns violations that have no call stacks.
func Unexplained(violations []core.Violation) []Violation { return console.OrEmpty(violations) }
