package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"os"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/profile"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/plaintext"
	"github.com/vblank/vblank/replay"
)

type profileFlags struct {
	targetFlags
	against, chart, pprof string
	frame                 *int
	top                   int
}

func (a *app) profileCommand() *cobra.Command {
	var flags profileFlags
	var frame int
	cmd := &cobra.Command{
		Use:   "profile FILE",
		Short: "Show each frame's work against the budget, and where it went",
		Long: `Show each frame's work against the budget, and where it went.

Firmware's cycles are counted, and the worst frame's are broken down by
function. A Go game's are estimated. The exit code is 1 if a frame overruns.`,
		Example: `  vblank profile level-9.vbr
  vblank profile level-9.vbr --target new.elf --against old.elf
  vblank profile level-9.vbr --pprof cycles.pprof && go tool pprof -top cycles.pprof`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRecordings,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("frame") {
				flags.frame = &frame
			}
			return a.profile(args[0], flags)
		},
	}
	a.addTargetFlags(cmd, &flags.targetFlags)
	cmd.Flags().StringVar(&flags.against, "against", "", "compare with this other `TARGET`, such as an older build")
	cmd.Flags().StringVar(&flags.chart, "chart", "", "write the chart to this PNG `FILE` (default in "+defaultOutDir+")")
	cmd.Flags().StringVar(&flags.pprof, "pprof", "", "write firmware's cycles to `FILE`, for go tool pprof")
	cmd.Flags().IntVar(&frame, "frame", 0, "break down frame `N` (default the worst)")
	cmd.Flags().IntVar(&flags.top, "top", 10, "list `N` functions")
	return cmd
}

func (f profileFlags) check(r *replay.Recording, projectTarget string) error {
	if f.frame != nil && (*f.frame < 0 || *f.frame >= r.Frames()) {
		return fmt.Errorf("--frame is %d, but %s has frames 0 to %d", *f.frame, r.Name(), r.Frames()-1)
	}
	if f.top < 0 {
		return errors.New("--top cannot be negative")
	}
	inputs := []string{r.Name(), f.target, f.against, projectTarget}
	return cmp.Or(refuseToOverwrite(f.chart, inputs...), refuseToOverwrite(f.pprof, inputs...))
}

func (a *app) profile(path string, flags profileFlags) error {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	flags.chart = cmp.Or(flags.chart, outPath(defaultOutDir, path, "-profile.png"))
	if err := flags.check(r, a.projectTarget()); err != nil {
		return err
	}
	report := profile.Report{Recording: path}
	if report.Build, err = a.measure(r, flags); err != nil {
		return err
	}
	if flags.against != "" {
		other := profileFlags{targetFlags: flags.targetFlags, frame: &report.Breakdown.Frame}
		other.target = flags.against
		if report.Baseline, err = a.measure(r, other); err != nil {
			return err
		}
	}
	a.sayProfile(report, flags.top)
	if err := a.saveProfile(report, flags); err != nil {
		return err
	}
	return a.finish(profileJSONOf(report, flags), foundIf(len(report.Overruns()) > 0))
}

func (a *app) measure(r *replay.Recording, flags profileFlags) (b profile.Build, err error) {
	bar := a.startProgress("measuring", int64(r.Frames()))
	defer bar.clear()
	open := a.opener(flags.targetFlags)
	if b.Profile, err = profile.Measure(r, open, func(frames int) { bar.set(int64(frames - 1)) }); err != nil {
		return b, err
	}
	if flags.pprof != "" && b.Basis == core.Estimated {
		return b, fmt.Errorf("--pprof needs firmware; the cycles of %s are an estimate for each whole frame", b.Name)
	}
	b.Name = cmp.Or(flags.target, b.Name)
	bar.describe("profiling")
	frame := cmp.Or(flags.frame, new(b.WorstFrame()))
	b.Breakdown, err = b.Explain(*frame, flags.pprof != "", func(frames int) { bar.set(int64(frames - 1)) })
	return b, err
}

func (a *app) saveProfile(report profile.Report, flags profileFlags) error {
	if err := atomicfile.Write(flags.chart, func(file *os.File) error { return png.Encode(file, report.Chart()) }); err != nil {
		return err
	}
	a.say("chart: %s", flags.chart)
	if flags.pprof == "" {
		return nil
	}
	if err := atomicfile.Write(flags.pprof, func(file *os.File) error { return report.Breakdown.WritePprof(file, report.Name) }); err != nil {
		return err
	}
	a.say("to explore: %s", plaintext.Command("go", "tool", "pprof", "-top", asOperand(flags.pprof)))
	return nil
}
