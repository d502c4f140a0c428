package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/bisect"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

func (a *app) bisectCommands() []*cobra.Command {
	return []*cobra.Command{a.bisectCommand(), a.profileCommand()}
}

type bisectFlags struct {
	targetFlags
	bisect.Criterion
	good, bad, build, binary string
	difference, fixed, step  bool
	timeout                  time.Duration
	outDir                   string
	report                   reportFlag
}

func (a *app) bisectCommand() *cobra.Command {
	var flags bisectFlags
	cmd := &cobra.Command{
		Use:   "bisect FILE (--good REV --bad REV | IMAGE... | --step)",
		Short: "Find the first commit at which a recording fails",
		Long: `Find the first commit at which a recording fails.

Commits are built in a temporary worktree; your checkout is not touched. Those
that do not build, or time out, are skipped. In place of commits, give ready
images or programs, oldest first.

Bad means that the violation in the recording happens. If it holds none, bad
means any frame that differs from what the same input gives on the good end.

Exit 0: one commit is named. 1: skips leave several. 2: an end is not what it
was said to be, or bad usage. With --step the codes are git's: 0 good, 1 bad,
125 cannot be judged, 128 stop.`,
		Example: `  vblank bisect bug.vbr --good v1.0 --bad HEAD --build make --target build/game.elf
  vblank bisect bug.vbr --good v1.0 --bad HEAD --build "go build ./cmd/mygame"
  vblank bisect bug.vbr --bad v1.0 --good HEAD --fixed
  vblank bisect level-9.vbr nightly/*.elf --max-cycles 55000
  git bisect run vblank bisect bug.vbr --step`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.bisect(cmd.Context(), args[0], args[1:], flags)
		},
	}
	a.addFirmwareFlags(cmd, &flags.firmwareFlags)
	f := cmd.Flags()
	f.StringVar(&flags.good, "good", "", "a `REV` at which the recording passes")
	f.StringVar(&flags.bad, "bad", "", "a `REV` at which it fails (default HEAD)")
	f.StringVar(&flags.build, "build", "", "build each commit with this shell `CMD` (default from vblank.toml, or go build of this program)")
	f.StringVar(&flags.target, "target", "", "the `TARGET`: the image that the build makes, or the game to play")
	f.StringVar(&flags.binary, "binary", "", "the Go program `FILE` that the build makes (default the only one)")
	f.StringVar(&flags.Invariant, "invariant", "", "bad means that the invariant `NAME` fails")
	f.Var((*cycleLimit)(&flags.MaxCycles), "max-cycles", "bad means that a frame's work is over `N` cycles")
	f.BoolVar(&flags.difference, "difference", false, "bad means any difference, even if the recording holds a violation")
	f.BoolVar(&flags.fixed, "fixed", false, "find the commit that fixed the failure; the bad end is the older")
	f.BoolVar(&flags.step, "step", false, "judge one commit, for \"git bisect run\"")
	f.DurationVar(&flags.timeout, "timeout", 10*time.Minute, "skip a commit whose build or replay takes longer than `D`")
	f.StringVar(&flags.outDir, "out", defaultOutDir, "write the reference and the picture of the difference to `DIR`")
	addReportFlag(cmd, &flags.report)
	return cmd
}

func (f bisectFlags) check(images []string) error {
	switch hasGit := f.good != "" || f.bad != "" || f.build != "" || f.binary != "" || f.step; {
	case f.Invariant != "" && f.MaxCycles != 0, f.difference && !f.NeedsReference():
		return errors.New("choose one of --invariant, --max-cycles and --difference")
	case f.timeout <= 0:
		return errors.New("--timeout must be above 0")
	case len(images) > 0 && hasGit:
		return fmt.Errorf("%s would start a list of images, which takes no --good, --bad, --build, --binary or --step", images[0])
	case len(images) == 1:
		return errors.New("a list needs at least two images, oldest first")
	case len(images) == 0 && f.good == "" && !f.step:
		return errors.New("name a commit at which the recording passes with --good, or give a list of images")
	}
	return nil
}

// What "git bisect run" makes of an exit code, besides 0 and 1.
const (
	exitGitSkip = 125
	exitGitStop = 128
)

