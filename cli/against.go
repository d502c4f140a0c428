package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/project"
)

// againstFlags name a second machine, to run in lockstep with the first.
type againstFlags struct {
	against   string
	alignment fuzz.Alignment
}

func (a *app) addAgainstFlags(cmd *cobra.Command, flags *againstFlags) {
	cmd.Flags().StringVar(&flags.against, "against", "", "run this `TARGET` in lockstep, and fail where it differs")
	_ = cmd.RegisterFlagCompletionFunc("against", a.completeTargets) // fails only on an unknown flag
	cmd.Flags().IntVar(&flags.alignment.OffsetFrames, "offset", 0, "the second target takes `N` more frames to start")
	cmd.Flags().IntVar(&flags.alignment.LatencyFrames, "latency", 0, "the second target shows each picture `N` frames later")
	cmd.Flags().BoolVar(&flags.alignment.IgnoreSound, "no-sound", false, "compare the two targets' pictures only")
}

// againstArgs returns the flags again, for a command that reproduces a result.
func (f againstFlags) againstArgs() (args []string) {
	if f.against != "" {
		args = append(args, "--against", f.against)
	}
	if f.alignment.OffsetFrames != 0 {
		args = append(args, "--offset", strconv.Itoa(f.alignment.OffsetFrames))
	}
	if f.alignment.LatencyFrames != 0 {
		args = append(args, "--latency", strconv.Itoa(f.alignment.LatencyFrames))
	}
	if f.alignment.IgnoreSound {
		args = append(args, "--no-sound")
	}
	return args
}

// pair returns an opener that puts the --against target, if there is one, in
// lockstep with each machine of the first.
func (f againstFlags) pair(p *project.Project, openFirst core.Opener, choice project.Choice) (core.Opener, error) {
	if f.against == "" && f.alignment != (fuzz.Alignment{}) {
		return nil, errors.New("--offset, --latency and --no-sound need --against")
	}
	if f.against == "" {
		return openFirst, nil
	}
	choice.Target = f.against
	return p.Against(openFirst, choice, f.alignment)
}
