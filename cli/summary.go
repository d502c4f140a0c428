package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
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

// conclude writes a summary's files, prints its totals and gives its exit code.
func (f summaryFlags) conclude(out *console.Console, s *summary.Summary) error {
	if err := f.write(s); err != nil {
		return err
	}
	out.Say("%s", s.Totals())
	if s.Errors > 0 {
		return out.Finish(s, console.BadInput)
	}
	return out.Finish(s, console.FoundIf(s.Failed > 0))
}
