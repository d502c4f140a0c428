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
	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/project"
	"github.com/vblank/vblank/replay"
)

type bisectCommand struct {
	*app
	targetFlags
	bisect.Criterion
	good, bad, build, binary string
	difference, fixed, step  bool
	timeout                  time.Duration
	outDir                   string
	report                   reportFlag
}

func newBisectCommand(a *app) *cobra.Command {
	c := &bisectCommand{app: a}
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
			return c.run(cmd.Context(), args[0], args[1:])
		},
	}
	addFirmwareFlags(cmd, &c.targetFlags)
	f := cmd.Flags()
	f.StringVar(&c.good, "good", "", "a `REV` at which the recording passes")
	f.StringVar(&c.bad, "bad", "", "a `REV` at which it fails (default HEAD)")
	f.StringVar(&c.build, "build", "", "build each commit with this shell `CMD` (default from vblank.toml, or go build of this program)")
	f.StringVar(&c.Target, "target", "", "the `TARGET`: the image that the build makes, or the game to play")
	f.StringVar(&c.binary, "binary", "", "the Go program `FILE` that the build makes (default the only one)")
	f.StringVar(&c.Invariant, "invariant", "", "bad means that the invariant `NAME` fails")
	f.Var((*cycleLimit)(&c.MaxCycles), "max-cycles", "bad means that a frame's work is over `N` cycles")
	f.BoolVar(&c.difference, "difference", false, "bad means any difference, even if the recording holds a violation")
	f.BoolVar(&c.fixed, "fixed", false, "find the commit that fixed the failure; the bad end is the older")
	f.BoolVar(&c.step, "step", false, "judge one commit, for \"git bisect run\"")
	f.DurationVar(&c.timeout, "timeout", 10*time.Minute, "skip a commit whose build or replay takes longer than `D`")
	f.StringVar(&c.outDir, "out", defaultOutDir, "write the reference and the picture of the difference to `DIR`")
	addReportFlag(cmd, &c.report)
	return cmd
}

func (c *bisectCommand) check(images []string) error {
	switch hasGit := c.good != "" || c.bad != "" || c.build != "" || c.binary != "" || c.step; {
	case c.Invariant != "" && c.MaxCycles != 0, c.difference && !c.NeedsReference():
		return errors.New("choose one of --invariant, --max-cycles and --difference")
	case c.timeout <= 0:
		return errors.New("--timeout must be above 0")
	case len(images) > 0 && hasGit:
		return fmt.Errorf("%s would start a list of images, which takes no --good, --bad, --build, --binary or --step", images[0])
	case len(images) == 1:
		return errors.New("a list needs at least two images, oldest first")
	case len(images) == 0 && c.good == "" && !c.step:
		return errors.New("name a commit at which the recording passes with --good, or give a list of images")
	}
	return nil
}

// What "git bisect run" makes of an exit code, besides 0 and 1.
const (
	exitGitSkip = 125
	exitGitStop = 128
)

func (c *bisectCommand) run(ctx context.Context, path string, images []string) error {
	// Any of these would otherwise end the process with the worktree still there.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	err := c.openAndBisect(ctx, path, images)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if end, ok := errors.AsType[*bisect.EndError](err); ok {
		c.sayLog(end.Trial.Log)
		err = withEndHint(end)
	}
	return err
}

// isGitStep reads the raw arguments, since the flags may not have parsed.
func isGitStep(args []string) bool {
	return slices.Contains(args, "--step") || slices.Contains(args, "--step=true")
}

func (c *bisectCommand) openAndBisect(ctx context.Context, path string, images []string) error {
	if err := cmp.Or(c.check(images), refuseToOverwrite(string(c.report), append(images, path)...)); err != nil {
		return err
	}
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	job := c.bisectJob(r)
	if len(images) == 0 {
		return c.bisectCommits(ctx, job)
	}
	files, err := bisect.NewFiles(images, c.fixed)
	if err != nil {
		return err
	}
	return c.search(ctx, job, files, len(images)-1, "image")
}

func (c *bisectCommand) bisectJob(r *replay.Recording) bisect.Job {
	job := bisect.Job{Recording: r, Criterion: c.Criterion, Game: r.Setup.String(), Timeout: c.timeout, Progress: c.sayTrial}
	if c.NeedsReference() && !c.difference && len(r.Violations) > 0 {
		job.Criterion.Invariant = r.Violations[0].Name
	}
	if c.namesGame(c.Target, r) {
		job.Game = c.Target
	}
	job.LoadImage = func(path string) (core.Opener, error) {
		choice := c.Choice
		choice.Target = path
		if project.NamesGame(path) {
			choice.Target = "./" + path
		}
		setup, err := c.project.SetupFor(r.Setup, choice)
		// Another invariant may read a variable that an old commit lacks.
		setup.Options = maps.Clone(setup.Options)
		maps.DeleteFunc(setup.Options, func(key, _ string) bool {
			name, isInvariant := strings.CutPrefix(key, "invariants.")
			return isInvariant && name != job.Criterion.Invariant
		})
		return func(core.Setup) (core.Machine, error) { return c.project.Open(setup) }, err
	}
	return job
}

func (c *bisectCommand) bisectCommits(ctx context.Context, job bisect.Job) error {
	recipe, err := c.recipe(job.Recording)
	if err != nil {
		return err
	}
	good, bad := c.good, cmp.Or(c.bad, "HEAD")
	if c.step {
		if good, bad, err = c.stepRevisions(ctx, job.Criterion); err != nil {
			return err
		}
	}
	commits, err := bisect.OpenCommits(ctx, recipe, good, bad, c.fixed)
	if err != nil {
		return err
	}
	defer func() {
		if err := commits.Close(); err != nil {
			c.Warn("the temporary worktree may be left: %s", err)
		}
	}()
	if c.step {
		return c.judgeStep(ctx, job, commits)
	}
	suspects, err := commits.Count(ctx)
	if err != nil {
		return err
	}
	return c.search(ctx, job, commits, suspects, "commit")
}

func (c *bisectCommand) stepRevisions(ctx context.Context, criterion bisect.Criterion) (good, tested string, err error) {
	tested, good = bisect.UnderTest(ctx, ".", c.fixed)
	if good = cmp.Or(c.good, good); good == "" && criterion.NeedsReference() {
		return "", "", errors.New("no commit is marked good, so there is no reference; name one with --good")
	}
	return cmp.Or(good, tested), tested, nil
}

func (c *bisectCommand) judgeStep(ctx context.Context, job bisect.Job, commits *bisect.Commits) error {
	trial, err := bisect.Step(ctx, job, commits)
	if err != nil {
		return err
	}
	code := console.FoundIf((trial.Verdict == bisect.Bad) != c.fixed) // to git, 1 is the newer state
	if trial.Verdict == bisect.Skipped {
		c.sayLog(trial.Log)
		code = exitGitSkip
	}
	return c.Finish(trialJSONOf(trial), code)
}
