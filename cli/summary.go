package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/internal/atomicfile"
)

// summaryFlags name the files that CI systems read.
type summaryFlags struct {
	junit, markdown string
}

func addSummaryFlags(cmd *cobra.Command, flags *summaryFlags) {
	cmd.Flags().StringVar(&flags.junit, "junit", "", "write JUnit XML to `FILE`")
	cmd.Flags().StringVar(&flags.markdown, "markdown", "", "write a Markdown summary to `FILE`")
}

func (f summaryFlags) write(s *summary.Summary) error {
	var junitErr, markdownErr error
	if f.junit != "" {
		text, err := s.JUnit()
		junitErr = cmp.Or(err, atomicfile.WriteBytes(f.junit, text))
	}
	if f.markdown != "" {
		markdownErr = atomicfile.WriteBytes(f.markdown, s.Markdown())
	}
	return errors.Join(junitErr, markdownErr)
}

// sayCase prints a case that did not pass, or passed with a known failure or a caveat.
func (a *app) sayCase(c summary.Case) {
	switch {
	case c.Status != summary.Passed:
		a.say("%s %s", strings.ToUpper(strings.TrimSuffix(string(c.Status), "ed")), c.Name)
		for _, line := range c.Details() {
			a.say("    %s", line)
		}
	case len(c.Violations) > 0:
		a.say("known %s: %s", c.Name, c.Violations[0])
	}
	if c.Caveat != "" {
		a.say("note %s: %s", c.Name, c.Caveat)
	}
}

// conclude writes a summary's files, prints its totals and gives its exit code.
func (a *app) conclude(s *summary.Summary, flags summaryFlags) error {
	if err := flags.write(s); err != nil {
		return err
	}
	a.say("%s", s.Totals())
	if s.Errors > 0 {
		return a.finish(s, exitBadInput)
	}
	return a.finish(s, foundIf(s.Failed > 0))
}