func (a *app) bisect(ctx context.Context, path string, images []string, flags bisectFlags) error {
	// Any of these would otherwise end the process with the worktree still there.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	err := a.openAndBisect(ctx, path, images, flags)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if end, ok := errors.AsType[*bisect.EndError](err); ok {
		a.sayLog(end.Trial.Log)
		err = withEndHint(end)
	}
	return err
}

// isGitStep reads the raw arguments, since the flags may not have parsed.
func isGitStep(args []string) bool {
	return slices.Contains(args, "--step") || slices.Contains(args, "--step=true")
}

func (a *app) openAndBisect(ctx context.Context, path string, images []string, flags bisectFlags) error {
	if err := cmp.Or(flags.check(images), refuseToOverwrite(string(flags.report), append(images, path)...)); err != nil {
		return err
	}
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	job := a.bisectJob(r, flags)
	if len(images) == 0 {
		return a.bisectCommits(ctx, job, flags)
	}
	files, err := bisect.NewFiles(images, flags.fixed)
	if err != nil {
		return err
	}
	return a.search(ctx, job, files, len(images)-1, "image", flags)
}

func (a *app) bisectJob(r *replay.Recording, flags bisectFlags) bisect.Job {
	job := bisect.Job{Recording: r, Criterion: flags.Criterion, Game: r.Setup.String(), Timeout: flags.timeout, Progress: a.sayTrial}
	if flags.NeedsReference() && !flags.difference && len(r.Violations) > 0 {
		job.Criterion.Invariant = r.Violations[0].Name
	}
	if a.namesGame(flags.target, r) {
		job.Game = flags.target
	}
	recorded := r.Setup
	if !recorded.IsFirmware() { // a game's input can be played on its twin in firmware
		recorded.Options = nil
	}
	job.LoadImage = func(path string) (core.Opener, error) {
		setup, err := a.firmwareSetup(path, flags.firmwareFlags, recorded)
		// Another invariant may read a variable that an old commit lacks.
		setup.Options = maps.Clone(setup.Options)
		maps.DeleteFunc(setup.Options, func(key, _ string) bool {
			name, isInvariant := strings.CutPrefix(key, "invariants.")
			return isInvariant && name != job.Criterion.Invariant
		})
		return func(core.Setup) (core.Machine, error) { return a.open(setup) }, err
	}
	return job
}

func (a *app) bisectCommits(ctx context.Context, job bisect.Job, flags bisectFlags) error {
	recipe, err := a.recipe(job.Recording, flags)
	if err != nil {
		return err
	}
	good, bad := flags.good, cmp.Or(flags.bad, "HEAD")
	if flags.step {
		if good, bad, err = stepRevisions(ctx, job.Criterion, flags); err != nil {
			return err
		}
	}
	commits, err := bisect.OpenCommits(ctx, recipe, good, bad, flags.fixed)
	if err != nil {
		return err
	}
	defer func() {
		if err := commits.Close(); err != nil {
			a.warn("the temporary worktree may be left: %s", err)
		}
	}()
	if flags.step {
		return a.step(ctx, job, commits, flags.fixed)
	}
	suspects, err := commits.Count(ctx)
	if err != nil {
		return err
	}
	return a.search(ctx, job, commits, suspects, "commit", flags)
}

func stepRevisions(ctx context.Context, criterion bisect.Criterion, flags bisectFlags) (good, tested string, err error) {
	tested, good = bisect.UnderTest(ctx, ".", flags.fixed)
	if good = cmp.Or(flags.good, good); good == "" && criterion.NeedsReference() {
		return "", "", errors.New("no commit is marked good, so there is no reference; name one with --good")
	}
	return cmp.Or(good, tested), tested, nil
}

func (a *app) step(ctx context.Context, job bisect.Job, commits *bisect.Commits, fixed bool) error {
	trial, err := bisect.Step(ctx, job, commits)
	if err != nil {
		return err
	}
	code := foundIf((trial.Verdict == bisect.Bad) != fixed) // to git, 1 is the newer state
	if trial.Verdict == bisect.Skipped {
		a.sayLog(trial.Log)
		code = exitGitSkip
	}
	return a.finish(trialJSONOf(trial), code)
}
