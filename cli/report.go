package cli

import (
	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/report"
)

// reportFlag is the value of --report.
type reportFlag string

func addReportFlag(cmd *cobra.Command, flag *reportFlag) {
	cmd.Flags().StringVar((*string)(flag), "report", "", "write a self-contained HTML report to `FILE`")
}

// writeReport saves a report, if one was asked for.
func (a *app) writeReport(path reportFlag, r report.Report) error {
	if path == "" {
		return nil
	}
	if err := r.Write(string(path)); err != nil {
		return err
	}
	a.Say("report: %s", path)
	return nil
}
